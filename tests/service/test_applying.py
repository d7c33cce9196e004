"""`--apply` writes all or nothing."""

import os
import subprocess
import sys

import pytest
from patches import changed, contents

from bridge import BridgeError
from bridge.base import writing
from bridge.service import applying

FILES = {
    "a.py": "def f(): ...\n",
    "b.py": "from a import f\n",
    "c.py": "from a import f\n",
    "test_a.py": "from a import f\ndef test_f(): f()\n",
}
KILLED = """
import os, sys
from bridge import Bridge
from bridge.service import applying
take, taken = applying._take, []
def dying(step):
    if len(taken) == int(sys.argv[1]):
        os._exit(9)
    taken.append(take(step))
applying._take = dying
Bridge(".", daemon=False).move("a.py", "inner/d.py", apply=True)
"""


def test_it_prints_the_files_and_the_command_in_place_of_the_patch(repo):
    assert repo.write(FILES).lines("move", symbols="a.py", destination="d.py", apply=True) == [
        "a.py  3 edits in 4 files, applied, complete",
        "a.py -> d.py, b.py 1, c.py 1, test_a.py 1",
        "run: python -m pytest test_a.py",
    ]


def test_permissions_line_ends_and_encodings_stay(repo):
    text = "# caf\xe9\r\nimport os\r\n\r\n\r\ndef f():\r\n    return os\r\n\r\n\r\nx = f()\r\n"
    repo.write(
        {
            "a.py": b"\xef\xbb\xbf" + text.encode(),
            "c.py": "# coding: latin-1\n# \xe9\nfrom a import f\n".encode("latin-1"),
        }
    )
    (repo.root / "a.py").chmod(0o750)
    repo.result("move", "f", "b.py", apply=True)
    found = contents(repo)
    assert found["a.py"] == "\ufeff# caf\xe9\r\nfrom b import f\r\n\r\n\r\nx = f()\r\n".encode()
    assert found["b.py"] == b"import os\r\n\r\n\r\ndef f():\r\n    return os\r\n"
    assert found["c.py"].endswith(b"# \xe9\nfrom b import f\n")
    assert (repo.root / "a.py").stat().st_mode & 0o777 == 0o750


def test_rename_applies_too(repo):
    assert changed(repo.write(FILES), "rename", "f", "g")["b.py"] == "from a import g\n"


def test_a_file_that_changed_meanwhile_stops_all(repo, monkeypatch):
    apply = applying._apply

    def late(*arguments):
        repo.write({"c.py": "mine = 1\n"})
        apply(*arguments)

    monkeypatch.setattr(applying, "_apply", late)
    answer = repo.write(FILES).bridge.rename("f", "g", apply=True)
    assert ([gap.detail for gap in answer.gaps], answer.results[0].applied) == (["c.py changed meanwhile"], False)
    assert contents(repo) == {name: text.encode() for name, text in (FILES | {"c.py": "mine = 1\n"}).items()}


def test_a_write_that_fails_undoes_the_others(repo, monkeypatch):
    before, write = contents(repo.write(FILES)), writing.write

    def failing(path, data):
        if path.name == "c.py":
            raise OSError(28, "No space left on device")
        write(path, data)

    monkeypatch.setattr(writing, "write", failing)
    with pytest.raises(BridgeError, match=r"nothing was changed, since .*c\.py cannot be written: No space"):
        repo.bridge.move("a.py", "inner/d.py", apply=True)
    assert (contents(repo), (repo.root / "inner").exists()) == (before, False)


@pytest.mark.parametrize("steps", [1, 3])
def test_the_next_call_undoes_one_that_was_killed(repo, steps):
    before = contents(repo.write(FILES))
    assert subprocess.run([sys.executable, "-c", KILLED, str(steps)], cwd=repo.root, check=False).returncode == 9
    assert (repo.root / "inner").exists()
    assert repo.result("find", "f").symbols[0].path == "a.py"
    assert (contents(repo), (repo.root / "inner").exists()) == (before, False)
    assert "has been undone" in repo.notes[0]


def test_nothing_is_written_through_a_link_out_of_the_root(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    os.symlink(tmp_path / "outside", repo.write(FILES).root / "link")
    with pytest.raises(BridgeError, match="outside the root"):
        repo.bridge.move("f", "link/b.py", apply=True)
    assert list((tmp_path / "outside").iterdir()) == []
