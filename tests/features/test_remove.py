"""`remove`."""

import pytest
from patches import GO, TYPESCRIPT, changed, expect, refusal

from bridge import UsageError


def test_it_takes_its_imports_its_exports_and_what_only_it_used(repo):
    repo.write({
        "shop/__init__.py": 'from .a import live, old\n\n__all__ = ["live", "old"]\n',
        "shop/a.py": """
            import json
            import os

            _INDENT = 2
            _SHARED = 1


            def _dump(x):
                return json.dumps(x, indent=_INDENT)


            # Outdated.
            def old():
                return _dump(_SHARED), os.name, public()


            def public(): ...


            def live():
                return _SHARED, os.name
        """,
        "README.md": "See `old()`.\n",
    })  # fmt: skip
    expect(changed(repo, "remove", "old"), {
        "shop/__init__.py": 'from .a import live\n\n__all__ = ["live"]\n',
        "shop/a.py": "import os\n\n_SHARED = 1\n\n\ndef public(): ...\n\n\ndef live():\n    return _SHARED, os.name\n",
    })  # fmt: skip
    assert repo.applied.detail.endswith("shop/a.py::_dump, shop/a.py::_INDENT")
    assert [row.path for row in repo.applied.unsure] == ["README.md"]


def test_a_class_keeps_a_body(repo):
    repo.write({"a.py": "class A:\n    @staticmethod\n    def old(): ...\n\n\nA()\n"})
    assert changed(repo, "remove", "old") == {"a.py": "class A:\n    pass\n\n\nA()\n"}


def test_symbols_that_only_use_each_other(repo):
    repo.write({"a.py": "def f(): g()\ndef g(): f()\nx = 1\n"})
    assert "a.py:2 uses f" in refusal(repo, "remove", "f")
    assert changed(repo, "remove", ["f", "g"]) == {"a.py": "x = 1\n"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.py": "class A:\n    def old(self): ...\ndef g(x): x.old()\n"}, "a.py:3"),
        ({"a.py": "def old(): ...\n", "jobs.yaml": "run: a.old\n"}, "jobs.yaml:1"),
        (
            {"a.py": "from flask import Flask\napp = Flask('')\n@app.route('/')\ndef old(): ...\n"},
            "may still reach old",
        ),
        ({"a.py": "old = print()\n"}, "side effect"),
    ],
)
def test_what_may_still_be_reached_stays(repo, files, words):
    assert words in refusal(repo.write(files), "remove", "a.py::A.old" if "class A" in files["a.py"] else "a.py::old")


def test_a_file_is_no_symbol(repo):
    with pytest.raises(UsageError, match="is a file"):
        repo.write({"a.py": ""}).bridge.remove("a.py")


def test_typescript(repo):
    repo.write(TYPESCRIPT | {
        "b.ts": "export const ONE = 1;\n",
        "a.ts": 'import { ONE } from "./b";\n\nconst helper = () => ONE;\n\nexport const old = () => helper();\n\nexport const live = 1;\n',
        "index.ts": 'export { live, old } from "./a";\n',
    })  # fmt: skip
    assert changed(repo, "remove", "a.ts::old") == {
        "a.ts": "export const live = 1;\n",
        "index.ts": 'export { live } from "./a";\n',
    }


def test_go(repo):
    repo.write(
        GO
        | {
            "a.go": 'package main\n\nimport "strings"\n\nfunc old() string { return strings.ToUpper("a") }\n\nfunc main() {}\n'
        }
    )
    assert changed(repo, "remove", "old") == {"a.go": "package main\n\nfunc main() {}\n"}
