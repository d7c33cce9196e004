"""`record` as a command, its store, and the verbs besides `tests` that read it."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bridge import Bridge

FORMATS = {
    "pytest.ini": "",
    "pdf.py": "class Exporter:\n    def write(self):\n        return 1\n    def spare(self):\n        return 0\n",
    "sheet.py": "class Exporter:\n    def write(self):\n        return 2\n    def header(self):\n        return 3\n",
    "reports.py": """
        import importlib
        def export(kind):
            return importlib.import_module(kind).Exporter().write()
        def part(kind, *letters):
            exporter = importlib.import_module(kind).Exporter()
            return getattr(exporter, "".join(letters))()
        if __name__ == "__main__":
            export("pdf"), part("sheet")
    """,
    "test_pdf.py": 'from reports import export\ndef test_one():\n    export("pdf")\ndef test_two():\n    export("pdf")\n',
    "test_sheet.py": 'from reports import export, part\ndef test_sheet():\n    export("sheet"), part("sheet", "hea", "der")\n',
}
WRITE = "pdf.py::Exporter.write"
WAITING = 'import time\ndef test_waits():\n    print("waiting", flush=True)\n    time.sleep(600)\n'


def rows(repo, selector):
    return [(row.path, row.line, row.confidence, row.through) for row in repo.result("callers", selector).callers]


def test_a_call_that_was_seen_is_sure_while_its_record_holds(repo):
    repo.write(FORMATS)
    inferred = [row[2:] for row in rows(repo, WRITE)]
    assert rows(repo, "header") == []
    repo.record()
    assert rows(repo, WRITE) == [("reports.py", 3, "dispatch", "observed")]
    assert rows(repo, "header") == [("reports.py", 6, "dispatch", "observed")]
    repo.edit("reports.py", "def export", "# Moved down.\ndef export")
    repo.edit("pdf.py", "return 1", "return 10")
    assert rows(repo, WRITE) == [("reports.py", 4, "dispatch", "observed")]
    repo.edit("reports.py", "import_module(kind).Exporter().write", "import_module(kind[:5]).Exporter().write")
    assert [row[2:] for row in rows(repo, WRITE)] == inferred != [("dispatch", "observed")]


def test_unused_does_not_list_what_ran(repo):
    def names():
        result = repo.result("unused")
        return {row.name for row in (*result.symbols, *result.only_tests)}

    assert {"header", "spare"} <= (repo.write(FORMATS) and names())
    repo.record()
    assert {"header", "spare"} & names() == {"spare"}


def test_runs_add_up_and_status_says_what_holds(repo):
    assert repo.write(FORMATS).bridge.status().recorded is None
    repo.record(*repo.pytest, "test_pdf.py")
    assert repo.evidence(WRITE) == {"test_one": "observed", "test_two": "observed", "test_sheet": "calls"}
    repo.record(*repo.pytest, "test_sheet.py")
    assert repo.listed(WRITE) == {"test_one", "test_two"}
    repo.edit("test_sheet.py", 'export("sheet")', 'export("pdf")')
    assert "recorded: 3 tests, 2 whole and still holding (changed since: test_sheet.py)" in repo.lines("status")
    repo.record(*repo.pytest, "test_sheet.py")
    assert repo.observed(WRITE) == {"test_one", "test_two", "test_sheet"}
    assert len(list(Path(os.environ["CODEBRIDGE_CACHE"]).glob("recordings/*/*.run*"))) == 2


def test_worktrees_share_records_and_spoil_none(repo, tmp_path):
    repo.write(FORMATS).commit()
    repo.record()
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    with Bridge(tmp_path / "other", daemon=False) as bridge:
        other = type(repo)(tmp_path / "other", bridge)
        assert other.listed(WRITE) == {"test_one", "test_two"}
        other.edit("test_sheet.py", 'export("sheet")', 'export("pdf")')
        other.record()
        assert "test_sheet" in other.observed(WRITE)
    assert repo.listed(WRITE) == {"test_one", "test_two"}


def test_a_damaged_run_is_left_out_and_said_to_be(repo):
    repo.write(FORMATS).record()
    (run,) = Path(os.environ["CODEBRIDGE_CACHE"]).glob("recordings/*/*.run*")
    run.write_bytes(run.read_bytes()[:50])
    assert repo.result("tests", WRITE).total == 3
    assert "damaged" in repo.notes[0]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_killed_run_keeps_the_tests_that_had_ended(repo, number):
    repo.write(FORMATS | {"test_z.py": WAITING})
    with subprocess.Popen(
        repo.command(*repo.pytest, "-s"), cwd=repo.root, stdout=subprocess.PIPE, start_new_session=True
    ) as running:
        next(line for line in running.stdout if b"waiting" in line)
        (os.killpg if number == signal.SIGKILL else os.kill)(running.pid, number)
        assert running.wait() == (-number if number == signal.SIGKILL else 128 + number)
    assert repo.evidence(WRITE) == {"test_one": "observed", "test_two": "observed"}
    assert not list(Path(os.environ["CODEBRIDGE_CACHE"]).glob("recordings/*/session-*"))


def test_input_output_and_the_exit_code_are_passed_on(repo):
    command = repo.write(FORMATS).command("sh", "-c", "cat; echo trouble >&2; exit 7")
    done = subprocess.run(command, cwd=repo.root, input="hello", capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (7, "hello")
    assert done.stderr.startswith("trouble\ncodebridge: nothing was recorded: no code of")


def test_it_says_why_nothing_was_recorded(repo):
    assert "no code in a language that has a recorder" in repo.record("true").stderr
    assert (
        "ended under a runner that we follow" in repo.write(FORMATS).record(sys.executable, "reports.py", code=1).stderr
    )
    done = repo.record(CODEBRIDGE_CACHE=str(repo.root / "pytest.ini"))
    assert "nothing will be recorded" in done.stderr and "3 passed" in done.stdout
    assert "cannot run no-such-runner" in repo.record("no-such-runner", code=2).stderr
    done = subprocess.run(repo.command()[:5], cwd=repo.root, capture_output=True, text=True, check=False)
    assert done.returncode == 2 and "needs the command" in done.stderr


def test_a_wide_answer_ends_with_the_command_that_settles_it(repo):
    tests = "from reports import export\n" + "".join(f'def test_{n}():\n    export("sheet")\n' for n in range(10))
    repo.write(FORMATS | {f"test_many_{name}.py": tests for name in "abc"})
    assert repo.lines("tests", symbols=WRITE)[-1].endswith("really run it: codebridge record -- python -m pytest")
    repo.record()
    assert repo.result("tests", WRITE).record_command == ""
