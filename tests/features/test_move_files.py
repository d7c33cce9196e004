"""`move` of files and folders, and `--merge`."""

import pytest
from patches import GO, TYPESCRIPT, changed, expect, output, refusal

from bridge import UsageError

SHOP = {
    "shop/__init__.py": "",
    "shop/rates.py": "RATE = 1\n",
    "shop/tax.py": "from .rates import RATE\n\n\ndef levy(): ...\n",
}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from shop.tax import levy", "from shop.money.vat import levy"),
        ("from .tax import levy", "from .money.vat import levy"),
        ("from . import rates, tax\ntax.levy()", "from . import rates\nfrom .money import vat\nvat.levy()"),
        ("from shop import tax\ndef f(vat): tax.levy()", "from shop.money import vat as vat_module\ndef f(vat): vat_module.levy()"),
        ("import shop.tax as t\nt.levy()", "import shop.money.vat as t\nt.levy()"),
        ("import shop.tax\nshop.tax.levy()", "import shop.money.vat\nshop.money.vat.levy()"),
        ('import importlib\nimportlib.import_module("shop.tax")', 'import importlib\nimportlib.import_module("shop.money.vat")'),
        ('from unittest.mock import patch\nwith patch("shop.tax.RATE"): ...', 'from unittest.mock import patch\nwith patch("shop.money.vat.RATE"): ...'),
    ],
)  # fmt: skip
def test_a_python_file_into_a_new_package(repo, before, after):
    repo.write(SHOP | {"shop/user.py": before + "\n", "main.py": "import shop.user\n"})
    expect(changed(repo, "move", "shop/tax.py", "shop/money/vat.py"), {
        "shop/tax.py": None,
        "shop/money/__init__.py": "",
        "shop/money/vat.py": "from ..rates import RATE\n\n\ndef levy(): ...\n",
        "shop/user.py": after + "\n",
    })  # fmt: skip
    assert output(repo) == ""


def test_a_folder_with_its_data_and_its_names_in_manifests(repo):
    repo.write(SHOP | {
        "shop/logo.png": b"\x89PNG\0",
        "main.py": "import shop.rates\nfrom shop import tax\nprint(shop.rates.RATE, tax.levy())\n",
        "setup.cfg": "[options.entry_points]\nconsole_scripts = levy = shop.tax:levy\n[flake8]\nexclude = shop/tax.py\n",
    })  # fmt: skip
    repo.result("move", "shop", "store", apply=True)
    assert (
        repo.root / "main.py"
    ).read_text() == "import store.rates\nfrom store import tax\nprint(store.rates.RATE, tax.levy())\n"
    assert "store.tax:levy\n[flake8]\nexclude = store/tax.py" in (repo.root / "setup.cfg").read_text()
    assert (output(repo), (repo.root / "store/logo.png").read_bytes()) == ("1 None\n", b"\x89PNG\0")
    assert not (repo.root / "shop").exists()


def test_a_template_loads_a_library_by_its_new_name(repo):
    repo.write({
        "shop/templatetags/money.py": "from django import template\nregister = template.Library()\n@register.filter\ndef euro(x): ...\n",
        "shop/templates/a.html": "{% load money %}{{ 1|euro }}\n",
    })  # fmt: skip
    found = changed(repo, "move", "shop/templatetags/money.py", "shop/templatetags/cash.py")
    assert found["shop/templates/a.html"] == "{% load cash %}{{ 1|euro }}\n"
    assert "must keep its place" in refusal(repo, "move", "shop/templatetags/cash.py", "shop/cash.py")


@pytest.mark.parametrize(
    ("path", "text", "to", "words"),
    [
        ("t/conftest.py", "x = 1\n", "u/conftest.py", "pytest gives its fixtures"),
        ("test_a.py", "def test_a(): ...\n", "check_a.py", "would not be run"),
        ("a.py", "HERE = __file__\n", "sub/a.py", "uses __file__"),
    ],
)
def test_a_file_that_must_stay(repo, path, text, to, words):
    assert words in refusal(repo.write({path: text}), "move", path, to)


def test_an_ignored_file_would_stay_behind(repo):
    repo.write(SHOP | {".gitignore": "local.py\n", "shop/local.py": ""})
    assert "shop/local.py is ignored" in refusal(repo, "move", "shop", "store")


@pytest.mark.parametrize(
    ("path", "to", "words"),
    [
        ("shop/tax.py", "shop/rates.py", "--merge"),
        ("shop", "shop/inner", "into itself"),
        ("shop/tax.py", "shop/tax.txt", "ending"),
    ],
)
def test_bad_input(repo, path, to, words):
    with pytest.raises(UsageError, match=words):
        repo.write(SHOP).bridge.move(path, to)


def test_merging(repo):
    repo.write({
        "a.py": '"""A."""\nimport json\nimport logging\n\nlog = logging.getLogger(__name__)\nONE = 1\nTWO = 2\n\n\ndef f():\n    return json.dumps(ONE)\n',
        "b.py": '"""B."""\nimport logging\n\nfrom a import ONE\n\nlog = logging.getLogger(__name__)\nTHREE = ONE + 2\n',
        "main.py": "import a\nfrom a import f\nfrom b import THREE\nprint(f(), THREE, a.TWO)\n",
    })  # fmt: skip
    expect(changed(repo, "move", "a.py", "b.py", merge=True), {
        "a.py": None,
        "b.py": '''
            """B."""
            import logging
            import json

            log = logging.getLogger(__name__)


            ONE = 1
            TWO = 2


            def f():
                return json.dumps(ONE)


            THREE = ONE + 2
        ''',
        "main.py": "import b\nfrom b import THREE, f\nprint(f(), THREE, b.TWO)\n",
    })  # fmt: skip
    assert output(repo) == "1 3 2\n"


def test_merging_keeps_loose_comments(repo):
    repo.write({"a.py": "# Licence.\n\n# Sizes\n\nX = 1\n\n# End\n", "b.py": "# Licence.\n\nY = 2\n"})
    assert (
        changed(repo, "move", "a.py", "b.py", merge=True)["b.py"]
        == "# Licence.\n\nY = 2\n\n\n# Sizes\n\nX = 1\n\n# End\n"
    )


def test_merging_two_of_one_name(repo):
    assert "already has a X" in refusal(
        repo.write({"a.py": "X = []\n", "b.py": "X = []\n"}), "move", "a.py", "b.py", merge=True
    )
    assert "already has a X" in refusal(
        repo.write({"a.py": "X = 1\n", "b.py": "X = 2\n"}), "move", "a.py", "b.py", merge=True
    )


def test_typescript_and_vue(repo):
    repo.write(TYPESCRIPT | {
        "package.json": '{"type": "module", "main": "./src/tax.ts"}',
        "src/rates.ts": "export const RATE = 1;\n",
        "src/tax.css": "",
        "src/tax.ts": 'import "./tax.css";\nimport { RATE } from "./rates.js";\nexport const levy = RATE;\n',
        "src/a.ts": 'export { levy } from "@/tax";\nexport const later = () => import("./tax");\n',
        "src/A.vue": "<script setup>\nimport { levy } from './tax'\n</script>\n<template>{{ levy }}</template>\n",
    })  # fmt: skip
    expect(changed(repo, "move", "src/tax.ts", "src/money/index.ts"), {
        "package.json": '{"type": "module", "main": "./src/money/index.ts"}',
        "src/tax.ts": None,
        "src/money/index.ts": 'import "../tax.css";\nimport { RATE } from "../rates.js";\nexport const levy = RATE;\n',
        "src/a.ts": 'export { levy } from "@/money";\nexport const later = () => import("./money");\n',
        "src/A.vue": "<script setup>\nimport { levy } from './money'\n</script>\n<template>{{ levy }}</template>\n",
    })  # fmt: skip


def test_a_component_with_its_picture(repo):
    repo.write({
        "logo.svg": "<svg/>",
        "Card.vue": '<template><img src="./logo.svg"></template>\n',
        "main.js": 'import Card from "./Card.vue";\nexport default Card;\n',
    })  # fmt: skip
    found = changed(repo, "move", "Card.vue", "parts/")
    assert found["parts/Card.vue"] == '<template><img src="../logo.svg"></template>\n'
    assert '"./parts/Card.vue"' in found["main.js"]


def test_a_go_package(repo):
    repo.write(GO | {
        "tax/tax.go": "package tax\n\nfunc Levy() int { return 1 }\n",
        "main.go": 'package main\n\nimport "example.com/shop/tax"\n\nfunc main() { println(tax.Levy()) }\n',
    })  # fmt: skip
    with pytest.raises(UsageError, match="whole folder"):
        repo.write({"tax/more.go": "package tax\n"}).bridge.move("tax/tax.go", "other/tax.go")
    assert '"example.com/shop/money/tax"' in changed(repo, "move", "tax", "money/tax")["main.go"]
    assert output(repo, "go", "run", ".") == "1\n"


def test_a_rust_module(repo):
    repo.write({
        ".gitignore": "target\nCargo.lock\n",
        "Cargo.toml": '[package]\nname = "k"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/lib.rs": "mod tax;\npub fn due() -> u8 { tax::levy() }\n",
        "src/tax.rs": "pub fn levy() -> u8 { 1 }\n",
    })  # fmt: skip
    assert "src/lib.rs" in refusal(repo, "move", "src/tax.rs", "src/money/tax.rs")
    assert (
        changed(repo, "move", "src/tax.rs", "src/vat.rs")["src/lib.rs"]
        == "mod vat;\npub fn due() -> u8 { vat::levy() }\n"
    )


def test_a_java_class(repo):
    repo.write({
        "src/shop/Tax.java": "package shop;\n\npublic class Tax {}\n",
        "src/money/Cents.java": "package money;\n\npublic class Cents {}\n",
        "src/shop/Till.java": "package shop;\n\nclass Till {\n    Tax tax;\n}\n",
    })  # fmt: skip
    assert "server has no edits for this move" in refusal(repo, "move", "src/shop/Tax.java", "src/money/")
    found = changed(repo, "move", "src/shop/Tax.java", "src/shop/Vat.java")
    assert ("class Vat" in found["src/shop/Vat.java"], "Vat tax;" in found["src/shop/Till.java"]) == (True, True)
