import re
import textwrap

import pytest

from bridge.base.errors import UsageError


def check(repo, selector, old, new, files, left=()):
    """`«a»` stands for the name, and `«a|b»` for text that is `a` before the rename and `b` after it."""

    def version(name, side):
        def fill(text):
            return re.sub(r"«([^»]*)»", lambda mark: mark[1].split("|")[side] if mark[1] else name, text)

        return {fill(path): fill(textwrap.dedent(text).lstrip("\n")) for path, text in files.items()}

    repo.write(version(old, 0)).commit()
    answer = repo.bridge.rename(selector, new)
    assert sorted(gap.detail.split()[0] for gap in answer.gaps) == list(left), answer.gaps
    (result,), repo.notes = answer.results, answer.notes
    assert repo.git("status", "--porcelain") == ""
    repo.git("apply", "--index", stdin=result.patch)
    assert {path: (repo.root / path).read_text() for path in repo.git("ls-files").splitlines()} == version(new, 1)
    return result


def test_python_overrides_are_renamed_together_and_doubts_listed_apart(repo):
    source = """
        class Base:
            def «»(self): ...
        class Card(Base):
            def «»(self):
                super().«»()
        class Cash(Base):
            def «»(self): ...
        class Other:
            def pay(self): ...
        def use(base: Base, cash: Cash, other: Other, unknown):
            base.«»(), cash.«», other.pay()
            unknown.pay()
            getattr(unknown, "pay")  # pay
            getattr(base, "«»")
    """
    files = {"a.py": source, "jobs.yaml": "run: Card.pay\n"}
    result = check(repo, "Card.pay", "pay", "settle", files, left=["a.py:12", "a.py:13", "jobs.yaml:1"])
    assert [(site.path, site.line, site.reason) for site in result.unsure] == [
        ("a.py", 12, None), ("jobs.yaml", 1, "text"), ("a.py", 13, "string")
    ]  # fmt: skip


def test_python_imports_aliases_and_stubs(repo):
    files = {
        "pkg/__init__.py": 'from pkg.tax import «»\n__all__ = ["«»"]\n',
        "pkg/tax.py": "def «»(): ...\n",
        "pkg/tax.pyi": "def «»() -> int: ...\n",
        "use.py": 'import pkg\nfrom pkg import «» as short\nprint("😀", short(), pkg.«»())\n',
    }
    check(repo, "rate", "rate", "vat", files)


def test_typescript_shorthands_and_re_exports(repo):
    files = {
        "tsconfig.json": "{}",
        "tax.ts": "export function «»() {}\nexport const table = { «rate|rate: vat» };\n",
        "index.ts": 'export { «» } from "./tax";\n',
        "use.ts": 'import { «» } from "./index";\n«»();\nexport const more = { «rate|rate: vat» };\n',
    }
    check(repo, "rate", "rate", "vat", files)


def test_go_interfaces(repo):
    source = """
        package shop
        type Payer interface{ «»() }
        type Card struct{}
        func (Card) «»() {}
        func use(p Payer, c Card) { p.«»(); c.«»(); p = c }
    """
    check(repo, "Card.Pay", "Pay", "Settle", {"go.mod": "module shop\n\ngo 1.21\n", "a.go": source})


def test_rust_fields(repo):
    files = {
        "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "pub struct Tax { «»: u8 }\npub fn f(rate: u8) -> u8 { Tax { «rate|vat: rate» }.«» }\n",
    }
    check(repo, "Tax.rate", "rate", "vat", files)


def test_c_prototypes(repo):
    files = {
        "tax.h": "int «»(void);\n",
        "tax.c": '#include "tax.h"\nint «»(void) { return 1; }\n',
        "use.c": '#include "tax.h"\nint main(void) { return «»(); }\n',
    }
    check(repo, "rate", "rate", "vat", files)


def test_a_java_class_takes_its_constructor_and_file_along(repo):
    files = {
        "shop/«».java": "package shop;\npublic class «» {\n    public «»() {}\n}\n",
        "shop/Use.java": "package shop;\nclass Use { «» tax = new «»(); }\n",
    }
    check(repo, "Tax", "Tax", "Vat", files)


def test_files_as_people_save_them(repo):
    def saved(name):
        text = f"from lib import {name}\nx = 'é', {name}()"
        return {
            "lib.py": f"def {name}(): ...\n".encode(),
            "bom.py": text.encode("utf-8-sig"),
            "crlf.py": (text + "\n").replace("\n", "\r\n").encode(),
            "cr.py": text.replace("\n", "\r").encode(),
            "latin.py": ("# coding: latin-1\n" + text).encode("latin-1"),
            "wide.py": text.encode("utf-16"),
            "my 名前/a b.py": ("\f\n" + text).encode(),
            'quo"te.py': text.encode(),
        }

    repo.write(saved("rate")).commit()
    with pytest.raises(UsageError, match=r"latin\.py is saved as"):
        repo.bridge.rename("rate", "税")
    repo.git("apply", stdin=repo.result("rename", "rate", "vat").patch)
    assert {path: (repo.root / path).read_bytes() for path in saved("vat")} == saved("vat")


@pytest.mark.parametrize(
    ("selector", "new", "message"),
    [
        ("rate", "a.b", "not a valid name"),
        ("rate", "class", "not a valid name"),
        ("rate", "rate", "already has"),
        ("rate", "Tax", "taken by a.py::Tax"),
        ("Tax.__init__", "make", "constructor"),
        ("a.py", "b", "not a name that code refers to"),
        ("*", "b", "several"),
    ],
)
def test_bad_requests(repo, selector, new, message):
    repo.write({"a.py": "def rate(): ...\nclass Tax:\n    def __init__(self): ...\n"})
    with pytest.raises(UsageError, match=message):
        repo.bridge.rename(selector, new)


def test_uses_through_a_key_that_keeps_the_old_name_stay(repo):
    files = {
        "a.js": "function «»(n) {}\nmodule.exports = { «tax|tax: levy» };\n",
        "b.js": 'const a = require("./a");\nconst { tax } = require("./a");\na.tax(1), tax(2);\n',
    }
    check(repo, "a.js::tax", "tax", "levy", files)
    assert repo.notes == ("a.js:2 keeps tax as a key, so uses through that key are left alone",)


def test_a_go_function_is_renamed_for_every_build(repo):
    files = {
        "go.mod": "module shop\n\ngo 1.21\n",
        "unix.go": "//go:build !windows\n\npackage shop\n\nfunc «»() {}\n",
        "windows.go": "//go:build windows\n\npackage shop\n\nfunc «»() {}\n",
        "use.go": "package shop\n\nfunc Use() { «»() }\n",
    }
    check(repo, "unix.go::lock", "lock", "hold", files)
    assert list(repo.callers("windows.go::hold")) == [("use.go", 3)]


@pytest.mark.parametrize("name", ["order", "halt", "os"])
def test_a_name_that_would_capture_a_use_is_refused(repo, name):
    use = "import os\nfrom core import stop\ndef order(halt):\n    return stop(halt, end=os.end)\n"
    repo.write({"core.py": "def stop(a, end): ...\n", "use.py": use})
    with pytest.raises(UsageError, match=f"{name} already has a meaning at use.py"):
        repo.bridge.rename("stop", name)
    assert repo.result("rename", "stop", "end").total == 3


def test_a_destructured_method_keeps_its_local_name(repo):
    source = "interface Props { «»(): void }\nfunction button({ «save|store: save» }: Props) { save() }\n"
    assert check(repo, "Props.save", "save", "store", {"tsconfig.json": "{}", "a.ts": source}).unsure == ()


def test_a_class_that_only_fits_a_protocol_is_named_but_not_renamed(repo):
    source = "from typing import Protocol\nclass Speaker(Protocol):\n    def «»(self): ...\nclass Dog:\n    def speak(self): ...\n"
    check(repo, "Speaker.speak", "speak", "say", {"a.py": source})
    assert repo.notes == ("these fit the same interface without naming it, and stay as they are: a.py::Dog.speak",)
