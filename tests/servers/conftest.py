"""A folder of files, and a supervisor to ask about it without the engine."""

import os
import re
import sys
import textwrap
from itertools import count
from pathlib import Path

import anyio
import pytest
from anyio.from_thread import start_blocking_portal

from bridge.base import config
from bridge.base.records import Gap
from bridge.base.roots import Roots
from bridge.base.source import Place, Source
from bridge.servers import disk
from bridge.servers.supervisor import Supervisor
from bridge.syntax.extract import extract

UNLISTED = {".venv", "node_modules", "build"}
EXPECTATION = re.compile(r"=> (\S+)$")


class FolderTree:
    def __init__(self, roots, configuration, generation):
        self.roots, self.generation, self.language_of = roots, generation, configuration.language_of
        files = [file for folder in roots.folders for file in Path(folder).rglob("*") if file.is_file()]
        paths = (roots.relative(str(file)) for file in files)
        self.paths = sorted(path for path in paths if UNLISTED.isdisjoint(path.split("/")))
        self.stamps = disk.stamps(roots, self.paths)
        self._data = {path: Path(roots.absolute(path)).read_bytes() for path in self.paths}

    def source(self, path):
        text = config.with_plain_line_ends(self._data[path].decode(config.encoding_of(self._data[path])))
        return Source(path, text.encode())

    def unlisted_files(self):
        return []

    def first_declaration(self, path):
        source = self.source(path)
        declarations = extract(self.language_of(path), path, source.data).declarations
        return next((source.place(each.parts[0].offset) for each in declarations if each.kind != "namespace"), None)


class Desk:
    def __init__(self, folder, portal, supervisor):
        self.outside = folder
        self.root = folder / "my répo"
        self.root.mkdir()
        self.roots = Roots((str(self.root),))
        self.portal, self.supervisor = portal, supervisor
        self.search_path = os.environ["PATH"]
        self.evidence = folder / "was-run"
        """What a repository's code creates when it is run."""
        self.configure("")
        self._generations = count(1)
        self._tree = self._analyzer = None

    def configure(self, toml, *, trusted=False):
        path = self.outside / "servers.toml"
        path.write_text(f"trusted = {[str(self.root)] * trusted}\n" + textwrap.dedent(toml), encoding="utf-8")
        self.config = config.load(str(path))

    def use(self, server, *languages):
        self.configure("".join(f'[languages.{language}]\nserver = "{server}"\n' for language in languages))

    def script(self, fault, settings=""):
        """Has Python served by the scripted server, which misbehaves in this way."""
        command = [sys.executable, str(Path(__file__).with_name("scripted_server.py")), fault, str(self.outside)]
        self.configure(f'[languages.python]\nserver = "scripted"\n[servers.scripted]\ncommand = {command}\n{settings}')

    def journal(self):
        """What the scripted servers have seen so far."""
        return (self.outside / "journal").read_text().split()

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())

    def plant(self, path):
        """A program that only leaves evidence of having been run."""
        self.write({path: f"#!/bin/sh\ntouch '{self.evidence}'\nexit 1\n"})
        (self.root / path).chmod(0o755)

    def tree(self):
        tree = FolderTree(self.roots, self.config, next(self._generations))
        if self._tree is None or tree.stamps != self._tree.stamps:
            self._tree = tree
        return self._tree

    async def analyzer(self, language, tree, seconds=120):
        deadline = anyio.current_time() + seconds
        return self.supervisor.analyzer(tree, language, self.config, self.search_path, deadline)

    def locate(self, places, question="definition", *, tree=None, seconds=120):
        language = self.config.language_of(places[0].path)
        self._analyzer = self.portal.call(self.analyzer, language, tree or self.tree(), seconds)
        return self.portal.call(self._analyzer.locate, question, places)

    def diagnostics(self, path):
        self._analyzer = self.portal.call(self.analyzer, self.config.language_of(path), self.tree())
        return self.portal.call(self._analyzer.diagnostics, [path])[path]

    def notes(self):
        return self._analyzer.notes(lambda path, limit: True)

    def statuses(self):
        return self.portal.call(self.supervisor.statuses, self.roots)

    def check(self, name, files):
        """On each line that ends in `=> path:line`, the last use of the name binds there. The mark may also be
        `nothing`, `outside` or the reason of a gap. Asking leaves the folder as it was."""
        self.write(files)
        tree, before = self.tree(), self._contents()
        expected = {
            Place(path, number, line.rindex(name, 0, mark.start()) + 1): mark[1]
            for path in filter(tree.language_of, tree.paths)
            for number, line in enumerate(tree.source(path).text().split("\n"), 1)
            if (mark := EXPECTATION.search(line))
        }
        replies = self.locate(list(expected))
        assert {place: _shown(reply) for place, reply in replies.items()} == expected, replies
        for target in (each for reply in replies.values() if isinstance(reply, tuple) for each in reply):
            if target.path in tree.stamps:
                assert tree.source(target.path).line(target.line)[target.column - 1 :].startswith(name)
        assert self._contents() == before

    def _contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.root.rglob("*")}


def _shown(reply):
    if isinstance(reply, Gap):
        return reply.reason
    targets = {"outside" if os.path.isabs(each.path) else f"{each.path}:{each.line}" for each in reply}
    return ",".join(sorted(targets)) or "nothing"


@pytest.fixture
def desk(tmp_path):
    supervisor = Supervisor(str(tmp_path / "cache"))
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(supervisor):
        yield Desk(tmp_path.resolve(), portal, supervisor)
