import ast
import os
import shutil
import time
from importlib import metadata
from pathlib import Path

import pytest

import bridge
from bridge import Bridge
from bridge.index.store import versions

PACKAGE = Path(bridge.__file__).parent
# These only drive the work, and import much that decides nothing.
DRIVERS = {
    "languages",
    "index.indexer",
    "features.common.search.upkeep",
    "features.common.search.embeddings",
    "index.modules",
}
DECIDE_NOTHING = {"base.system", "base.workers", "base.errors", "index.tracing"}


def current():
    versions.index_version.cache_clear()
    versions.search_version.cache_clear()
    return versions.index_version(), versions.search_version()


@pytest.fixture(autouse=True)
def forget():
    yield
    versions.index_version.cache_clear()
    versions.search_version.cache_clear()


def place_of(module, package=PACKAGE):
    path = package.joinpath(*module.split("."))
    return path if path.is_dir() else path.with_suffix(".py")


def imports_of(module):
    place = place_of(module)
    for file in place.rglob("*.py") if place.is_dir() else [place]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "bridge":
                for name in (f"{node.module}.{one.name}".removeprefix("bridge.") for one in node.names):
                    yield name if place_of(name).exists() else name.rpartition(".")[0]


def install(monkeypatch, folder, release):
    (folder / "site" / f"{release}.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(folder / "site")
    return current()


def search(root):
    with Bridge(root, daemon=False) as own:
        assert own.search("work").results[0].total == 1
    return set((root.parent / "cache" / "indexes").glob("*.sqlite"))


def age(folder, days):
    for path in folder.iterdir():
        os.utime(path, (time.time() - days * 24 * 3600,) * 2)


def test_what_covered_code_imports_is_covered():
    # The index's parser also builds documents, which it does not store.
    unstored = {module for module in versions.SEARCH_CODE if module.endswith(".document")}
    for own, others in ((versions.INDEX_CODE, unstored), (versions.SEARCH_CODE, versions.INDEX_CODE)):
        known = tuple(f"{module}." for module in (*own, *others, *DECIDE_NOTHING))
        imported = {name for module in set(own) - DRIVERS for name in imports_of(module)}
        assert {name for name in imported if not f"{name}.".startswith(known)} == set()


def test_a_change_to_covered_code_changes_the_version(tmp_path, monkeypatch):
    before = current()
    copy = shutil.copytree(PACKAGE, tmp_path / "bridge", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(versions, "_PACKAGE", str(copy))
    assert current() == before
    tables = [next((copy / "languages" / name).glob("*.scm")) for name in ("python", "frameworks")]
    expected = dict.fromkeys([*tables, place_of("index.store.index", copy)], (True, True))
    expected |= {place_of("index.store.search", copy): (False, True), place_of("base.verbs", copy): (False, False)}
    for file, changes in expected.items():
        file.write_bytes(file.read_bytes() + b"\n")
        after = current()
        assert (after[0] != before[0], after[1] != before[1]) == changes, file
        before = after


@pytest.mark.parametrize(
    ("release", "changes"),
    [
        ("tree_sitter-9.0", (True, True)),
        ("tree_sitter_go-9.0", (True, True)),
        ("PyStemmer-9.0", (False, True)),
        ("rich-9.0", (False, False)),
    ],
)
def test_a_grammar_or_stemmer_changes_the_version(tmp_path, monkeypatch, release, changes):
    before, after = current(), install(monkeypatch, tmp_path, release)
    assert (after[0] != before[0], after[1] != before[1]) == changes


def test_installed_releases_are_found():
    assert f"tree_sitter_go-{metadata.version('tree-sitter-go')}.dist-info" in versions._installed("tree_sitter")
    assert versions._installed("pystemmer")


def test_versions_keep_a_file_each_until_one_is_long_unused(repo, tmp_path, monkeypatch):
    repo.write({"a.py": "def work(): ..."})
    folder = tmp_path / "cache" / "indexes"
    old = search(repo.root)
    install(monkeypatch, tmp_path, "tree_sitter_go-9.0")
    age(folder, 29)
    new = search(repo.root) - old
    assert (len(old), len(new)) == (2, 2)
    assert all(path.exists() for path in old)

    for name in (f"shop-0123456789ab-{16 * '0'}.sqlite-wal", "notes.sqlite"):
        (folder / name).touch()
    age(folder, 31)
    versions.remove_unused(str(folder.parent))
    assert {path.name.partition(".sqlite")[0] for path in folder.iterdir()} == {"notes", *(path.stem for path in new)}


def test_a_file_that_is_only_read_counts_as_used(repo, tmp_path, monkeypatch):
    repo.write({"a.py": "def work(): ..."})
    files = search(repo.root)
    age(tmp_path / "cache" / "indexes", 31)
    search(repo.root)
    install(monkeypatch, tmp_path, "tree_sitter_go-9.0")
    assert search(repo.root) > files
