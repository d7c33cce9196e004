from itertools import permutations

import anyio
from hypothesis import given
from hypothesis import strategies as st

from bridge.features.cycles.cuts import best_order


def found(repo, *paths, **options):
    cycles = repo.result("cycles", paths, **options).cycles
    return [(one.between, sorted(one.paths), len(one.imports)) for one in cycles]


def test_the_one_import_that_closes_two_loops_is_named(repo):
    repo.write(
        {"a.py": "import b\nimport c\n", "b.py": "import d\n", "c.py": "import d\n", "d.py": "x = 1\nimport a\n"}
    )
    assert repo.lines("cycles")[1:] == [
        "4 files: a.py, b.py, c.py, d.py",
        "  broken by removing 1 import",
        "  d.py:2 import a",
    ]


def test_imports_that_do_not_run_at_load_count_only_when_asked_for(repo):
    repo.write({
        "a.py": "import b, c\n",
        "b.py": "import typing\nif typing.TYPE_CHECKING:\n    import a\n",
        "c.py": "def late():\n    import a\n",
        "x.ts": 'import { y } from "./y";\nimport "./z";\nexport class X {}\nexport interface I {}\ny();\n',
        "y.ts": 'import { X } from "./x";\nexport function y(x?: X) { return () => import("./x"); }\n',
        "z.ts": 'import type { X } from "./x";\nexport { I } from "./x";\n',
    })  # fmt: skip
    assert found(repo) == []
    assert [paths for _, paths, _ in found(repo, all=True)] == [["a.py", "b.py", "c.py"], ["x.ts", "y.ts", "z.ts"]]


def test_packages_can_form_a_cycle_where_no_files_do(repo):
    repo.write({
        "orders/__init__.py": "", "orders/cart.py": "from tax import rates\n", "orders/item.py": "",
        "tax/__init__.py": "", "tax/rates.py": "", "tax/report.py": "from orders import item\n", "other.py": "",
    })  # fmt: skip
    assert found(repo) == found(repo, "tax") == [("packages", ["orders", "tax"], 1)]
    assert found(repo, "other.py") == []


def test_a_long_ring_is_cut_once(repo):
    repo.write({f"m{n}.py": f"import m{(n + 7) % 20}\n" for n in range(20)})
    assert [(len(paths), cut) for _, paths, cut in found(repo)] == [(20, 1)]


@given(st.dictionaries(st.sampled_from(list(permutations("abcde", 2))), st.integers(1, 3), min_size=1))
def test_no_order_cuts_less(weights):
    def cut(order):
        return sum(weight for (start, end), weight in weights.items() if order.index(end) < order.index(start))

    best = anyio.run(best_order, weights)
    assert cut(best) == min(map(cut, permutations(best)))
