import os
import shutil
from datetime import UTC, datetime

import pytest
from repository import Repository

from bridge.base.errors import UsageError
from bridge.base.roots import Roots
from bridge.base.source import Source
from bridge.index.files.decoding import normalize
from bridge.index.git.blame import blame
from bridge.index.git.diffs import changed_files, contents, diff
from bridge.index.git.history import History
from bridge.index.git.process import GitError, GitMissing, run_git
from bridge.index.git.since import Since, parse_moment

LONG = "".join(f"a line that is long enough to be followed, number {number}\n" for number in range(6))


def history_of(*folders):
    return History(Roots(tuple(map(os.path.realpath, folders))))


def head(repo):
    return repo.git("rev-parse", "HEAD").strip()


def authors(root, path):
    source = Source(path, normalize((root / path).read_bytes())[0])
    return [commit.author for commit in blame(history_of(root).locate(path), source)[: source.line_count]]


def differing(root, which):
    return {(file.old_path, file.new_path) for file in diff(history_of(root), which)}


def test_git_runs_none_of_a_repositorys_programs_and_writes_nothing(repo, tmp_path):
    repo.write({"a.py": "one\n", "b.py": "same\n", ".gitattributes": "*.py filter=a=b diff=shown\n"}).commit(
        author="ann"
    )
    mark = tmp_path / "ran"
    for key in ("core.fsmonitor", "filter.a=b.clean", "filter.a=b.process", "diff.shown.textconv", "diff.external"):
        repo.git("config", key, f"touch '{mark}'; cat")
    repo.git("config", "filter.a=b.required", "true")
    repo.write({"a.py": "two\n"})
    os.utime(repo.root / "b.py", (1, 1))
    index = (repo.root / ".git" / "index").read_bytes()

    assert authors(repo.root, "a.py") == ["uncommitted"]
    assert differing(repo.root, "HEAD") == {("a.py", "a.py")}
    for command in (["diff"], ["status"], ["blame", "a.py"], ["log", "-p"], ["ls-files", "-m"]):
        assert b"a.py" in run_git(str(repo.root), *command) or command[0] == "blame"
    assert not mark.exists()
    assert (repo.root / ".git" / "index").read_bytes() == index


def test_a_git_that_ignores_numbered_settings_runs_no_program_either(repo, tmp_path, monkeypatch):
    repo.write({"a.py": "one\n", ".gitattributes": "*.py filter=it's\n"}).commit(author="ann")
    mark = tmp_path / "ran"
    for key in ("core.fsmonitor", "filter.it's.clean"):
        repo.git("config", key, f"touch '{mark}'; cat")
    repo.write({"a.py": "two\n"})
    old = tmp_path / "old" / "git"
    old.parent.mkdir()
    old.write_text(
        '#!/bin/sh\n[ "$4" = version ] && echo git version 2.25.1 && exit\n'
        f'unset GIT_CONFIG_COUNT\nexec {shutil.which("git")} "$@"\n'
    )
    old.chmod(0o755)
    monkeypatch.setenv("PATH", f"{old.parent}{os.pathsep}{os.environ['PATH']}")
    assert b"+two" in run_git(str(repo.root), "diff")
    repo.git("config", "filter.a=b.clean", f"touch '{mark}'; cat")
    with pytest.raises(GitError, match="upgrade git"):
        run_git(str(repo.root), "diff")
    assert not mark.exists()


def test_an_inherited_git_dir_is_not_followed(repo, tmp_path, monkeypatch):
    repo.write({"a.py": "one\n"}).commit(author="ann")
    commit = head(repo)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "elsewhere"))
    assert history_of(repo.root).locate("a.py").repository.head == commit


def test_without_git_there_is_a_note(repo, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(GitMissing):
        run_git(str(repo.root), "status")
    history = history_of(repo.root)
    assert history.locate("a.py") is None
    assert list(history.notes) == ["no history: git is not installed, or is not on PATH"]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\n"), ("utf-16", "\r\n")]
)
def test_blame_lays_edits_over_commits(repo, encoding, line_end):
    def saved(*lines):
        return {"-é 名.py": "".join(line + line_end for line in lines).encode(encoding)}

    repo.write(saved("é = 1", "b = 2", "")).commit(author="ann")
    repo.write(saved("é = 1", "b = 3", "")).commit(author="bob")
    assert authors(repo.root, "-é 名.py") == ["ann", "bob", "ann"]
    repo.write(saved("new = 0", "é = 1", "b = 3", ""))
    assert authors(repo.root, "-é 名.py") == ["uncommitted", "ann", "bob", "ann"]


def test_blame_of_a_file_whose_lines_end_in_cr(repo):
    repo.write({"a.py": b"one\rtwo\rthree"}).commit(author="ann")
    assert authors(repo.root, "a.py") == ["ann"] * 3


def test_blame_follows_commits_checkouts_and_the_mailmap(repo):
    repo.write({"a.py": "one\n", "b.py": "one\n"}).commit(author="ann")
    first = head(repo)
    assert authors(repo.root, "a.py") == authors(repo.root, "b.py") == ["ann"]
    repo.write({"a.py": "two\n"}).commit(author="bob")
    repo.write({"a.py": "one\n"}).commit(author="cat")
    assert (authors(repo.root, "a.py"), authors(repo.root, "b.py")) == (["cat"], ["ann"])
    repo.git("checkout", "-q", first)
    assert authors(repo.root, "a.py") == ["ann"]
    repo.write({".mailmap": "Ann Lee <ann@example.com>\n"})
    assert authors(repo.root, "a.py") == ["Ann Lee"]


def test_blame_follows_a_staged_rename_and_skips_listed_reformats(repo):
    repo.write({"a.py": LONG}).commit(author="ann")
    repo.write({"a.py": LONG.replace(", ", ",  ")}).commit(author="bot")
    reformat = head(repo)
    repo.git("config", "blame.ignoreRevsFile", "no-such-file")
    repo.git("mv", "a.py", "b.py")
    assert set(authors(repo.root, "b.py")) == {"bot"}
    repo.write({".git-blame-ignore-revs": reformat + "\n"})
    assert set(authors(repo.root, "b.py")) == {"ann"}


def test_a_repository_with_no_commit(repo):
    repo.write({"a.py": "one\n"})
    assert authors(repo.root, "a.py") == ["uncommitted"]
    assert differing(repo.root, "HEAD") == {(None, "a.py")}


def test_subfolders_worktrees_and_shallow_clones(repo, tmp_path):
    repo.write({"app/a.py": "one\n", "other.py": "one\n"}).commit(author="ann")
    repo.write({"app/b.py": "one\n"}).commit(author="bob")
    repo.write({"app/a.py": "one\ntwo\n", "other.py": "two\n"})
    assert authors(repo.root / "app", "a.py") == ["ann", "uncommitted"]
    assert differing(repo.root / "app", "HEAD") == {("a.py", "a.py")}
    repo.git("worktree", "add", "-q", tmp_path / "tree")
    assert authors(tmp_path / "tree", "app/a.py") == ["ann"]
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    history = history_of(tmp_path / "shallow")
    history.locate("app/a.py")
    assert "shallow clone" in next(iter(history.notes))


def test_submodules_and_several_roots(repo, tmp_path):
    library = Repository(tmp_path / "library", None)
    repo.git("init", "-q", library.root)
    library.write({"lib.py": "one\n"}).commit(author="lia")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "vendor")
    repo.write({"a.py": "one\n"}).commit(author="ann")
    assert differing(repo.root, "HEAD") == set()
    repo.write({"vendor/lib.py": "one\ntwo\n"})
    library.write({"new.py": ""})
    assert authors(repo.root, "vendor/lib.py") == ["lia", "uncommitted"]
    assert changed_files(history_of(repo.root, library.root).roots) == ["library/new.py", "my repo/vendor/lib.py"]


def test_the_kinds_of_diff(repo):
    repo.write({"a.py": LONG, "gone.py": "gone\n", "kept.py": "one\n", ".gitignore": "*.log\n"}).commit(author="ann")
    repo.git("checkout", "-qb", "topic")
    repo.write({"a.py": None, "b.py": LONG}).commit(author="bob")
    repo.git("checkout", "-q", "main")
    repo.write({"main.py": "main\n"}).commit(author="cat")
    repo.git("checkout", "-q", "topic")
    repo.git("rm", "-q", "gone.py")
    repo.write({"kept.py": "two\n", "new.py": "new\n", "ignored.log": ""})

    uncommitted = {("gone.py", None), ("kept.py", "kept.py"), (None, "new.py")}
    assert differing(repo.root, "HEAD") == uncommitted
    assert differing(repo.root, "staged") == {("gone.py", None)}
    assert differing(repo.root, "main...HEAD") == differing(repo.root, "HEAD^!") == {("a.py", "b.py")}
    assert differing(repo.root, "main..") == {("a.py", "b.py"), ("main.py", None)}
    assert differing(repo.root, "HEAD~1") == uncommitted | {("a.py", "b.py")}
    (file,) = (file for file in diff(history_of(repo.root), "HEAD") if file.new_path == "kept.py")
    assert list(contents(file.repository, file.change).values()) == [b"one\n", b"two\n"]


@pytest.mark.parametrize("value", ["nowhere", "main...nowhere", "--output=out", "-p", "2024-13-45", "a\0b", "^main"])
def test_a_bad_revision_or_date_is_a_clear_error(repo, value):
    repo.write({"a.py": "one\n"}).commit(author="ann")
    for use in (diff, lambda history, text: Since(text, history)):
        with pytest.raises(UsageError, match="revision"):
            use(history_of(repo.root), value)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("text", "moment"),
    [
        ("7d", "2025-03-08T12:00"),
        ("2 weeks", "2025-03-01T12:00"),
        ("2.Weeks.ago", "2025-03-01T12:00"),
        ("36h", "2025-03-14T00:00"),
        ("last week", "2025-03-08T12:00"),
        ("yesterday", "2025-03-14T00:00"),
        ("2024-02-29T10:00:00+02:00", "2024-02-29T08:00"),
        ("123456d", None),
        ("3m", None),
        ("9999y", None),
    ],
)
def test_spans_and_dates(text, moment):
    assert parse_moment(text, datetime(2025, 3, 15, 12, tzinfo=UTC)) == (
        moment and datetime.fromisoformat(moment + "Z")
    )


def test_since_a_revision_means_what_it_does_not_reach_whatever_the_dates(repo):
    repo.write({"a.py": "one\n"}).commit(author="ann", date="2024-01-01T12:00Z")
    repo.git("tag", "-a", "v1", "-m", "v1")
    repo.write({"a.py": "two\n"}).commit(author="bob", date="2020-01-01T12:00Z")
    history = history_of(repo.root)
    repository = history.locate("a.py").repository
    for text, expected in (("v1", ["bob"]), ("2023-06-01", ["ann"])):
        since = Since(text, history)
        assert [commit.author for commit in repository.log(["a.py"]) if since.admits(repository, commit)] == expected
