import os
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from repository import Repository

from bridge import Bridge
from bridge.base import limits
from bridge.index import indexer
from bridge.index.files import access as files
from bridge.semantics.servers import Servers

CALL = "from lib import work\nwork()  # resolved\n"
BASE = {"lib.py": "def work(): ...\n", "a.py": CALL}


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Times are trusted at once, as they are for files older than a test, so the cheap checks are what is tested."""
    monkeypatch.setattr(files, "_SETTLING_NS", 20_000_000)


def index_file(repo):
    (path,) = (repo.root.parent / "cache" / "indexes").glob("*.sqlite")
    return path


def cold_callers(root, selector="work"):
    with Bridge(root, daemon=False) as bridge:
        return Repository(root, bridge).callers(selector)


def test_files_added_moved_and_removed(repo):
    (repo.root / "empty/deep").mkdir(parents=True)
    repo.check_callers("work", BASE)
    repo.check_callers("work", {"empty/deep/b.py": "import lib\n\nlib.work()  # resolved\n"})
    (repo.root / "empty/deep/b.py").replace(repo.root / "a.py")
    assert repo.callers("work") == {("a.py", 3): "resolved"}
    repo.check_callers("work", {"a.py": None})


def test_an_edit_that_keeps_size_and_time(repo):
    repo.check_callers("work", BASE)
    path = repo.root / "a.py"
    before = path.stat()
    path.write_text(CALL.replace("work()", "pass  "))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.callers("work") == {}


def test_the_server_hears_of_an_edit_that_keeps_size_and_time(repo):
    repo.check_callers("A.run", "class A:\n    def run(self): ...\nclass B(dict): ...\nA().run()  # resolved\n")
    path = repo.root / "main.py"
    before = path.stat()
    path.write_text(path.read_text().replace("A()", "B()"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.callers("A.run") == {("main.py", 4): "possible"}


def test_a_file_past_the_nesting_limit_is_a_gap_for_the_names_in_it(repo):
    depth = limits.NESTING_DEPTH + 5
    repo.write({**BASE, "deep.js": "".join(f"function level{n}() {{" for n in range(depth)) + "}" * depth})
    assert [gap.reason for gap in repo.bridge.find(f"level{depth - 1}").gaps] == ["not_parsed"]
    assert repo.bridge.callers("work").complete


def test_a_binding_changed_two_imports_away_and_back(repo):
    repo.check_callers("A.run", {
        "kinds.py": "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n",
        "make.py": "from kinds import A, B\ndef make() -> A: ...\n",
        "api.py": "from make import make\n",
        "use.py": "from api import make\nmake().run()  # resolved\n",
    })  # fmt: skip
    repo.write({"make.pyi": "from kinds import B\ndef make() -> B: ...\n"})
    assert repo.callers("A.run") == {}
    repo.check_callers("A.run", {"make.pyi": None})


def test_switching_branches_parses_nothing_twice(repo, monkeypatch):
    repo.write(BASE).commit()
    repo.check_callers("work", {})
    repo.git("checkout", "-qb", "other")
    repo.check_callers("work", {"a.py": "", "b.py": CALL})
    repo.commit()
    parsed, parse_all = [], indexer.parse_all
    monkeypatch.setattr(indexer, "parse_all", lambda jobs: parsed.extend(jobs) or parse_all(jobs))
    repo.git("checkout", "-q", "main")
    assert repo.callers("work") == {("a.py", 2): "resolved"}
    repo.git("worktree", "add", "-q", "inner", "other")
    assert cold_callers(repo.root / "inner") == {("b.py", 2): "resolved"}
    assert repo.callers("work") == {("a.py", 2): "resolved"}, "a worktree inside the root is not part of it"
    assert parsed == []


def test_an_edit_in_the_middle_of_a_query_is_in_the_answer(repo, monkeypatch):
    repo.write(BASE)
    edits, locate = [{"a.py": "\n\n" + "#\n" + CALL}], Servers.locate

    async def edit_then_locate(*arguments):
        if edits:
            repo.write(edits.pop())
        return await locate(*arguments)

    monkeypatch.setattr(Servers, "locate", edit_then_locate)
    assert repo.callers("work") == {("a.py", 3): "resolved"}
    edits += [{"a.py": "#\n" * n + CALL} for n in range(2, 200)]
    repo.write(edits.pop())
    assert [gap.reason for gap in repo.bridge.callers("work").gaps] == ["changed_during_query"]


def test_ignore_rules_are_gits_and_follow_its_changes(repo):
    repo.write({".gitignore": "build/\n*.gen.py\n", "build/a.py": CALL, "x.gen.py": CALL, ":(odd).py": CALL, **BASE})
    assert set(repo.callers("work")) == {("a.py", 2), (":(odd).py", 2)}
    assert ("build/a.py", 2) in repo.callers("work", include="build")
    assert ("x.gen.py", 2) in repo.callers("work", include="*.gen.py")
    repo.git("add", "-f", "x.gen.py")
    repo.write({".git/info/exclude": "*odd*\n"})
    assert set(repo.callers("work")) == {("a.py", 2), ("x.gen.py", 2)}
    repo.write({".gitignore": "a.py\n!build/a.py\n"})
    assert set(repo.callers("work")) == {("build/a.py", 2), ("x.gen.py", 2)}


def test_a_folder_that_is_no_repository(repo):
    shutil.rmtree(repo.root / ".git")
    repo.write({**BASE, ".gitignore": "out\n", "out/a.py": CALL, "env/pyvenv.cfg": "", "env/a.py": CALL})
    assert repo.callers("work") == {("a.py", 2): "resolved"}
    assert not (repo.root / ".git").exists()


def test_a_root_that_the_repository_around_it_ignores(repo):
    repo.write({".gitignore": "vendor\n", **{f"vendor/{name}": text for name, text in BASE.items()}})
    assert cold_callers(repo.root / "vendor") == {("a.py", 2): "resolved"}


def test_a_submodule_follows_its_own_rules(repo, tmp_path):
    (tmp_path / "library").mkdir()
    library = Repository(tmp_path / "library", None).write({"b.py": CALL, ".gitignore": "skip.py\n"})
    library.git("init", "-q")
    library.commit()
    repo.check_callers("work", BASE)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.root), "sub")
    repo.write({"sub/skip.py": CALL})
    assert set(repo.callers("work")) == {("a.py", 2), ("sub/b.py", 2)}


def test_links_are_not_followed(repo, tmp_path):
    (tmp_path / "outside.py").write_text(CALL)
    (repo.root / "loop").symlink_to(".")
    (repo.root / "linked.py").symlink_to(tmp_path / "outside.py")
    os.mkfifo(repo.root / "pipe.py")
    repo.write(BASE)
    assert repo.callers("work", include="**/*.py") == {("a.py", 2): "resolved"}


def test_files_as_people_save_them(repo):
    text = "from lib import work\nprint('é',\twork())\n"
    saved = {
        "bom.py": b"\xef\xbb\xbf" + text.encode(),
        "crlf.py": text.replace("\n", "\r\n").encode(),
        "cr.py": text.replace("\n", "\r").encode(),
        "latin.py": text.encode("latin-1"),
        "wide.py": text.encode("utf-16"),
        "unmarked.py": text.encode("utf-16-be"),
        "模块 a/astral.py": text.replace("é", "😀").encode(),
        "broken.py": (text + "def broken(:\n").encode(),
    }
    repo.write({"lib.py": BASE["lib.py"], "empty.py": "", "video.ts": bytes(range(256)), **saved})
    rows = repo.result("callers", "work").callers
    assert {row.path: (row.line, row.column, row.confidence) for row in rows} == dict.fromkeys(
        saved, (2, 12, "resolved")
    )


def test_a_file_that_cannot_be_read_is_a_gap_only_where_it_might_matter(repo):
    repo.write({**BASE, "other.py": "def rest(): ...\n", "huge.py": b"work()\n" + b"#" * limits.FILE_BYTES})
    answer = repo.bridge.callers("work")
    assert [(gap.reason, gap.detail) for gap in answer.gaps] == [
        ("unreadable", "huge.py: larger than the limit of 8 MB")
    ]
    assert answer.results[0].total == 1
    assert repo.bridge.callers("rest").complete


def test_a_name_that_is_not_text_is_a_gap(repo):
    repo.write({**BASE, os.fsdecode(b"caf\xe9.py"): CALL})
    assert [gap.detail for gap in repo.bridge.callers("work").gaps] == ["caf?.py: its name is not UTF-8"]


def test_many_files_are_parsed_by_workers(repo):
    padding = "# padding\n" * 3000
    repo.check_callers("work", {**BASE, **{f"many/m{n}.py": f"{CALL}{padding}# {n}" for n in range(30)}})


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


def overwrite(path):
    path.write_bytes(b"not a database" * 100)


def run_sql(statement):
    def damage(path):
        connection = sqlite3.connect(path, isolation_level=None)
        connection.execute(statement)
        connection.close()

    return damage


@pytest.mark.parametrize(
    "damage",
    [truncate, overwrite, run_sql("UPDATE version SET version = 'older'"), run_sql("UPDATE bodies SET facts = x'00'")],
)
def test_a_damaged_or_older_index_is_rebuilt(repo, damage):
    repo.write(BASE)
    assert cold_callers(repo.root) == {("a.py", 2): "resolved"}
    damage(index_file(repo))
    repo.check_callers("work", {})


def test_a_cache_that_cannot_be_written_means_an_index_in_memory(repo):
    (repo.root.parent / "cache").mkdir()
    (repo.root.parent / "cache" / "indexes").write_text("in the way")
    repo.check_callers("work", BASE)
    assert any("kept in memory" in note for note in repo.bridge.callers("work").notes)


def test_a_deadline_before_the_index_is_ready_is_pending_and_the_work_goes_on(repo, monkeypatch):
    repo.write(BASE)
    parse_all = indexer.parse_all
    monkeypatch.setattr(indexer, "parse_all", lambda jobs: time.sleep(1) or parse_all(jobs))
    answer = repo.bridge.callers("work", timeout=0.01)
    assert (answer.results[0].status, [gap.reason for gap in answer.gaps]) == ("pending", ["indexing"])
    monkeypatch.setattr(indexer, "parse_all", parse_all)
    repo.check_callers("work", {})


def test_a_repositorys_own_programs_never_run(repo):
    repo.write({**BASE, "hook.sh": "#!/bin/sh\ntouch ran\n", "msgspec.py": "open('ran', 'w')\n"}).commit()
    (repo.root / "hook.sh").chmod(0o755)
    repo.git("config", "core.fsmonitor", "./hook.sh")
    assert repo.callers("work") == {("a.py", 2): "resolved"}
    assert not (repo.root / "ran").exists()


def test_several_roots_are_one_tree(repo, tmp_path):
    library, service = tmp_path / "library", tmp_path / "elsewhere" / "service"
    Repository(library, None).write({"src/lib/__init__.py": "def work(): ...\n", "pyproject.toml": ""})
    Repository(service, None).write({"app.py": CALL, "pyproject.toml": ""})
    with Bridge([library, service], daemon=False) as bridge:
        (result,) = bridge.callers("work", within="service").results
    assert result.symbol.id == "library/src/lib/__init__.py::work"
    assert [(row.path, row.confidence) for row in result.callers] == [("service/app.py", "resolved")]


def test_callers_that_share_a_check_of_the_disk_each_see_their_own_edit(repo):
    repo.write({"lib.py": "def work(): ...\n"})

    def write_then_find(number):
        for turn in range(5):
            repo.write({f"m{number}.py": f"def name_{number}_{turn}(): ...\n"})
            answer = repo.bridge.find(f"name_{number}_{turn}")
            assert answer.results[0].status == "ok" or not answer.complete

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(write_then_find, range(6)))


def test_a_tracked_file_in_an_ignored_folder_that_comes_back_and_goes_again(repo, monkeypatch):
    monkeypatch.setattr(files, "_SETTLING_NS", 60_000_000_000)
    call = "from lib import work\nwork()\n"
    repo.write({"lib.py": "def work(): ...\n", "gen/use.py": call}).commit()
    repo.write({".gitignore": "gen/\n", "gen/use.py": None})
    assert repo.callers("work") == {}
    assert repo.write({"gen/use.py": call}).callers("work") == {("gen/use.py", 2): "resolved"}
    assert repo.write({"gen/use.py": None}).callers("work") == {}
