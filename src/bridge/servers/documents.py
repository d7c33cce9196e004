"""Keeps a server's view of the files equal to the tree."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from contextlib import AbstractContextManager, contextmanager
from itertools import count

from lsprotocol import types

from bridge.base.analysis import Tree
from bridge.base.source import Source
from bridge.servers.connection import Connection
from bridge.servers.launch import Launch
from bridge.servers.positions import uri_of

Changes = dict[str, types.FileChangeType]

Guests = dict[str, str]
"""By path, the path that the server is told."""


def changes_between(before: Mapping[str, Hashable], after: Mapping[str, Hashable]) -> Changes:
    changes = dict.fromkeys(before.keys() - after.keys(), types.FileChangeType.Deleted)
    for path, stamp in after.items():
        if path not in before:
            changes[path] = types.FileChangeType.Created
        elif before[path] != stamp:
            changes[path] = types.FileChangeType.Changed
    return changes


def _changed_folders(changes: Changes, before: Tree, after: Tree) -> Changes:
    """Those that came or went with their files. A server that looked for a package remembers that there was none."""
    found: Changes = {}
    for path, change in changes.items():
        without = {types.FileChangeType.Created: before, types.FileChangeType.Deleted: after}.get(change)
        while without and (path := path.rpartition("/")[0]) and path not in found and not _has_folder(without, path):
            found[path] = change
    return found


def _has_folder(tree: Tree, folder: str) -> bool:
    place = bisect_left(tree.paths, f"{folder}/")
    return place < len(tree.paths) and tree.paths[place].startswith(f"{folder}/")


class Documents:
    """The open files. Beyond those that are kept or in use, the least recently used are closed."""

    def __init__(self, connection: Connection, launch: Launch, tree: Tree, add_folders: Callable[[], None]) -> None:
        self._connection = connection
        self._launch = launch
        self._tree = tree
        self._add_folders = add_folders
        self._versions = count(1)
        self._open: dict[str, int] = {}
        self._kept: set[str] = set()
        self._in_use: Counter[str] = Counter()
        self._read: set[str] = set()
        self._overlay: Mapping[str, Source] = {}
        self.guests: Mapping[str, str] = {}
        self.strays: set[str] = set()
        """Files that even a server which reads the disk must have opened: oddly saved, or outside its project."""

    def update(self, tree: Tree, changes: Changes, kept: set[str]) -> None:
        before, self._tree, self._kept = self._tree, tree, kept
        if self._launch.server.on_change == "reload":
            self._forget(changes)
        elif changes:
            for path in changes.keys() & self._open.keys():
                self._change(path)
            self._announce(_changed_folders(changes, before, tree) | changes)
        for path in sorted(kept - self._open.keys()):
            self._use(path)

    def _announce(self, changes: Changes) -> None:
        events = [types.FileEvent(self._uri(path), change) for path, change in sorted(changes.items())]
        self._connection.notify(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, types.DidChangeWatchedFilesParams(events))

    def _forget(self, changes: Changes) -> None:
        """Such a server keeps what it has worked out about a file until that file is gone."""
        if any(map(self._launch.concerns, changes)):
            for path in list(self._open):
                self.close(path)
            self._announce(dict.fromkeys(filter(self._launch.serves, self._tree.stamps), types.FileChangeType.Deleted))
            self._add_folders()

    def readable(self, paths: Iterable[str]) -> AbstractContextManager[None]:
        """Opens those files that the server would not answer about otherwise."""
        server, paths = self._launch.server, list(dict.fromkeys(paths))
        if server.frees_after:
            self._read.update(paths)
            if paths and len(self._read) >= server.frees_after:
                self._read.clear()
                self.reopen(paths[0])
        return self.opened(path for path in paths if server.needs_open or path in self.strays)

    @contextmanager
    def opened(self, paths: Iterable[str]) -> Generator[None]:
        used = Counter(dict.fromkeys(paths, 1))
        self._in_use += used
        try:
            for path in used:
                self._use(path)
            self._close_spare()
            yield
        finally:
            self._in_use -= used

    @contextmanager
    def overlaid(self, texts: Mapping[str, Source]) -> Generator[None]:
        """Shows the server these texts in place of the files. Nothing else may be asked meanwhile."""
        self._overlay = texts
        try:
            for path in texts.keys() & self._open.keys():
                self._change(path)
            with self.opened(texts):
                yield
        finally:
            self._overlay = {}
            # Closing is not enough: a server may keep the last text of a file that the disk has not changed.
            for path in texts.keys() & self._open.keys():
                self._change(path)

    def reopen(self, path: str) -> int | None:
        """Makes the server look at a file afresh, and returns its new version."""
        self.close(path)
        self._use(path)
        return self._open.get(path)

    def _use(self, path: str) -> None:
        if path in self._open:
            self._open[path] = self._open.pop(path)
        elif (text := self._text(path)) is not None:
            self._open[path] = version = next(self._versions)
            item = types.TextDocumentItem(
                self._uri(path), self._launch.language_id(self.guests.get(path, path)), version, text
            )
            self._connection.notify(types.TEXT_DOCUMENT_DID_OPEN, types.DidOpenTextDocumentParams(item))
            if self._launch.server.ignores_opened_text and (path in self._kept or path in self._overlay):
                self._change(path)

    def _change(self, path: str) -> None:
        text = self._text(path)
        if text is None:
            self.close(path)
            return
        self._open[path] = version = next(self._versions)
        document = types.VersionedTextDocumentIdentifier(version, self._uri(path))
        params = types.DidChangeTextDocumentParams(document, [types.TextDocumentContentChangeWholeDocument(text)])
        self._connection.notify(types.TEXT_DOCUMENT_DID_CHANGE, params)

    def close(self, path: str) -> None:
        if self._open.pop(path, None):
            params = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(self._uri(path)))
            self._connection.notify(types.TEXT_DOCUMENT_DID_CLOSE, params)

    def _close_spare(self) -> None:
        spare = [path for path in self._open if path not in self._kept and path not in self._in_use]
        for path in spare[: max(0, len(spare) - self._launch.server.open_files)]:
            self.close(path)

    def _text(self, path: str) -> str | None:
        source = self._overlay.get(path) or (self._tree.source(path) if path in self._tree.stamps else None)
        return source.text() if source else None

    def _uri(self, path: str) -> str:
        return uri_of(self._launch.roots.absolute(self.guests.get(path, path)))


def guests_among(paths: Iterable[str], tree: Tree, launch: Launch) -> Guests:
    languages = ((path, tree.language_of(path)) for path in paths if not launch.serves(path))
    # The word in between keeps `deploy` from standing in for a module `deploy.py`.
    return {
        path: f"{path}.guest{launch.languages[language].extensions[0]}"
        for path, language in languages
        if language and language in launch.languages
    }
