"""`move` of symbols."""

import pytest
from patches import GO, TYPESCRIPT, changed, expect, output, refusal

from bridge import UsageError

SHOP = {
    "shop/__init__.py": "",
    "shop/tax.py": '''
        """Taxes."""

        import math
        import os

        RATE = 0.2


        # Rounds up.
        def levy(cents):
            return math.ceil(cents * RATE)


        def region():
            return os.name
    ''',
}


def test_a_function_takes_its_comment_and_its_imports(repo):
    repo.write(SHOP | {"main.py": "from shop.tax import levy, region\n\nprint(levy(11), bool(region()))\n"})
    expect(changed(repo, "move", "levy", "shop/money.py"), {
        "shop/tax.py": '''
            """Taxes."""

            import os

            RATE = 0.2


            def region():
                return os.name
        ''',
        "shop/money.py": """
            import math

            from shop.tax import RATE


            # Rounds up.
            def levy(cents):
                return math.ceil(cents * RATE)
        """,
        "main.py": "from shop.tax import region\nfrom shop.money import levy\n\nprint(levy(11), bool(region()))\n",
    })  # fmt: skip
    assert output(repo) == "3 True\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("from shop.tax import levy as due  # why\ndue(1)", "from shop.money import levy as due  # why\ndue(1)"),
        ("from .tax import levy\nlevy(1)", "from .money import levy\nlevy(1)"),
        ("from shop.money import zero\nfrom shop.tax import levy\nlevy(zero)", "from shop.money import levy, zero\nlevy(zero)"),
        ("from .money import (\n    zero,\n)\nfrom .tax import (\n    RATE,  # a\n    levy,\n)", "from .money import (\n    levy,\n    zero,\n)\nfrom .tax import (\n    RATE,  # a\n)"),
        ("import shop.tax\nshop.tax.levy(1)", "import shop.money\nshop.money.levy(1)"),
        ("import shop.tax\nshop.tax.levy(shop.tax.RATE)", "import shop.tax\nimport shop.money\nshop.money.levy(shop.tax.RATE)"),
        ("from shop import tax\ntax.levy(1)", "from shop import money\nmoney.levy(1)"),
        ("from . import tax\ntax.levy(tax.RATE)", "from . import money, tax\nmoney.levy(tax.RATE)"),
        ("import shop.tax as t\nt.levy(1)", "import shop.money as money\nmoney.levy(1)"),
        ("from . import tax\nmoney = tax.levy(1)", "from . import money as money_module\nmoney = money_module.levy(1)"),
        ("def f():\n    from .tax import RATE, levy\n    return levy(RATE)", "def f():\n    from .tax import RATE\n    from .money import levy\n    return levy(RATE)"),
        ("from .tax import *\nlevy(1)", "from .tax import *\nfrom .money import levy\nlevy(1)"),
        ('from . import tax\ngetattr(tax, "levy")', 'from . import money\ngetattr(money, "levy")'),
        ('from unittest.mock import patch\npatch("shop.tax.levy")', 'from unittest.mock import patch\npatch("shop.money.levy")'),
        ('from unittest.mock import patch\npatch("shop.tax.math.ceil")', 'from unittest.mock import patch\npatch("shop.money.math.ceil")'),
    ],
)  # fmt: skip
def test_a_user_keeps_its_form(repo, before, after):
    repo.write(SHOP | {"shop/money.py": "zero = 0\n", "shop/user.py": before + "\n", "main.py": "import shop.user\n"})
    assert changed(repo, "move", "levy", "shop/money.py")["shop/user.py"] == after + "\n"
    assert output(repo) == ""


def test_exports_and_entry_points_follow_and_prose_is_listed(repo):
    repo.write({
        "shop/__init__.py": 'from .tax import levy\n\n__all__ = ["levy"]\n',
        "shop/tax.py": '__all__ = ("levy", "RATE")\n\nRATE = 1\n\n\ndef levy(): ...\n',
        "shop/money.py": "__all__ = [\n    'zero',\n]\nzero = 0\n",
        "pyproject.toml": '[project.scripts]\nlevy = "shop.tax:levy"\n',
        "README.md": "Call `shop.tax.levy`.\n",
    })  # fmt: skip
    expect(changed(repo, "move", "shop/tax.py::levy", "shop/money.py"), {
        "shop/__init__.py": 'from .money import levy\n\n__all__ = ["levy"]\n',
        "shop/tax.py": '__all__ = ("RATE",)\n\nRATE = 1\n',
        "shop/money.py": "__all__ = [\n    'zero',\n    'levy',\n]\nzero = 0\n\n\ndef levy(): ...\n",
        "pyproject.toml": '[project.scripts]\nlevy = "shop.money:levy"\n',
    })  # fmt: skip
    assert [(row.path, row.reason) for row in repo.applied.unsure] == [("README.md", "text")]


def test_the_old_file_imports_what_it_still_uses(repo):
    repo.write({"a.py": '"""Doc."""\n\n\ndef one():\n    return 1\n\n\ndef two():\n    return one() + 1\n'})
    expect(changed(repo, "move", "one", "b.py"), {
        "a.py": '"""Doc."""\n\nfrom b import one\n\n\ndef two():\n    return one() + 1\n',
        "b.py": "def one():\n    return 1\n",
    })  # fmt: skip


def test_it_goes_before_what_needs_it_at_load_and_names_its_new_neighbours_plainly(repo):
    repo.write({
        "a.py": "import json\n\n\nclass Base:\n    def show(self):\n        import b\n        return json.dumps(1)\n",
        "b.py": "from a import Base as Root\n\nSIZE = 1\n\n\nclass Leaf(Root): ...\n",
        "main.py": "import b\nprint(b.Leaf().show())\n",
    })  # fmt: skip
    found = changed(repo, "move", "Base", "b.py")
    assert found["b.py"].startswith("import json\n\nSIZE = 1\n\n\nclass Base:\n")
    assert found["b.py"].endswith("\n\n\nclass Leaf(Base): ...\n")
    assert (found["a.py"], output(repo)) == ("", "1\n")


def test_a_local_needs_no_import_and_a_type_gets_its_own(repo):
    repo.write({"m.py": "class Order: ...\n", "a.py": """
        from __future__ import annotations

        import json
        from typing import TYPE_CHECKING

        if TYPE_CHECKING:
            from m import Order


        def f(json, order: Order):
            return json


        def g():
            return json
    """})  # fmt: skip
    expect(changed(repo, "move", "f", "b.py"), {
        "a.py": "from __future__ import annotations\n\nimport json\n\n\ndef g():\n    return json\n",
        "b.py": """
            from __future__ import annotations

            from typing import TYPE_CHECKING

            if TYPE_CHECKING:
                from m import Order


            def f(json, order: Order):
                return json
        """,
    })  # fmt: skip


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.py": "A = 1\nf = A + 1\nB = f + 1\n"}, "move these along too: a.py::A"),
        ({"a.py": "def f(): ...\n", "b.py": "def f(x): ...\n"}, "b.py:1 already has a f"),
        ({"a.py": "import json\ndef f(): return json\n", "b.py": "json = 1\n"}, "json, which means something else"),
        ({"a.py": "def f(): return len([])\n", "b.py": "len = 1\n"}, "would mean the len of b.py"),
        ({"a.py": "n = 0\ndef f():\n    global n\n    n += 1\n"}, "gives n a new value"),
        ({"a.py": "from c import app\n@app.route('/')\ndef f(): ...\n", "c.py": "from flask import Flask\napp = Flask('')\n"}, "registers f"),
        ({"a.py": "def f(): ...\n", "b.py": "import sys\nassert sys.platform == 'win32'\n", "c.py": "from a import f\n"}, "c.py would always load b.py"),
        ({"a.py": "def f(): ...\nprint()\n", "c.py": "from a import f\n"}, "nothing would load a.py"),
        ({"a.py": "def f(): ...\n", "c.py": "import a\nheld = [a][0]\nheld.f()\n"}, "c.py:3"),
        ({"a.py": "def g(): ...\ndef f(): g()\n", "test_a.py": 'from unittest.mock import patch\nfrom a import f\npatch("a.g")\n'}, "replaces g"),
    ],
)  # fmt: skip
def test_what_would_break_is_not_applied(repo, files, words):
    assert words in refusal(repo.write(files), "move", "a.py::f", "b.py")


@pytest.mark.parametrize(
    ("symbol", "destination", "words"),
    [
        ("A.m", "b.py", "move what holds it"),
        ("x", "b.py", "a.py::y is declared in one statement"),
        ("A", "a.py", "already"),
        ("A", "b.ts", "ends in .py"),
        ("A", "../b.py", "outside the root"),
        ("A", "a.py/b.py", "a.py is a file"),
        ("A", ".git/b.py", "outside the root's own files"),
    ],
)
def test_bad_input(repo, symbol, destination, words):
    repo.write({"a.py": "class A:\n    def m(self): ...\nx, y = 1, 2\n"})
    with pytest.raises(UsageError, match=words):
        repo.bridge.move(symbol, destination, apply=True)


def test_one_unknown_selector_stops_all(repo):
    answer = repo.write(SHOP).bridge.move(["levy", "nothing"], "shop/money.py", apply=True)
    assert [(one.status, one.applied) for one in answer.results] == [("not_found", False)]
    assert not (repo.root / "shop/money.py").exists()


def test_typescript(repo):
    repo.write(TYPESCRIPT | {
        "src/kinds.ts": "export interface Cents { n: number }\nexport default function round(n: number) { return n; }\n",
        "src/a.ts": """
            import round, { type Cents } from './kinds';

            const RATE = 2;

            /** Rounds. */
            export function levy(one: Cents): Tax {
              return round(one.n * RATE);
            }

            export type Tax = number;
        """,
        "src/index.ts": "export * from './a';\n",
        "src/ui/b.ts": 'import { type Tax, levy as tax } from "@/a"\nexport const due: Tax = tax({ n: 1 })\n',
        "src/ui/c.ts": 'import * as a from "../a.js";\nexport const due = a.levy;\n',
    })  # fmt: skip
    expect(changed(repo, "move", "levy", "src/money/due.ts"), {
        "src/a.ts": "export const RATE = 2;\n\nexport type Tax = number;\n",
        "src/money/due.ts": """
            import { RATE } from '../a';
            import type { Tax } from '../a';
            import round from '../kinds';
            import type { Cents } from '../kinds';

            /** Rounds. */
            export function levy(one: Cents): Tax {
              return round(one.n * RATE);
            }
        """,
        "src/index.ts": "export * from './a';\nexport { levy } from './money/due';\n",
        "src/ui/b.ts": 'import { type Tax } from "@/a"\nimport { levy as tax } from "@/money/due"\nexport const due: Tax = tax({ n: 1 })\n',
        "src/ui/c.ts": 'import * as due_module from "../money/due.js";\nexport const due = due_module.levy;\n',
    })  # fmt: skip


def test_a_constant_that_a_ring_of_modules_would_need_too_early(repo):
    repo.write(TYPESCRIPT | {"a.ts": "const A = 1;\nconst B = A + 1;\nexport const C = B + 1;\n"})
    assert "a.ts::A" in refusal(repo, "move", "B", "b.ts")


def test_a_mocked_module_keeps_its_symbols(repo):
    repo.write({"a.js": "export function f() {}\n", "a.test.js": 'jest.mock("./a");\n'})
    assert "a.test.js:1 loads or mocks" in refusal(repo, "move", "f", "b.js")


def test_commonjs(repo):
    repo.write({
        "a.js": 'const path = require("path");\n\nfunction f() {\n  return path.sep;\n}\n\nfunction g() {}\n\nmodule.exports = { f, g };\n',
        "main.js": 'const { f, g } = require("./a");\nconst a = require("./a");\nconsole.log(f(), a.f(), g());\n',
    })  # fmt: skip
    found = changed(repo, "move", "a.js::f", "b.js")
    assert found["a.js"] == "function g() {}\n\nmodule.exports = { g };\n"
    assert output(repo, "node", "main.js") == "/ / undefined\n"


def test_go_within_its_package(repo):
    repo.write(GO | {
        "a.go": 'package main\n\nimport (\n\t"fmt"\n\t"strings"\n)\n\n// Shout is loud.\nfunc Shout() string { return strings.ToUpper("a") }\n\nfunc main() { fmt.Println(Shout()) }\n',
    })  # fmt: skip
    expect(changed(repo, "move", "Shout", "b.go"), {
        "a.go": 'package main\n\nimport (\n\t"fmt"\n)\n\nfunc main() { fmt.Println(Shout()) }\n',
        "b.go": 'package main\n\nimport "strings"\n\n// Shout is loud.\nfunc Shout() string { return strings.ToUpper("a") }\n',
    })  # fmt: skip
    assert "other conditions" in refusal(repo, "move", "Shout", "b_windows.go")
    with pytest.raises(UsageError, match="within its package"):
        repo.bridge.move("Shout", "util/b.go")


def test_an_alias_that_the_destination_has_for_something_else_gives_way(repo):
    repo.write(
        {"a.py": "from math import ceil as r\ndef f(): return r(1.5)\n", "b.py": "from math import floor as r\n"}
    )
    text = changed(repo, "move", "f", "b.py")["b.py"]
    assert text == "from math import ceil, floor as r\n\n\ndef f(): return ceil(1.5)\n"


def test_an_annotation_closes_no_ring(repo):
    repo.write({
        "a.py": "from __future__ import annotations\ndef f(one: A): ...\nclass A:\n    def m(self): f(self)\n",
        "main.py": "import a\na.A().m()\n",
    })  # fmt: skip
    assert "if TYPE_CHECKING:\n    from a import A\n" in changed(repo, "move", "f", "b.py")["b.py"]
    assert output(repo) == ""
