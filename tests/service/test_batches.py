"""One slow selector does not spoil the others of its batch."""

import sys
from pathlib import Path

import pytest

from bridge import UsageError

SCRIPTED = Path(__file__).parents[1] / "servers" / "scripted_server.py"


def test_a_selector_whose_sites_hang_leaves_the_others_whole(repo, tmp_path):
    repo.write({
        "lib.py": "def rare(): ...\ndef common(): ...\n",
        "a.py": "from lib import common\n" + "common()\n" * 900,
        "b.py": "from lib import rare\nrare()\n",
    })  # fmt: skip
    repo.configure(f"""
        [languages.python]
        server = "scripted"
        [servers.scripted]
        command = ['{sys.executable}', '{SCRIPTED}', "gated", '{tmp_path}']
    """)
    assert repo.callers("rare") == {("b.py", 2): "resolved"}
    repo.write({"c.py": "from lib import rare\nrare()\n"})
    answer = repo.bridge.callers(["common", "rare"], timeout=8)
    common, rare = answer.results
    assert [(row.path, row.confidence) for row in rare.callers] == [("b.py", "resolved"), ("c.py", "resolved")]
    assert {row.reason for row in common.callers} == {"timeout"}
    assert [gap.detail.partition(":")[0] for gap in answer.gaps] == ["for common"]


@pytest.fixture
def mixed(repo):
    return repo.write({
        "a.py": "def pay(): ...\ndef pack(): ...\npay()\npack()\n",
        "b.ts": "export function send() {}\nsend();\n",
    })  # fmt: skip


def test_the_parts_of_a_batch_come_back_in_the_order_asked(mixed):
    answer = mixed.bridge.callers(["pay", "send", "nothing", "pa*", "send"])
    assert [(one.query, one.symbol and one.symbol.name, one.total) for one in answer.results] == [
        ("pay", "pay", 1),
        ("send", "send", 1),
        ("nothing", None, 0),
        ("pa*", "pay", 1),
        ("pa*", "pack", 1),
        ("send", "send", 1),
    ]
    assert answer.complete


def test_bad_input_in_one_part_is_told_plainly(mixed):
    with pytest.raises(UsageError, match="outside the root"):
        mixed.bridge.callers(["pay", "send", "../other.py:3"])
