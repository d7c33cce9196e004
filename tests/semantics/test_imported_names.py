"""What a name means by its file's imports, where no server binds it."""

import random

import pytest


def places(repo, selector):
    return {(row.path, row.line): row.confidence for row in repo.result("references", selector, limit=0).references}


def test_modules_and_members_of_dependencies_are_no_uses(repo):
    repo.write({
        "reader.py": "def parse(): ...\n",
        "pyproject.toml": '[project]\ndependencies = ["Absent>=1"]\n',
        "own/parse.py": "LIMIT = 1\n",
        "use.py": """
            import urllib.parse
            import own.parse
            import absent.parse
            import absent.inner as inner
            from absent.parse import other
            from absent import parse
            urllib.parse.quote(own.parse.LIMIT)
            absent.parse.run()
            inner.parse()
            parse()
        """,
    })  # fmt: skip
    assert places(repo, "reader.py::parse") == {}


def test_what_may_be_ours_behind_a_dependency_stays_possible(repo):
    repo.write({
        "setup.py": 'setup(package_dir={"renamed": "lib"})\n',
        "requirements.txt": "absent==1\n",
        "lib/reader.py": "def parse(): ...\n",
        "use.py": """
            import absent
            import renamed
            from absent.conf import settings
            settings.parse()
            absent.registry.parse()
            renamed.parse()
            def shadowed(absent):
                absent.parse()
        """,
    })  # fmt: skip
    assert places(repo, "lib/reader.py::parse") == {("use.py", line): "possible" for line in (4, 5, 6, 8)}


def test_a_go_package_that_is_not_installed_has_none_of_our_functions(repo):
    repo.check_callers("store/store.go::New", {
        "go.mod": "module example.com/m\ngo 1.22\nrequire github.com/pkg/errors v0.9.1\n",
        "store/store.go": "package store\nfunc New() int { return 1 }\n",
        "main.go": """
            package main
            import (
                "example.com/m/store"
                "github.com/pkg/errors"
                lru "github.com/hashicorp/golang-lru/v2"
                "gopkg.in/yaml.v3"
            )
            func main() {
                store.New() // resolved
                errors.New("x")
                lru.New(1)
                yaml.New()
            }
        """,
    })  # fmt: skip
    assert [row.callee for row in repo.result("callees", "main.go::main").callees] == ["store/store.go::New"]


def test_nodes_modules_have_none_of_our_functions(repo):
    repo.check_callers("own.js::parse", {
        "package.json": '{"dependencies": {"qs": "6"}}',
        "own.js": "export function parse() {}\nparse(); // resolved\n",
        "use.js": 'import * as qs from "qs";\nimport url from "node:url";\nqs.parse("");\nurl.parse("");\n',
    })  # fmt: skip


def test_a_branch_for_another_version_is_bound(repo):
    repo.write({
        "net/__init__.py": "from .codes import RETRY\n",
        "net/codes.py": "RETRY = 1\nclass Policy:\n    RETRY = 2\n",
        "loose/codes.py": "RETRY = 3\n",
        "use.py": """
            import sys
            import net.codes, loose.codes
            from net import codes as short
            from net.codes import Policy
            if sys.version_info < (3, 0):
                import net.codes as late
                print(net.codes.RETRY)
                print(net.RETRY)
                print(short.RETRY)
                print(late.RETRY)
                print(Policy.RETRY)
                print(loose.codes.RETRY)
        """,
    })  # fmt: skip
    wanted = {("net/__init__.py", 1), *(("use.py", line) for line in (7, 8, 9, 10))}
    assert places(repo, "net/codes.py::RETRY") == dict.fromkeys(wanted, "resolved")
    assert places(repo, "Policy.RETRY") == {("use.py", 11): "resolved"}
    assert places(repo, "loose/codes.py::RETRY") == {("use.py", 12): "resolved"}


@pytest.mark.parametrize("script", ["bin/shop", "bin/shop.py", "shop.py"])
def test_a_script_with_the_packages_name_is_not_the_package(repo, script):
    repo.write({
        script: "#!/usr/bin/env python\nprint(1)\n",
        "shop/__init__.py": "",
        "shop/tax.py": "def rate(): ...\n",
        "test_tax.py": """
            from unittest import mock
            import shop.tax
            mock.patch.object(shop.tax, "rate")
            mock.patch("shop.tax.rate")
        """,
    })  # fmt: skip
    assert places(repo, "rate") == {("test_tax.py", 3): "dispatch", ("test_tax.py", 4): "dispatch"}


def test_names_added_to_the_exports_after_they_were_set(repo):
    repo.check_callers("lib.js::retry", {
        "lib.js": "function main() {}\nfunction retry() {}\nmodule.exports = main;\nmodule.exports.retry = retry;\n",
        "use.js": """
            const lib = require("./lib");
            const { retry } = require("./lib");
            lib.retry(); // resolved
            retry(); // resolved
            require("./lib").retry(); // resolved
        """,
    })  # fmt: skip
    patch = repo.result("rename", "lib.js::retry", "again").patch
    assert "+module.exports.again = again;" in patch and '+require("./lib").again();' in patch


# Each hands on `{old}` of the module `{source}` as `{new}`.
RELAYS = (
    "from {source} import {old} as {new}",
    "from {source} import *\n{new} = {old}",
    "from .{leaf} import {old} as {new}",
    "import {source}\n{new} = {source}.{old}",
    "from . import {leaf}\n{new} = {leaf}.{old}",
    "try:\n    from {source} import {old} as {new}\nexcept ImportError:\n    raise",
)


@pytest.mark.parametrize("seed", range(6))
def test_routes_and_values_follow_the_same_imports(repo, seed):
    chance = random.Random(seed)
    files = {
        "shop/__init__.py": "",
        "shop/m0.py": """
            from fastapi import APIRouter
            router0 = APIRouter()
            @router0.get("/cards")
            def cards(): ...
            class Card:
                def charge(self): ...
            class Cash:
                def charge(self): ...
            card0 = Card()
        """,
        "main.py": """
            from fastapi import FastAPI
            from shop.m3 import card3, router3
            FastAPI().include_router(router3, prefix="/v1")
            def pay(method):
                method.charge()
            pay(card3)
        """,
    }
    for n in (1, 2, 3):
        relay, leaf = chance.choice(RELAYS), f"m{n - 1}"
        names = ({"old": f"{name}{n - 1}", "new": f"{name}{n}"} for name in ("router", "card"))
        files[f"shop/m{n}.py"] = "".join(relay.format(source=f"shop.{leaf}", leaf=leaf, **one) + "\n" for one in names)
    repo.write(files)
    assert [route.pattern for route in repo.result("routes").routes] == ["/v1/cards"]
    assert [(row.line, row.confidence) for row in repo.result("callers", "Card.charge").callers] == [(5, "dispatch")]
