import json

FILES = {
    "include/shop/job.h": "#include <stddef.h>\nint work(size_t count);\n",
    "src/job.c": "#include <shop/job.h>\nint work(size_t count) { return 0; }\n",
    "src/own.c": "static int work(void) { return 0; }\nint own(void) { return work(); } // => src/own.c:1\n",
}
MAIN = """
    #include <shop/job.h>
    int main(void) {
      "😀"; work(1); // => src/job.c:2
    #ifdef EXTRA
      work(2); // => BOUND
    #endif
    }
"""


def test_flags_are_guessed_until_there_is_a_compilation_database(desk):
    desk.check("work", {**FILES, "main.c": MAIN.replace("BOUND", "not_loaded")})
    assert ["guessed" in note for note in desk.notes()] == [True]
    entries = [
        {"directory": str(desk.root), "file": file, "command": f"cc -DEXTRA -Iinclude -c {file}"}
        for file in ("main.c", "src/job.c", "src/own.c")
    ]
    desk.check(
        "work", {"build/compile_commands.json": json.dumps(entries), "main.c": MAIN.replace("BOUND", "src/job.c:2")}
    )
    assert desk.notes() == []


def test_a_changed_header_changes_the_files_that_include_it(desk):
    kinds = "struct A { void work(); };\nstruct B { void work(); };\n"
    use = '#include "make.hpp"\nvoid use() { make().work(); } // => make.hpp:1\n'
    desk.check("work", {"make.hpp": kinds + "A make();\n", "use.cpp": use})
    (place,) = desk.locate([desk.tree().source("use.cpp").place(use.index("work"))])
    desk.write({"make.hpp": kinds + "B make();\n"})
    (target,) = desk.locate([place])[place]
    assert target.line == 2
    assert desk.locate([target], "references") == {target: (place,)}


def test_references_are_not_capped(desk):
    desk.write(
        {"a.c": "void work(void) {}\n", "b.c": "void work(void);\nvoid use(void) {\n" + "work();\n" * 1200 + "}\n"}
    )
    place = desk.tree().first_declaration("a.c")
    assert len(desk.locate([place], "references")[place]) == 1200
