"""Calls that reach a symbol through a shape, a union, a wrapper or another spelling."""

TS = {"tsconfig.json": '{"compilerOptions": {"strict": true, "jsx": "preserve"}}'}


def test_a_class_that_fits_a_protocol(repo):
    repo.check_callers("Dog.speak", """
        from typing import Protocol
        class Speaker(Protocol):
            def speak(self) -> str: ...
        class Pet(Protocol):
            def speak(self) -> str: ...
            def purr(self) -> str: ...
        class Dog:
            def speak(self) -> str: ...
        def talk(speaker: Speaker, pet: Pet):
            speaker.speak()  # dispatch
            pet.speak()
    """)  # fmt: skip
    found = {name: repo.result("implementations", name).implementations for name in ("Speaker", "Speaker.speak", "Pet")}
    assert {name: [(row.id, row.confidence) for row in rows] for name, rows in found.items()} == {
        "Speaker": [("main.py::Dog", "possible")],
        "Speaker.speak": [("main.py::Dog.speak", "possible")],
        "Pet": [],
    }


def test_a_subclass_writes_an_inherited_field(repo):
    classes = ("Base", "Child(Base)", "Other")
    repo.write({"main.py": "".join(f"class {name}:\n    def reset(self): self.count = 0\n" for name in classes)})
    assert [(row.line, row.role) for row in repo.result("references", "Base.count").references] == [(4, "write")]


def test_no_callers_says_when_a_base_outside_the_root_may_call(repo):
    repo.write(
        {"main.py": "import threading\nclass Job(threading.Thread):\n    def run(self): ...\n    def idle(self): ...\n"}
    )
    assert "a member of Thread" in repo.result("callers", "Job.run").detail
    assert repo.result("callers", "Job.idle").detail == ""


def test_a_function_that_a_hook_returns(check_callers):
    check_callers("useLamp.toggle", TS | {
        "lamp.ts": "export function useLamp() { const toggle = () => {}; return { toggle } }\n",
        "page.ts": """
            import { useLamp } from "./lamp";
            const { toggle } = useLamp();
            toggle();  // resolved
            useLamp().toggle();  // resolved
        """,
    })  # fmt: skip


def test_a_call_on_a_union_reaches_each_member(check_callers):
    check_callers("Bus.go", TS | {"main.ts": """
        interface Vehicle { go(): void }
        class Car implements Vehicle { car = 1; go() {} }
        class Bus implements Vehicle { bus = 1; go() {} }
        function drive(either: Car | Bus, car: Car) {
          either.go();  // resolved
          car.go();
        }
    """})  # fmt: skip


def test_an_object_that_is_typed_by_an_alias(check_callers):
    check_callers("open.load", TS | {"main.ts": """
        type Store = { load(): void };
        export function open(): Store { return { load() {} } }
        function use(store: Store) { store.load() }  // dispatch
    """})  # fmt: skip


def test_components_that_are_wrapped_or_attached(repo):
    repo.check_callers("Plain", TS | {
        "plain.tsx": "declare function memo<T>(it: T): T;\nfunction Plain() { return null }\nexport default memo(Plain);\n"
        "export const Card = memo(function Card() { return null });\n"
        "export function Tabs() { return null }\nTabs.Panel = function () { return null };\n",
        "index.ts": 'export { default as Button, Card, Tabs } from "./plain";\n',
        "page.tsx": 'import { Button, Card, Tabs } from "./index";\n<Button />;  // resolved\n<Card />;\n<Tabs.Panel />;\n',
    })  # fmt: skip
    assert list(repo.callers("Card")) == [("page.tsx", 3)]
    assert list(repo.callers("Tabs.Panel")) == [("page.tsx", 4)]


def test_go_interfaces_that_are_embedded_unnamed_or_built_in(repo):
    repo.check_callers("Job.Run", {"go.mod": "module shop\n\ngo 1.21\n", "main.go": """
        package shop
        type Runner interface{ Run() }
        type Wrap struct{ Runner }
        type Job struct{}
        type Other struct{}
        func (Job) Run() {}
        func (Other) Run() {}
        func (Job) Error() string { return "" }
        func use(w Wrap, x any, other Other, err error) {
            w.Run()  // dispatch
            x.(interface{ Run() }).Run()  // dispatch
            other.Run()
            _ = err.Error()
        }
    """})  # fmt: skip
    assert repo.callers("Job.Error") == {("main.go", 13): "dispatch"}


def test_cpp_using(repo):
    repo.check_callers("Cart.total", {
        "cart.h": """
            namespace shop {
            struct Cart { int total() const; };
            inline int pick(int) { return 1; }
            inline int pick(double) { return 2; }
            }
        """,
        "cart.cpp": '#include "cart.h"\nusing namespace shop;\nint Cart::total() const { return 1; }\n',
        "main.cpp": """
            #include "cart.h"
            using shop::pick;
            int use(shop::Cart cart) { return cart.total(); }  // resolved
            int choose() { return pick(1); }
        """,
    })  # fmt: skip
    assert (repo.callers("cart.h:3"), repo.callers("cart.h:4")) == ({("main.cpp", 4): "resolved"}, {})


def test_java_records_enum_constants_and_inherited_implementations(repo):
    repo.write({"Main.java": """
        interface Shape { int area(); }
        record Tile(int area) implements Shape {}
        class Plain { public int area() { return 1; } }
        class Both extends Plain implements Shape {}
        enum Op { ADD { int apply() { return 1; } }; abstract int apply(); }
        class Main {
            int measure(Shape shape) { return shape.area(); }
            int run(Op op) { return op.apply(); }
        }
    """})  # fmt: skip
    assert [repo.callers(name) for name in ("Tile.area", "Plain.area", "ADD.apply")] == [
        {("Main.java", line): "dispatch"} for line in (7, 7, 8)
    ]
