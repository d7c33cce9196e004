"""Every verb against every server, on one small program written in each language.

In it `checkout` calls `total` on a `Cart`, a `Quote` and their interface `Priced`; `Cart.total` calls `tax`; and a test
calls `checkout`. docs/languages.md carries the outcome.
"""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from repository import Repository

from bridge import Bridge

PROGRAMS = Path(__file__).parents[2] / "fixtures" / "conformance"


class Case(NamedTuple):
    server: str
    language: str
    taxes: str
    """The file that defines `tax`."""
    new_caller: tuple[str, str]
    """A further file that calls it on its last line."""
    has_interfaces: bool = True
    says_when_clean: bool = True
    also: str = ""
    """The server of the scripts beside its files."""


PYTHON = ("python", "taxes.py", ("extra.py", "import taxes\ntaxes.tax(1)\n"))
TYPESCRIPT = ("typescript", "taxes.ts", ("extra.ts", 'import * as taxes from "./taxes";\ntaxes.tax(1);\n'))
JAVA = "src/main/java/shop"
KOTLIN = "src/main/kotlin/shop"
SCRIPT = '<script lang="ts">\nimport * as taxes from "./Taxes.{}";\ntaxes.tax(1);</script>\n'
CASES = [
    Case("ty", *PYTHON),
    Case("pyright", *PYTHON),
    Case("pylsp", *PYTHON),
    Case("tsc", *TYPESCRIPT),
    Case("typescript-language-server", *TYPESCRIPT),
    Case("gopls", "go", "taxes.go", ("extra.go", "package shop\nvar extra = tax(1)\n")),
    Case("rust-analyzer", "rust", "src/taxes.rs", ("tests/extra.rs", "fn extra() { shop::tax(1); }\n")),
    Case("clangd", "cpp", "taxes.cpp", ("extra.cpp", '#include "taxes.hpp"\nint extra = tax(1);\n')),
    Case(
        "jdtls", "java", f"{JAVA}/Taxes.java", (f"{JAVA}/X.java", "package shop;\nclass X { int x = Taxes.tax(1); }\n")
    ),
    Case(
        "lua-language-server",
        "lua",
        "taxes.lua",
        ("extra.lua", 'local taxes = require("taxes")\ntaxes.tax(1)\n'),
        has_interfaces=False,
        says_when_clean=False,
    ),
    Case("tsserver-components", "vue", "Taxes.vue", ("Extra.vue", SCRIPT.format("vue"))),
    Case(
        "svelteserver", "svelte", "Taxes.svelte", ("Extra.svelte", SCRIPT.format("svelte")), also="tsserver-components"
    ),
    Case(
        "kotlin-language-server", "kotlin", f"{KOTLIN}/Taxes.kt", (f"{KOTLIN}/X.kt", "package shop\nval x = tax(1)\n")
    ),
    Case(
        "dart", "dart", "lib/taxes.dart", ("lib/extra.dart", "import 'taxes.dart' as taxes;\nvar x = taxes.tax(1);\n")
    ),
    Case("omnisharp", "csharp", "Taxes.cs", ("X.cs", "namespace Store;\nclass X { int x = Taxes.tax(1); }\n")),
    pytest.param(
        Case("phpantom", "php", "taxes.php", ("extra.php", "<?php\n\\Store\\tax(1);\n")), marks=pytest.mark.php
    ),
]


@pytest.fixture(scope="module", params=CASES, ids=lambda case: case.server)
def case(request):
    return request.param


@pytest.fixture(scope="module")
def shop(case, tmp_path_factory):
    """One started server for all the verbs. A test that edits the program puts it back."""
    folder = tmp_path_factory.mktemp(case.server)
    root = Path(shutil.copytree(PROGRAMS / case.language, folder / "my shop"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CODEBRIDGE_CACHE", str(folder / "cache"))
        patch.setenv("CODEBRIDGE_SERVERS", str(folder / "servers.toml"))
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        with Bridge(root, daemon=False) as bridge:
            shop = Repository(root, bridge)
            shop.configure(f'[languages.{case.language}]\nserver = "{case.server}"')
            shop.git("init", "-q")
            shop.write({"CODEOWNERS": "* @billing\n"}).commit("open the shop")
            yield shop
            assert shop.git("status", "--porcelain", "--ignored") == ""


@pytest.fixture
def edited(shop):
    yield shop
    shop.git("checkout", "-q", ".")
    shop.git("clean", "-qfd")


def last_name(symbol_id):
    return symbol_id.rpartition("::")[2].rpartition(".")[2]


def test_find(shop, case):
    assert [(each.path, each.name) for each in shop.result("find", "tax").symbols] == [(case.taxes, "tax")]


def test_show(shop):
    result = shop.result("show", "tax")
    assert "amount /" in result.source
    assert "amount" in result.symbol.signature


def test_callers(shop):
    assert shop.callers("Cart.total") == shop.marked()
    assert shop.result("callers", "Cart.total").excluded == 1


def test_references(shop):
    rows = shop.result("references", "tax").references
    assert {row.confidence for row in rows} == {"resolved"}
    assert [last_name(row.caller) for row in rows if row.role != "import"] == ["total"]


def test_callees(shop):
    assert [(last_name(row.callee), row.confidence) for row in shop.result("callees", "Cart.total").callees] == [
        ("tax", "resolved")
    ]


def test_implementations(shop, case):
    rows = shop.result("implementations", "Priced" if case.has_interfaces else "Cart.total").implementations
    expected = [("Cart", "resolved"), ("Quote", "resolved")] if case.has_interfaces else []
    assert sorted((row.name, row.confidence) for row in rows) == expected


def test_trace(shop):
    path = shop.result("trace", ["checkout", "tax"]).paths[0]
    assert [(last_name(site.callee), site.confidence) for site in path] == [("total", "resolved"), ("tax", "resolved")]


def test_impact(shop):
    affected = shop.result("impact", "tax").affected
    assert {("total", 1), ("checkout", 2)} <= {(row.name, row.distance) for row in affected}


def test_tests(shop):
    assert ["checkout" in row.name.lower() for row in shop.result("tests", "tax").tests] == [True]


def test_owners(shop):
    assert shop.result("owners", "tax").owners == ("@billing",)


def test_changes(shop):
    assert [change.subject for change in shop.result("changes", "tax").changes] == ["open the shop"]


def test_routes(shop):
    assert shop.result("routes").routes == ()


def test_outline(shop, case):
    assert "tax" in [symbol.name for symbol in shop.result("outline", case.taxes).symbols]


def test_search(shop):
    assert shop.result("search", "tax amount").symbols[0].name == "tax"


def test_context(shop):
    edges = shop.result("context", "the tax in a cart's total").edges
    assert ("total", "tax", "resolved") in [(last_name(e.caller), last_name(e.callee), e.confidence) for e in edges]


def test_graph(shop):
    assert "checkout" in shop.result("graph", "Cart.total").graph


def test_status(shop, case):
    shop.callers("tax")
    started = sorted((server.name, server.state) for server in shop.bridge.status().servers)
    assert started == [(name, "ready") for name in (case.server, case.also) if name]


def test_rename(edited):
    result = edited.result("rename", "tax", "levy")
    assert result.unsure == ()
    edited.write({"../rename.patch": result.patch.encode()}).git("apply", "../rename.patch")
    assert edited.git("grep", "-c", "-w", "levy")
    assert [last_name(row.caller) for row in edited.result("callers", "levy").callers] == ["total"]
    assert list(edited.callers("levy").values()) == ["resolved"]


def test_diagnostics(edited, case):
    if case.says_when_clean:
        assert edited.result("diagnostics", case.taxes).diagnostics == ()
    lines = (edited.root / case.taxes).read_text().splitlines(keepends=True)
    number = next(number for number, line in enumerate(lines, 1) if "amount /" in line)
    wrong = "tax(1, 2) /" if case.language == "rust" else "unknown /"
    edited.write({case.taxes: "".join(lines).replace("amount /", wrong).encode()})
    rows = edited.result("diagnostics").diagnostics
    assert (case.taxes, number) in [(row.path, row.line) for row in rows]


def test_an_edit_an_addition_and_a_deletion_are_seen_at_once(edited, case):
    before = edited.callers("tax")
    path, text = case.new_caller
    edited.write({case.taxes: b"\n\n" + (edited.root / case.taxes).read_bytes()})
    assert edited.callers("tax") == before
    assert edited.write({path: text}).callers("tax") == before | {(path, text.count("\n")): "resolved"}
    assert edited.write({path: None}).callers("tax") == before
