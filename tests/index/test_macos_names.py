"""What macOS does to paths: it ignores case, it may keep accents decomposed, and its /tmp is a link."""

import os
import subprocess
import unicodedata

import pytest

from bridge import Bridge
from bridge.base.spelling import as_listed, folded
from bridge.servers.programs import lies_in

COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))
FILES = {
    "order/tax.py": "def rate():\n    return 1\n\nclass Order: ...\n",
    "order/sale.py": "from order.tax import rate\ndef sell():\n    rate()\n",
    "report.py": "from order.tax import rate\ndef show():\n    rate()\n",
}


@pytest.fixture
def lenient_disk(repo, monkeypatch):
    """In this process, the repository and its files are found however they are spelled, as on macOS."""
    listdir, lstat = os.listdir, os.lstat

    def stored(path):
        if not isinstance(path, str) or not folded(path).startswith(folded(str(repo.root))):
            return path
        folder, name = os.path.split(path)
        folder = stored(folder)
        try:
            lstat(os.path.join(folder, name))
        except FileNotFoundError:
            name = next((each for each in listdir(folder) if folded(each) == folded(name)), name)
        return os.path.join(folder, name)

    for name in ("stat", "lstat", "listdir"):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda path, *, real=real, **options: real(stored(path), **options))


def callers(bridge, selector, **options):
    answer = bridge.callers(selector, **options)
    assert (answer.complete, answer.results[0].status) == (True, "ok"), answer.gaps
    return [(row.path, row.confidence) for row in answer.results[0].callers]


def test_a_root_and_paths_in_another_case(repo, tmp_path, lenient_disk):
    repo.write(FILES).commit(author="ann")
    with Bridge(tmp_path / "MY Repo", daemon=False) as bridge:
        assert bridge.find("rate").root == str(repo.root)
        assert callers(bridge, "Order/Tax.py::rate", exclude="ORDER") == [("report.py", "resolved")]
        within = str(tmp_path / "My Repo/Order")
        assert callers(bridge, "rate in ORDER", within=within) == [("order/sale.py", "resolved")]
        assert bridge.show("Order").results[0].symbol.id == "order/tax.py::Order"
        assert [row.author for row in bridge.owners("Report.py").results[0].authors] == ["ann"]


def test_case_counts_on_a_disk_that_tells_it_apart(repo):
    repo.write({"a.py": "def low(): ...\n", "A.py": "def high(): ...\n", "b.py": "def other(): ...\n"})
    assert [as_listed(str(repo.root), name) for name in ("a.py", "A.py", "B.py")] == ["a.py", "A.py", "B.py"]


def test_a_program_in_the_root_is_known_in_any_case(repo, tmp_path, lenient_disk):
    repo.write({"bin/gopls": ""})
    assert lies_in(str(tmp_path / "MY REPO/bin/gopls"), [str(repo.root)])


def test_a_decomposed_name_can_be_typed_composed(repo):
    repo.write({**FILES, f"{DECOMPOSED}/menu.py": FILES["report.py"]})
    assert callers(repo.bridge, "rate", within=COMPOSED) == [(f"{DECOMPOSED}/menu.py", "resolved")]
    assert len(callers(repo.bridge, "rate", exclude=f"{COMPOSED}/*.py")) == 2
    assert repo.result("show", f"{COMPOSED}/menu.py::show").symbol.path == f"{DECOMPOSED}/menu.py"


def test_a_change_is_seen_although_git_prints_its_name_composed(repo, monkeypatch):
    """Git does so on macOS alone, where `core.precomposeUnicode` is on in every new repository."""
    repo.write({f"{DECOMPOSED}.py": "def brew():\n    return 1\n", "made/.gitignore": "*.py\n"})
    repo.write({f"made/{DECOMPOSED}.py": "def grind(): ...\n"}).git("add", "-f", "made")
    repo.commit()
    repo.edit(f"{DECOMPOSED}.py", "1", "2")
    repo.git("add", "-A")
    communicate = subprocess.Popen.communicate

    def composing(process, *arguments, **options):
        output, errors = communicate(process, *arguments, **options)
        if {"diff", "ls-files"} & set(process.args):
            output = output.replace(DECOMPOSED.encode(), COMPOSED.encode())
        return output, errors

    monkeypatch.setattr(subprocess.Popen, "communicate", composing)
    changed = repo.result("impact", diff="staged").changed
    assert [(row.id, row.change) for row in changed] == [(f"{DECOMPOSED}.py::brew", "modified")]
    assert [row.path for row in repo.result("find", "grind").symbols] == [f"made/{DECOMPOSED}.py"]


def test_the_root_and_the_cache_behind_a_link(repo, tmp_path, monkeypatch):
    go = {"go.mod": "module a.b/c\n\ngo 1.22\n", "a.go": "package c\nfunc Work() {}\nfunc B() { Work() }\n"}
    repo.write(FILES | go).commit(author="ann")
    (link := tmp_path / "tmp").symlink_to(tmp_path)
    root = link / repo.root.name
    monkeypatch.setenv("CODEBRIDGE_CACHE", str(link / "linked cache"))
    repo.edit("order/tax.py", "1", "2")
    with Bridge(root, daemon=False) as bridge:
        assert callers(bridge, f"{root}/order/tax.py:1", within=f"{root}/order") == [("order/sale.py", "resolved")]
        assert callers(bridge, f"{root}/a.go::Work") == [("a.go", "resolved")]
        assert [row.author for row in bridge.owners(f"{root}/report.py").results[0].authors] == ["ann"]
        assert [row.id for row in bridge.impact(diff=True).results[0].changed] == ["order/tax.py::rate"]
        repo.git("apply", "--check", stdin=bridge.rename("rate", "share").results[0].patch)
