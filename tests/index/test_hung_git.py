import os
import shutil
import time

import psutil
import pytest

from bridge.index import listing
from bridge.index.git import process as git
from bridge.index.git.patches import placement
from bridge.index.git.process import GitTimeout, run_git

FILES = {"a.py": "def work(): ...\n", "built/b.py": "def work(): ...\n", ".gitignore": "built\n"}


@pytest.fixture
def hang(tmp_path, monkeypatch):
    """Puts a git on PATH that hangs at one command. Returns the file to which each hang adds its two processes."""
    real, script, pids = shutil.which("git"), tmp_path / "bin" / "git", tmp_path / "pids"
    script.parent.mkdir()
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(git, "_LOOKUP_SECONDS", 2)
    monkeypatch.setattr(git, "_HISTORY_SECONDS", 2)

    def at(command, then="wait"):
        script.write_text(
            f"""#!/bin/sh\n[ "$4" = '{command}' ] || exec '{real}' "$@"\nsleep 60 &\necho $$ $! >> '{pids}'\n{then}\n"""
        )
        script.chmod(0o755)
        return pids

    return at


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def found(answer):
    return sorted(symbol.path for symbol in answer.results[0].symbols)


@pytest.mark.parametrize("then", ["wait", "exit"])
def test_a_hung_git_is_killed_with_its_children(repo, hang, then):
    pids = hang("log", then)
    with pytest.raises(GitTimeout, match=r"git log did not end within 2 s .* run `git status` in"):
        run_git(str(repo.root), "log", stdin=b"unread" * 100_000)
    deadline = time.monotonic() + 5
    while any(is_running(int(pid)) for pid in pids.read_text().split()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("command", ["blame", "rev-parse"])
def test_hung_history_is_a_gap(repo, hang, command):
    repo.write(FILES).commit()
    repo.bridge.status()
    hang(command)
    answer = repo.bridge.owners("a.py::work")
    assert not answer.complete
    assert any(f"git {command} did not end" in gap.detail for gap in answer.gaps)


def test_a_hang_is_not_taken_for_a_folder_outside_git(repo, hang):
    hang("rev-parse")
    with pytest.raises(GitTimeout):
        placement(str(repo.root))


@pytest.mark.parametrize("command", ["rev-parse", "config", "check-ignore", "ls-files"])
def test_files_are_listed_without_a_hung_git(repo, hang, command):
    repo.write(FILES).commit()
    pids = hang(command)
    assert repo.bridge.find("work", timeout=0.1).results[0].status == "pending"
    answer = repo.bridge.find("work")
    assert found(answer) == ["a.py", "built/b.py"]
    assert any(f"ignore rules were not applied: git {command} did not end" in note for note in answer.notes)
    assert len(found(repo.write({"c/d.py": "def work(): ..."}).bridge.find("work"))) == 3
    assert len(pids.read_text().splitlines()) == 1


def test_git_is_asked_again_later(repo, hang, monkeypatch):
    repo.write(FILES).commit()
    monkeypatch.setattr(listing, "_RETRY_GIT_SECONDS", 0)
    hang("check-ignore")
    assert found(repo.bridge.find("work")) == ["a.py", "built/b.py"]
    hang("nothing")
    answer = repo.bridge.find("work")
    assert (found(answer), answer.notes) == (["a.py"], ())
