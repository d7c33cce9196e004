"""The watcher, in the way of Linux and in that of macOS and Windows."""

import os

import anyio
import pytest
import watchfiles

from bridge.base import config
from bridge.base.roots import Roots
from bridge.base.verbs import Callers, Request, Status
from bridge.index.cache import DocumentCache
from bridge.index.project import Project
from bridge.service import filling, watcher
from bridge.service.engine import Engine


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
                # There is no snapshot while the next one is being made.
                while not ((snapshot := project.indexer.snapshot) and "a/b/two.py" in snapshot.entries):
                    repo.write({"a/b/two.py": "def two(): ...\n"})
                    await anyio.sleep(0.5)
            assert watcher._concerns_the_tree(project, {str(repo.root / "out/deep/made.py")}) != recursive
            project.close()

    anyio.run(edit_until_indexed)
    assert watches == [(expected, recursive)]


def test_the_graph_is_filled_when_idle_and_a_question_comes_first(repo, tmp_path, monkeypatch):
    repo.write({f"m{n}.py": f"def f{n}(): ...\nf{n}()\n" for n in range(5)} | {"web.ts": "export const a = 1;\n"})
    monkeypatch.setattr(filling, "_QUIET_SECONDS", 0.2)
    fill_file, is_stuck, cancelled = filling.fill_file, True, []

    async def slowly(*arguments):
        try:
            await anyio.sleep_forever() if is_stuck else await fill_file(*arguments)
        finally:
            cancelled.append(is_stuck)

    monkeypatch.setattr(filling, "fill_file", slowly)

    async def ask_and_wait():
        nonlocal is_stuck
        async with Engine(str(tmp_path / "cache"), shared=True) as engine:

            async def ask(verb):
                where = {"config_path": str(tmp_path / "servers.toml"), "search_path": os.environ["PATH"]}
                return await engine.answer(Request(verb=verb, roots=(str(repo.root),), **where))

            with anyio.fail_after(60):
                while not cancelled:
                    assert (await ask(Callers("f0"))).results[0].total == 1
                    await anyio.sleep(0.5)
                is_stuck = False
                while (status := await ask(Status())).graph_files < 5:
                    await anyio.sleep(0.5)
            return status

    status = anyio.run(ask_and_wait)
    assert cancelled[0]
    assert (status.graph_files, [server.name for server in status.servers]) == (5, ["ty"])
