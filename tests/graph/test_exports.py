"""Native modules and queues. No library is installed, and nothing is built."""

import pytest

from bridge.graph.boundaries.spelling import unmangled_jni
from bridge.syntax.exports import conventions, marks_in

CARGO = '[package]\nname = "fast"\nversion = "0.1.0"\nedition = "2021"\n'


def crossed(repo, selector):
    rows = repo.result("callers", selector, timeout=240).callers
    return {(row.path, row.line, row.confidence) for row in rows if row.through in ("ffi", "task")}


def sure(path, *lines):
    return {(path, line, "dispatch") for line in lines}


@pytest.mark.parametrize("convention", conventions(), ids=lambda convention: convention.file)
def test_a_convention_fits_the_grammar_of_each_of_its_languages(convention):
    assert [marks_in(convention, language, "a", b"") for language in convention.languages] == [[]] * len(
        convention.languages
    )


@pytest.mark.parametrize(
    ("symbol", "names"),
    [("Java_a_b_Cart_add_1item", ("Cart", "add_item")), ("Java_Cart_00024Line_sum__I_3J", ("Line", "sum"))],
)
def test_jni_names_are_unmangled(symbol, names):
    assert unmangled_jni(symbol) == names


def test_python_and_javascript_call_rust(repo):
    repo.write({
        "Cargo.toml": CARGO,
        "src/lib.rs": """
            #[pyclass(name = "Engine")]
            struct Core;
            #[pymethods]
            #[allow(dead_code)]
            impl Core {
                #[new]
                fn new() -> Self { Core }
                #[pyo3(name = "crunch")]
                fn py_crunch(&self) {}
                #[getter]
                fn get_size(&self) -> u32 { 1 }
            }
            #[pyfunction]
            fn add() {}
            #[pymodule]
            fn fast() {}
            #[napi]
            fn sum_all() {}
            #[tauri::command]
            fn greet() {}
        """,
        "app.py": """
            import fast, other
            class Own:
                def crunch(self): ...
            def work(unknown):
                engine = fast.Engine()
                engine.crunch()
                Own().crunch()
                unknown.crunch()
                fast.add(engine.size)
                other.add()
        """,
        "index.d.ts": "export declare function sumAll(): void;\n",
        "tsconfig.json": "{}",
        "ui.ts": """
            import { invoke } from "@tauri-apps/api/core";
            import { sumAll } from "./index";
            sumAll();
            invoke<string>("greet");
            console.log("greet");
        """,
    })  # fmt: skip
    assert crossed(repo, "py_crunch") == sure("app.py", 6) | {("app.py", 8, "possible")}
    assert crossed(repo, "Core.new") == sure("app.py", 5)
    assert crossed(repo, "add") == crossed(repo, "get_size") == sure("app.py", 9)
    assert crossed(repo, "sum_all") == sure("ui.ts", 3)
    assert crossed(repo, "greet") == sure("ui.ts", 4)
    assert "src/lib.rs::Core.py_crunch" in {row.callee for row in repo.result("callees", "work").callees}
    assert "exported to Python as crunch" in repo.result("callers", "py_crunch").unseen[0].detail


def test_python_calls_cpp(repo):
    repo.write({
        "pets.cpp": """
            struct Pet { void speak() {} };
            int plus(int a) { return a; }
            PYBIND11_MODULE(pets, m) {
                m.def("add", &plus);
                py::class_<Pet>(m, "Animal").def("talk", &Pet::speak);
            }
        """,
        "app.py": "from pets import Animal, add\nadd(1)\nAnimal().talk()\n",
    })  # fmt: skip
    assert crossed(repo, "plus") == sure("app.py", 2)
    assert crossed(repo, "speak") == sure("app.py", 3)


def test_the_c_abi_joins_c_go_rust_and_java(repo):
    repo.write({
        "Cargo.toml": CARGO,
        "src/lib.rs": """
            extern "C" { fn checksum(); }
            #[no_mangle]
            pub extern "C" fn from_rust() { unsafe { checksum() } }
        """,
        "go.mod": "module m\ngo 1.22\n",
        "m.go": """
            package m
            import "C"
            //export FromGo
            func FromGo() { C.checksum() }
        """,
        "native/sum.c": """
            typedef void JNIEnv;
            void from_rust(void);
            void FromGo(void);
            void checksum(void) { from_rust(); FromGo(); }
            void Java_Cart_total(JNIEnv *env) {}
        """,
        "Cart.java": "class Cart {\n  native void total();\n  void pay() { total(); }\n}\n",
    })  # fmt: skip
    assert crossed(repo, "sum.c::checksum") == sure("src/lib.rs", 3) | sure("m.go", 4)
    assert crossed(repo, "lib.rs::from_rust") == crossed(repo, "m.go::FromGo") == sure("native/sum.c", 4)
    assert crossed(repo, "Java_Cart_total") == sure("Cart.java", 3)


def test_queueing_a_task_calls_it(repo):
    repo.write({
        "shop/jobs.py": """
            import celery, dramatiq, rq
            @celery.shared_task
            def mail(): ...
            @celery.shared_task(name="billing.charge")
            def charge(): ...
            @dramatiq.actor
            def resize(): ...
            def report(): ...
        """,
        "views.py": """
            from shop import jobs
            def order(app, queue):
                jobs.mail.delay()
                app.send_task("shop.jobs.mail")
                app.send_task("other.mail")
                app.send_task("billing.charge")
                app.send_task("shop.jobs.charge")
                jobs.resize.send()
                queue.enqueue(jobs.report, 1)
                queue.enqueue("shop.jobs.report")
                print(jobs.report, jobs.mail.name)
            SCHEDULE = {"nightly": {"task": "shop.jobs.mail"}}
        """,
    })  # fmt: skip
    assert crossed(repo, "mail") == sure("views.py", 3, 4, 12)
    assert crossed(repo, "charge") == sure("views.py", 6)
    assert crossed(repo, "resize") == sure("views.py", 8)
    assert crossed(repo, "report") == sure("views.py", 9, 10)
    callees = {row.callee.partition("::")[2] for row in repo.result("callees", "order").callees}
    assert callees == {"mail", "charge", "resize", "report"}
    assert "jobs.shrink.send()" in repo.result("rename", "resize", "shrink").patch
    answer = repo.bridge.rename("mail", "post")
    assert not answer.complete
    assert {4, 12} <= {row.line for row in answer.results[0].unsure}
