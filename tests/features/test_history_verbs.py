import shutil

import pytest

from bridge import Bridge
from bridge.base.errors import UsageError

RATE = "def rate(country):\n    table = {'fr': 20, 'de': 19, 'it': 22}\n    return table.get(country, 0) / 100\n"
UNUSED = "def unused():\n    return 0\n"


def user(name):
    return f"from tax import rate\ndef {name}():\n    return rate('fr')\n"


@pytest.fixture
def shop(repo):
    repo.write({"tax.py": RATE + UNUSED, "a.py": user("a")}).commit(author="ann", date="2020-01-01T12:00Z")
    repo.git("tag", "v1")
    repo.write({"b.py": user("b")}).commit(author="bob", date="2021-01-01T12:00Z")
    return repo


def changes(repo, selector, **options):
    return [(change.author, *change.symbols) for change in repo.result("changes", selector, **options).changes]


def test_rows_are_ranked_and_filtered_by_history(shop):
    shop.write({"c.py": user("c"), "CODEOWNERS": "b.py @b\n"})

    def paths(**options):
        return [row.path for row in shop.result("callers", "rate", **options).callers]

    assert paths(rank="recent") == ["c.py", "b.py", "a.py"]
    assert paths(since="v1") == paths(since="2020-06-01") == ["b.py", "c.py"]
    assert paths(since="7d") == paths(author="uncommitted") == ["c.py"]
    assert paths(author="BOB") == paths(author="bob@example.com") == ["b.py"]
    assert paths(author="nn") == paths(author="--all") == []
    result = shop.result("callers", "rate", rank="recent", owners=True, limit=1, offset=1)
    (row,) = result.callers
    assert (result.total, row.last_touched.author, row.last_touched.date[:10], row.owners) == (
        3,
        "bob",
        "2021-01-01",
        ("@b",),
    )


def test_a_symbol_was_last_touched_when_any_of_its_lines_was(shop):
    shop.edit("tax.py", "return 0", "return 1")
    shop.commit(author="cat")
    assert [symbol.name for symbol in shop.result("find", "* in tax.py", author="cat").symbols] == ["unused"]


def test_a_bad_since_is_an_error_even_with_no_rows(shop):
    with pytest.raises(UsageError, match="--since 'soon'"):
        shop.bridge.callers("unused", since="soon")


def test_without_a_repository_the_answer_says_so(shop):
    shutil.rmtree(shop.root / ".git")
    assert len(shop.result("callers", "rate", since="7d").callers) == 2
    assert "no history: the root is not in a git repository" in shop.notes
    for verb in ("changes", "owners"):
        assert shop.result(verb, "rate").total == 0
        assert "no history: the root is not in a git repository" in shop.notes


def test_owners_and_the_authors_of_a_symbols_own_lines(shop):
    shop.edit("tax.py", "'it': 22", "'it': 23")
    shop.write({"CODEOWNERS": "* @all\ntax.py @tax\nbad line\n", ".mailmap": "Ann Lee <ann@example.com>\n"}).commit(
        author="cat", date="2022-01-01T12:00Z"
    )
    assert shop.lines("owners", symbols="rate") == [
        "tax.py::rate  owned by @tax, 2 authors, complete",
        "note: CODEOWNERS:3: skipped, 'line' is not @user, @org/team or an email address",
        "  Ann Lee: 2 lines, last 2020-01-01",
        "  cat: 1 line, last 2022-01-01",
    ]
    assert [author.author for author in shop.result("owners", "unused").authors] == ["Ann Lee"]
    assert [author.author for author in shop.result("owners", "rate", since="v1").authors] == ["cat"]
    assert [(a.author, a.lines) for a in shop.result("owners", "CODEOWNERS").authors] == [("cat", 3)]
    assert shop.result("owners", ".").owners == ("@all", "@tax")


def test_changes_include_neighbours_and_uncommitted_edits(shop):
    shop.edit("a.py", "'fr'", "'de'")
    assert changes(shop, "rate") == [("uncommitted", "a.py::a"), ("bob", "b.py::b"), ("ann", "tax.py::rate", "a.py::a")]
    assert changes(shop, "rate", depth=0) == [("ann", "tax.py::rate")]
    assert changes(shop, "rate", since="v1", author="bob") == [("bob", "b.py::b")]
    assert changes(shop, "b", depth=2, since="7d") == [("uncommitted", "a.py::a")]


def test_a_symbol_is_followed_across_moves_and_renames(shop):
    shop.write({"tax.py": UNUSED + RATE}).commit(author="moves lines")
    shop.write({"tax.py": UNUSED + RATE.replace("22", "23")}).commit(author="edits")
    shop.git("mv", "tax.py", "vat.py")
    shop.commit(author="renames file")
    shop.write({"vat.py": UNUSED, "rates.py": "import os\n" + RATE.replace("22", "23")}).commit(author="moves out")
    shop.edit("rates.py", "def rate", "def vat_rate")
    shop.commit(author="renames")
    (shop.root / "rates.py").rename(shop.root / "new.py")
    assert [row[0] for row in changes(shop, "vat_rate", depth=0)] == ["renames", "edits", "ann"]
    assert [row[0] for row in changes(shop, "unused", depth=0)] == ["ann"]


def test_changes_on_both_sides_of_a_merge_and_at_a_symbols_edges(shop):
    shop.git("checkout", "-qb", "topic")
    shop.write({"tax.py": "@cache\n" + RATE + UNUSED}).commit(author="decorates", date="2022-01-01T12:00Z")
    shop.git("checkout", "-q", "main")
    shop.write({"tax.py": RATE + UNUSED + "    pass\n"}).commit(author="appends", date="2023-01-01T12:00Z")
    shop.git("merge", "-q", "--no-edit", "topic")
    assert [row[0] for row in changes(shop, "rate", depth=0)] == ["decorates", "ann"]
    assert [row[0] for row in changes(shop, "unused", depth=0)] == ["appends", "ann"]


def test_the_changes_of_a_path_name_its_symbols(shop):
    shop.edit("tax.py", "return 0", "return 1")
    shop.write({"notes.txt": "one\n"}).commit(author="cat")
    shop.git("mv", "tax.py", "vat.py")
    shop.commit(author="dan")
    assert changes(shop, "vat.py") == [
        ("dan", "vat.py"),
        ("cat", "vat.py::unused"),
        ("ann", "vat.py::rate", "vat.py::unused"),
    ]
    assert changes(shop, ".", author="cat") == [("cat", "notes.txt", "tax.py::unused")]


def test_a_root_inside_a_repository(repo):
    repo.write({"app/tax.py": RATE, "CODEOWNERS": "/app/ @app\n"}).commit(author="ann")
    repo.edit("app/tax.py", "22", "23")
    with Bridge(repo.root / "app", daemon=False) as repo.bridge:
        assert changes(repo, "rate") == [("uncommitted", "tax.py::rate"), ("ann", "tax.py::rate")]
        assert repo.result("owners", "rate").owners == ("@app",)
        assert [row.id for row in repo.result("impact", diff=True).changed] == ["tax.py::rate"]
        repo.git("-C", "app", "apply", stdin=repo.result("rename", "rate", "vat").patch)
    assert (repo.root / "app/tax.py").read_text().startswith("def vat(")


def test_several_roots(shop, tmp_path):
    shop.git("clone", "-q", ".", tmp_path / "copy")
    shop.edit("tax.py", "22", "23")
    with Bridge([shop.root, tmp_path / "copy"], daemon=False) as shop.bridge:
        assert changes(shop, "rate in copy", depth=0) == [("ann", "copy/tax.py::rate")]
        assert changes(shop, ".", since="7d") == [("uncommitted", "my repo/tax.py::rate")]
        assert [row.id for row in shop.result("impact", diff=True).changed] == ["my repo/tax.py::rate"]
        assert [author.author for author in shop.result("owners", "copy").authors] == ["ann", "bob"]


@pytest.mark.parametrize(
    ("script", "fix"),
    [
        ("export GIT_TEST_ASSUME_DIFFERENT_OWNER=1", "git config --global --add safe.directory"),
        ('[ "$4" = version ] && echo git version 2.20.1 && exit', "install git 2.25 or later"),
    ],
    ids=["another user's", "too old"],
)
def test_a_repository_that_git_will_not_read_is_a_gap(shop, tmp_path, monkeypatch, script, fix):
    git = tmp_path / "tools" / "git"
    git.parent.mkdir()
    git.write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent), prepend=":")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", "/dev/null")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    with Bridge(shop.root, daemon=False) as bridge:
        answers = [
            *(bridge.owners("rate"), bridge.changes("rate", depth=0), bridge.changes(".", since="HEAD")),
            *(bridge.impact(diff=True), bridge.tests(diff=True), bridge.check(), bridge.diagnostics()),
            *(bridge.callers("rate", rank="recent"), bridge.callers("rate", since="HEAD")),
        ]
        for answer in answers:
            assert [(gap.reason, fix in gap.fix) for gap in answer.gaps] == [("git_failed", True)]
        found = bridge.find("rate")
        assert (found.complete, ["tracked" in note for note in found.notes]) == (True, [True] * ("safe" in fix))


def test_a_partial_clone_is_a_gap_and_nothing_is_fetched(shop, tmp_path):
    shop.edit("tax.py", "22", "23")
    shop.commit()
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "-q", "--filter=blob:none", shop.root.as_uri(), tmp_path / "partial")
    packs = set((tmp_path / "partial/.git/objects/pack").iterdir())
    with Bridge(tmp_path / "partial", daemon=False) as bridge:
        for answer in (bridge.changes("rate", depth=0), bridge.owners("rate"), bridge.impact(diff="HEAD~1")):
            assert [gap.reason for gap in answer.gaps] == ["git_failed"]
    assert set((tmp_path / "partial/.git/objects/pack").iterdir()) == packs
