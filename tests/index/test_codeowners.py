import pytest

from bridge.base.roots import Roots
from bridge.index.git.codeowners import CodeOwners, Rules
from bridge.index.git.history import History


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/.hidden", True, True),
        ("*.js", "a/b.js", True, True),
        ("*.js", "a/b.JS", False, False),
        ("docs/*", "docs/a.md", True, True),
        ("docs/*", "docs/deep/a.md", False, False),
        ("docs/*", "app/docs/a.md", False, True),
        ("apps/", "x/apps/y/a.py", True, True),
        ("apps/", "x/apps", False, False),
        ("/apps/", "x/apps/a.py", False, False),
        ("/apps/core", "apps/core/a.py", True, False),
        ("**/logs", "a/logs/b/c.txt", True, False),
        ("/docs/**", "docs/deep/a.md", True, False),
        ("/docs/**/index.md", "docs/index.md", True, True),
        ("/docs/*/index.md", "docs/a/b/index.md", False, False),
        ("internal/README.md", "docs/internal/README.md", False, True),
        (r"my\ files/", "my files/a.py", True, True),
        (r"/app/\[id\]/", "app/[id]/page.tsx", True, True),
        (r"\#notes.rb", "#notes.rb", False, True),
        ("/v[12].py", "v1.py", False, True),
        ("a?.py", "ab.py", True, True),
        ("*a" * 30 + "b", "a" * 100, False, False),
    ],
)
def test_patterns(pattern, path, on_github, on_gitlab):
    matched = [bool(Rules(f"{pattern} @one", gitlab=gitlab).owners(path)) for gitlab in (False, True)]
    assert matched == [on_github, on_gitlab]


def test_on_github_the_last_line_wins_and_a_bad_one_is_skipped():
    rules = Rules("* @all\n*.py @a a@b.org # not @c\n/free/\n*.py team\n!a.py @x\n", gitlab=False)
    assert [rules.owners(path) for path in ("a.md", "a.py", "free/a.py")] == [("@all",), ("@a", "a@b.org"), ()]
    assert [problem[:10] for problem in rules.problems] == ["4: skipped", "5: skipped"]


def test_on_gitlab_sections_add_up():
    lines = [
        "* @all", "!*.lock", "a.lock @late",
        "[Docs][2] @writers", "*.md", "api.md @api/team oops",
        "^[Code]", "*.py @@developer # and @second",
        "[Broken", "*.c @c",
        "[DOCS]", "old.md @archive",
    ]  # fmt: skip
    rules = Rules("\n".join(lines), gitlab=True)
    assert {path: rules.owners(path) for path in ("a.lock", "a.md", "api.md", "old.md", "a.py", "a.c")} == {
        "a.lock": (),
        "a.md": ("@all", "@writers"),
        "api.md": ("@all", "@api/team"),
        "old.md": ("@all", "@archive"),
        "a.py": ("@all", "@@developer", "@second"),
        "a.c": ("@all", "@c"),
    }
    assert [problem.partition(":")[0] for problem in rules.problems] == ["6", "9"]


@pytest.mark.parametrize(
    ("remote", "owner"), [("git@github.com:gitlab/x.git", "@hub"), ("https://gitlab.example.com/github/x", "@top")]
)
def test_the_host_decides_which_file_counts(repo, remote, owner):
    repo.write({".github/CODEOWNERS": "/app/ @hub\n", "CODEOWNERS": "/app/ @top\n", "app/a.py": ""})
    repo.git("remote", "add", "origin", remote)
    assert CodeOwners(History(Roots((str(repo.root / "app"),)))).of("a.py") == (owner,)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_files_as_people_save_them(tmp_path, encoding):
    (tmp_path / "CODEOWNERS").write_bytes("*\t@all\r\n\r\n  /café/  @chef  \r\nbad line".encode(encoding))
    owners = CodeOwners(History(Roots((str(tmp_path),))))
    assert (owners.of("a.py"), owners.of("café/a.py")) == (("@all",), ("@chef",))
    assert list(owners.notes) == ["CODEOWNERS:4: skipped, 'line' is not @user, @org/team or an email address"]
