"""Servers read files that the index does not follow. A change to one changes the answer, across a restart too."""

import os
from contextlib import nullcontext

import psutil
import pytest
from application import FILES

from bridge import Bridge
from bridge.base.verbs import Index


@pytest.fixture
def shop(repo):
    repo.write(FILES).commit()
    return repo


def confidences(shop, symbol, path, restarts):
    with Bridge(shop.root, daemon=False) if restarts else nullcontext(shop.bridge) as bridge:
        rows = bridge.callers(symbol, all=True).results[0].callers
        assert not restarts or bridge._session.ask(Index(graph=True), bridge.roots).complete
    return [row.confidence for row in rows if row.path == path]


GENERATED = {
    "python": (
        "Card.charge",
        {"shop/user.py": "from made.api import thing\nthing.charge()\n"},
        {"made/api.py": "from shop.pay import Cash\nthing: Cash\n"},
        ("Cash", "Card"),
    ),
    "a python file": (
        "Card.charge",
        {"shop/user.py": "from shop import made\nmade.thing.charge()\n"},
        {"shop/made.py": "from shop.pay import Cash\nthing: Cash\n"},
        ("Cash", "Card"),
    ),
    "a file that another imports": (
        "Card.charge",
        {"shop/user.py": "from shop.made import thing\nthing.charge()\n"},
        {
            "shop/made.py": "from shop.made_base import thing\n",
            "shop/made_base.py": "from shop.pay import Cash\nthing: Cash\n",
        },
        ("Cash", "Card"),
    ),
    "a clone": (
        "Card.charge",
        {"shop/user.py": "from made.api import thing\nthing.charge()\n"},
        {"made/.git/HEAD": "", "made/api.py": "from shop.pay import Cash\nthing: Cash\n"},
        ("Cash", "Card"),
    ),
    "a dependency": (
        "Card.charge",
        {"shop/user.py": "from plugin import thing\nthing.charge()\n"},
        {
            ".venv/pyvenv.cfg": "home = /usr/bin\nversion = 3.12.0\n",
            ".venv/lib/python3.12/site-packages/plugin.py": "from shop.pay import Cash\nthing: Cash\n",
        },
        ("Cash", "Card"),
    ),
    "typescript": (
        "List.draw",
        {"web/user.ts": 'import { thing } from "./made/api";\nthing.draw();\n'},
        {"web/made/api.ts": 'import { Grid } from "../shapes";\nexport const thing = new Grid();\n'},
        ("Grid", "List"),
    ),
    "go": (
        "Day.Close",
        {"book/user.go": "package book\n\nfunc Use() { thing.Close() }\n"},
        {"book/made.go": "package book\n\nvar thing Year\n"},
        ("Year", "Day"),
    ),
}


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("case", GENERATED)
def test_ignored_code_that_comes_or_changes_changes_the_answer(shop, case, restarts):
    symbol, user, made, (old, new) = GENERATED[case]
    shop.write({".gitignore": "made*\n.venv\n", **user})

    assert confidences(shop, symbol, *user, restarts) == ["possible"]
    shop.write(made)
    assert confidences(shop, symbol, *user, restarts) == []
    path, text = [*made.items()][-1]
    shop.write({path: text.replace(old, new)})
    assert confidences(shop, symbol, *user, restarts) == ["resolved"]


def test_the_output_of_a_build_restarts_no_server(shop):
    imports = 'import "next/server";\nimport "widgets/dist/main";\nimport { dist } from "bundler";\n'
    shop.write({".gitignore": ".next\ndist\nlist.js\n*.d.ts\nscratch.ts\n", "web/extra.ts": imports})
    shop.bridge.callers("List.draw")
    (before,) = shop.bridge.status().servers
    shop.write(
        dict.fromkeys(
            [".next/server/page.js", "dist/main.js", "web/list.js", "web/list.d.ts", "scratch.ts"], "export {};\n"
        )
    )
    shop.bridge.callers("List.draw")
    assert [server.pid for server in shop.bridge.status().servers] == [before.pid]


@pytest.mark.parametrize("restarts", [False, True])
def test_code_behind_a_link_is_watched(shop, tmp_path_factory, restarts):
    file = tmp_path_factory.mktemp("shared") / "api.py"
    (shop.root / "shared").symlink_to(file.parent)
    shop.write({"shop/user.py": "from shared.api import thing\nthing.charge()\n"})
    for kind, expected in (("Cash", []), ("Card", ["resolved"])):
        file.write_text(f"from shop.pay import {kind}\nthing: {kind}\n")
        assert confidences(shop, "Card.charge", "shop/user.py", restarts) == expected


@pytest.mark.parametrize("restarts", [False, True])
def test_imported_json_is_watched(shop, restarts):
    user = """
        import settings from "./settings.json";
        import { Grid, List } from "./shapes";
        declare function view<T>(size: T): T extends string ? List : Grid;
        view(settings.size).draw();
    """
    options = '{"compilerOptions": {"resolveJsonModule": true, "module": "preserve"}}'
    shop.write({"web/user.ts": user, "tsconfig.json": options})
    for size, expected in (("1", []), ('"wide"', ["resolved"])):
        shop.write({"web/settings.json": f'{{"size": {size}}}'})
        assert confidences(shop, "List.draw", "web/user.ts", restarts) == expected


def test_what_a_killed_server_said_is_not_saved_as_its_successors(shop):
    shop.write({".gitignore": "made*\n", "shop/user.py": "from made import thing\nthing.charge()\n"})
    shop.write({"made.py": "from made_base.api import thing\n"})
    shop.write({"made_base/api.py": "from shop.pay import Cash\nthing: Cash\n"})
    assert confidences(shop, "Card.charge", "shop/user.py", False) == []
    shop.edit("made_base/api.py", "Cash", "Card")
    (server,) = shop.bridge.status().servers
    psutil.Process(server.pid).kill()
    shop.bridge.references("settle")
    shop.bridge._session.ask(Index(graph=True), shop.bridge.roots)
    assert confidences(shop, "Card.charge", "shop/user.py", True) == ["resolved"]


def test_an_ignored_name_that_is_not_text_changes_nothing(shop):
    first = shop.callers("List.draw")
    shop.write({".gitignore": "/o*\n", os.fsdecode(b"o\xff.ts"): "", os.fsdecode(b"o\xff/a.ts"): ""})
    assert shop.callers("List.draw") == first
