"""The watcher, in the way of Linux and in that of macOS and Windows."""

import anyio
import pytest
import watchfiles

from bridge.base import config
from bridge.base.roots import Roots
from bridge.index.cache import DocumentCache
from bridge.index.project import Project
from bridge.service import watcher


@pytest.mark.parametrize(("recursive", "expected"), [(True, [""]), (False, ["", "/a", "/a/b"])])
def test_an_edit_is_indexed_unasked(repo, tmp_path, monkeypatch, recursive, expected):
    repo.write({"a/b/one.py": "", ".gitignore": "out\n", "out/deep/made.py": ""})
    watches, awatch = [], watchfiles.awatch

    def recorded(*folders, **options):
        watches.append(([folder.removeprefix(str(repo.root)) for folder in folders], options["recursive"]))
        return awatch(*folders, **options)

    monkeypatch.setattr(watchfiles, "awatch", recorded)
    monkeypatch.setattr(watcher, "_RECURSIVE", recursive)
    monkeypatch.setattr(watcher, "_START_AFTER_SECONDS", 0)

    async def edit_until_indexed():
        async with anyio.create_task_group() as tasks:
            project = Project(Roots((str(repo.root),)), str(tmp_path / "cache"), DocumentCache(), tasks)
            await project.snapshot(config.load(str(tmp_path / "servers.toml")))
            tasks.start_soon(watcher.keep_warm, project)
            with anyio.fail_after(60):
                while "a/b/two.py" not in project.indexer.snapshot.entries:
                    repo.write({"a/b/two.py": "def two(): ...\n"})
                    await anyio.sleep(0.5)
            assert watcher._concerns_the_tree(project, {str(repo.root / "out/deep/made.py")}) != recursive
            project.close()

    anyio.run(edit_until_indexed)
    assert watches == [(expected, recursive)]
