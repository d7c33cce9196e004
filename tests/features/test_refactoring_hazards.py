"""Changes that compile, and after which a program would do something else."""

import pytest
from patches import GO, TYPESCRIPT, changed, output, refusal

COMMON = {"package.json": "{}"}
MODERN = {"package.json": '{"type": "module"}'}
FLAG = "export const g = 1\n"

REFUSED = {
    "a constant below its set-up": (
        {"env.py": "def load(): ...\n", "a.py": "import os\nfrom env import load\nload()\nKEY = os.getenv('K')\n"},
        ("move", "a.py::KEY", "b.py"),
        "a.py:4 may rest on what line 3 has done",
    ),
    "an import below a change of the search path": (
        {"a.py": "import sys\nsys.path.insert(0, 'v')\nimport json\ndef f(): return json\n"},
        ("move", "f", "b.py"),
        "a.py:4 may rest on what line 2 has done",
    ),
    "a constant below a bare require": (
        COMMON | {"e.js": "", "a.js": 'require("./e");\nconst PORT = process.env.P;\nmodule.exports = { PORT };\n'},
        ("move", "a.js::PORT", "b.js"),
        "a.js:2 may rest on what line 1 has done",
    ),
    "a table that a loop fills": (
        {"a.py": "T = {}\nfor i in range(3):\n    T[i] = i\n", "main.py": "from a import T\nprint(T)\n"},
        ("move", "T", "b.py"),
        "nothing would load a.py",
    ),
    "a function with registered variants": (
        {
            "a.py": "import functools\n@functools.singledispatch\ndef f(x): ...\n@f.register\ndef _(x: int): ...\n",
            "main.py": "from a import f\nf(1)\n",
        },
        ("move", "f", "b.py"),
        "nothing would load a.py",
    ),
    "a registry that a decorator fills": (
        {
            "a.py": "R = {}\ndef reg(f):\n    R[f] = 1\n@reg\ndef h(): ...\n",
            "main.py": "from a import R\nprint(R)\n",
        },
        ("move", "R", "b.py"),
        "nothing would load a.py",
    ),
    "a function beside a bare import": (
        MODERN
        | {
            "p.js": "globalThis.Z = 1\n",
            "a.js": 'import "./p.js"\nexport function f() { return globalThis.Z }\n',
            "main.js": 'import { f } from "./a.js"\nf()\n',
        },
        ("move", "a.js::f", "b.js"),
        "nothing would load a.js",
    ),
    "a subclass that nothing names": (
        {"a.py": "class Base: ...\nclass Plugin(Base): ...\nprint(Base.__subclasses__())\n"},
        ("move", "Plugin", "b.py"),
        "only its base class may know of",
    ),
    "a lookup in globals": (
        {"a.py": "def do_x(): ...\ndef f(n): return globals()['do_' + n]()\n"},
        ("move", "f", "b.py"),
        "uses globals()",
    ),
    "a function that reaches its file's exports by this": (
        COMMON | {"a.js": "function f() { return this.g(); }\nfunction g() {}\nmodule.exports = { f, g };\n"},
        ("move", "a.js::f", "b.js"),
        "a.js:1 uses this",
    ),
    "a function that would lose its strict mode": (
        COMMON | {"a.js": '"use strict";\nfunction f() {}\nmodule.exports = { f };\n', "b.js": "exports.n = 1;\n"},
        ("move", "a.js::f", "b.js"),
        "has other directives than b.js",
    ),
    "a function between lines that would join": (
        MODERN | {"a.js": "export const x = 1\nexport function f() {}\n[1].forEach(console.log)\n"},
        ("remove", "a.js::f"),
        "a.js:1 has no semicolon",
    ),
    "a barrel that spreads": (
        COMMON
        | {
            "a.js": "function f() {}\nmodule.exports = { f };\n",
            "i.js": 'module.exports = { ...require("./a") };\n',
        },
        ("move", "a.js::f", "b.js"),
        "i.js:1 loads or mocks a.js as a whole",
    ),
    "a merge of a file with one export": (
        COMMON | {"a.js": "const f = () => 1;\nmodule.exports = f;\n", "b.js": "module.exports = {};\n"},
        ("move", "a.js", "b.js", {"merge": True}),
        "a.js:2 exports one value",
    ),
    "a merge of two programs": (
        {name: f"if __name__ == '__main__':\n    print('{name}')\n" for name in ("a.py", "b.py")},
        ("move", "a.py", "b.py", {"merge": True}),
        "would run whenever b.py is the program",
    ),
    "a module that its package lists": (
        {"p/__init__.py": "__all__ = ['a']\n", "p/a.py": ""},
        ("move", "p/a.py", "p/b.py"),
        "lists p/a.py among its exports",
    ),
    "a module that is loaded by a relative name": (
        {"p/__init__.py": "", "p/a.py": "", "main.py": "import importlib\nimportlib.import_module('.a', 'p')\n"},
        ("move", "p/a.py", "p/b.py"),
        "main.py:2 may load p/a.py",
    ),
    "a file that hides a folder": (
        COMMON
        | {"u/index.js": "exports.a = 1;\n", "x.js": "exports.b = 1;\n", "main.js": 'const u = require("./u");\n'},
        ("move", "x.js", "u.js"),
        "main.js:1 would import u.js in place of",
    ),
    "a file that hides the standard library": (
        {"a.py": "import json\nprint(json)\n"},
        ("move", "a.py", "json.py"),
        "would import json.py in place of",
    ),
    "a module that hides a name of its package": (
        {"p/__init__.py": "from .a import f\n", "p/a.py": "def f(): ...\ndef g(): ...\n"},
        ("move", "g", "p/f.py"),
        "has a f, which p/f.py would hide",
    ),
    "another kind of module": (
        MODERN | {"a.js": FLAG},
        ("move", "a.js::g", "b.cjs"),
        "of a kind that b.cjs cannot have",
    ),
    "a package that becomes internal": (
        GO | {"u/u.go": "package u\n", "main.go": 'package main\n\nimport _ "example.com/shop/u"\n\nfunc main() {}\n'},
        ("move", "u", "x/internal/u"),
        "would not be allowed to import",
    ),
    "a constant that numbers the next": (
        GO | {"main.go": "package main\n\nconst (\n\tA = iota\n\tB\n\tC\n)\n\nfunc main() {}\n"},
        ("remove", "B"),
        "counts without being named",
    ),
    "a member that numbers the next": (
        TYPESCRIPT | {"src/a.ts": "export enum E {\n  A,\n  B,\n  C,\n}\n"},
        ("remove", "E.B"),
        "counts without being named",
    ),
    "an automatic member": (
        {"a.py": "from enum import Enum, auto\nclass K(Enum):\n    A = auto()\n    B = auto()\n"},
        ("remove", "K.A"),
        "counts without being named",
    ),
    "a field of a dataclass": (
        {"a.py": "from dataclasses import dataclass\n@dataclass\nclass K:\n    old: int = 0\n    y: int = 1\nK(2)\n"},
        ("remove", "K.old"),
        "counts without being named",
    ),
    "a file that needs a package which nothing else does": (
        {"a.py": "# For absent.\ndef f(): ...\nf()\n", "plugin.py": "import absent\n"},
        ("move", "f", "plugin.py"),
        "would always load plugin.py",
    ),
    "a test that would load such a file": (
        {"a.py": "def f(): ...\n", "test_a.py": "from a import f\n", "plugin.py": "import absent\n"},
        ("move", "f", "plugin.py"),
        "test_a.py would always load plugin.py",
    ),
    "a class that a pattern expects among others": (
        {"p/__init__.py": "", "p/a.py": "class A: ...\n", "main.py": "PATTERN = r'p\\.a\\.(B|A)'\n"},
        ("move", "A", "p/b.py"),
        "main.py:1 has a pattern that expects",
    ),
    "an example that the project runs": (
        {
            "a.py": "def fetch(): ...\n",
            "use.rst": ">>> fetch()\n",
            "pytest.ini": "[pytest]\naddopts = --doctest-glob=*.rst\n",
        },
        ("signature", "fetch", {"add": "x", "pass_": "1"}),
        "use.rst:1 may call fetch",
    ),
    "a decorator that passes an argument": (
        {
            "a.py": "def inject(fn):\n    def run(*a): return fn('db', *a)\n    return run\n"
            "@inject\ndef f(db, old, x): return db, x\nf(1, 2)\n"
        },
        ("signature", "f", {"drop": "old"}),
        "gets its arguments from @inject",
    ),
}

IN_A_PATTERN = {
    "p/__init__.py": "",
    "p/a.py": "class A: ...\n",
    "main.py": "import re\nfrom p.a import A\nprint(len(re.findall(r'p\\.a\\.A', repr(A))))\n",
}
WRAPPED = {
    "main.py": """
        class Store:
            def read(self): return 0
            def close(self): ...
        class Cached:
            def __init__(self): self.inner = Store()
            def read(self): return self.inner.read() + 1
            def close(self): ...
        def load(store: Store): return store.read()
        print(load(eval("Cached()")))
    """
}

KEPT = {
    "a module in a pattern": (IN_A_PATTERN, ("move", "p/a.py", "p/b.py")),
    "a class in a pattern": (IN_A_PATTERN, ("move", "A", "p/b.py")),
    "a wrapper's parameters": (WRAPPED, ("signature", "Store.read", {"add": "x", "pass_": "1"})),
    "a wrapper's method": (WRAPPED, ("rename", "Store.read", "fetch")),
    "an example that nothing runs": (
        {
            "main.py": "'''\n>>> fetch()\n'''\n__all__ = ('fetch',)\ndef fetch(): return 1\nprint(fetch())\n",
            "use.rst": ">>> fetch()\n",
        },
        ("signature", "fetch", {"add": "x", "pass_": "1"}),
    ),
    "a file's one export": (
        COMMON
        | {
            "a.js": "class Late extends Error {}\nmodule.exports = Late;\n",
            "main.js": 'const Late = require("./a");\nconsole.log(new Late("1").message);\n',
        },
        ("move", "a.js::Late", "b.js"),
    ),
    "an ending that must be written": (
        COMMON | {"a.js": "exports.n = 1;\n", "main.js": 'console.log(require("./a").n);\n'},
        ("move", "a.js", "a.cjs"),
    ),
    "a module with a stub": (
        {"a.py": "def f(): return 1\n", "a.pyi": "def f() -> int: ...\n", "main.py": "import a\nprint(a.f())\n"},
        ("move", "a.py", "b.py"),
    ),
    "a decorator that passes on what it gets": (
        {
            "main.py": "def log(fn):\n    def run(*a, **k): return fn(*a, **k)\n    return run\n"
            "@log\ndef f(old, x): return x\nprint(f(2, 1))\n"
        },
        ("signature", "f", {"drop": "old"}),
    ),
    "an embedded file": (
        GO
        | {
            "d.txt": "1",
            "main.go": 'package main\n\nimport _ "embed"\n\n//go:embed d.txt\nvar D string\n\nfunc main() { println(D) }\n',
        },
        ("move", "D", "b.go"),
    ),
    "an import that only a dropped parameter used": (
        GO
        | {
            "main.go": 'package main\n\nimport "time"\n\nfunc f(a int, d time.Duration) int { return a }\n\n'
            "func main() { println(f(1, 0)) }\n"
        },
        ("signature", "f", {"drop": "d"}),
    ),
}


def split(call):
    return (call[:-1], call[-1]) if isinstance(call[-1], dict) else (call, {})


@pytest.mark.parametrize("case", REFUSED)
def test_it_is_refused(repo, case):
    files, call, cause = REFUSED[case]
    repo.write(files)
    arguments, options = split(call)
    assert cause in refusal(repo, *arguments, **options)


@pytest.mark.parametrize("case", KEPT)
def test_the_program_prints_the_same(repo, case):
    files, call = KEPT[case]
    repo.write(files)
    arguments, options = split(call)
    assert changed(repo, *arguments, **options)
    command = ["node", "main.js"] if "main.js" in files else ["go", "run", "."] if "main.go" in files else []
    assert output(repo, *command) == "1\n"


def test_an_import_keeps_its_attributes(repo):
    source = 'import d from "./d.json" with { type: "json" };\nexport function f() { return d }\n'
    repo.write(MODERN | {"d.json": "1", "a.js": source})
    assert changed(repo, "move", "a.js::f", "l/b.js")["l/b.js"].startswith(
        'import d from "../d.json" with { type: "json" };\n'
    )


def test_an_imported_name_keeps_its_comment(repo):
    users = "from a import (\n    f,  # noqa: F401\n    g,\n)\n"
    repo.write({"a.py": "def f(): ...\ndef g(): ...\n", "main.py": users})
    assert (
        changed(repo, "move", "f", "b.py")["main.py"] == "from a import (\n    g,\n)\nfrom b import f  # noqa: F401\n"
    )


def test_a_file_that_loses_its_first_line_does_not_start_with_blank_ones(repo):
    repo.write({"a.py": "def f(): ...\n", "b.py": "from a import f\n\nX = f()\n"})
    assert changed(repo, "move", "f", "b.py")["b.py"] == "def f(): ...\n\n\nX = f()\n"


def test_a_return_type_is_no_member_of_what_stands_before_its_arrow(repo):
    repo.write({"a.py": "class Row: ...\n", "main.py": "from a import Row\ndef first(rows) -> Row: ...\n"})
    assert changed(repo, "move", "Row", "b.py")["main.py"].startswith("from b import Row\n")


@pytest.mark.parametrize("is_kept", [True, False])
def test_an_import_that_only_types_use_closes_a_cycle_only_if_the_compiler_keeps_it(repo, is_kept):
    repo.write(TYPESCRIPT | ({} if is_kept else {"tsconfig.json": "{}"}) | {
        "src/base.ts": "export class Base {}\n",
        "src/shop.ts": 'import { Base } from "./base"\nexport class Shop extends Base {}\n',
        "src/a.ts": 'import { Shop } from "./shop"\nexport function open(shop: Shop) { return shop }\n',
    })  # fmt: skip
    if is_kept:
        assert "would need Base before src/base.ts has made it" in refusal(repo, "move", "open", "src/base.ts")
    else:
        assert "function open" in changed(repo, "move", "open", "src/base.ts")["src/base.ts"]
