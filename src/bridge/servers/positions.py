"""The one mapper between our places and a server's URIs and positions."""

import os
from collections.abc import Callable, Mapping
from copy import copy
from pathlib import Path
from urllib.parse import unquote

from pygls.uris import to_fs_path

from bridge.base.analysis import Tree
from bridge.base.source import Place, Source
from bridge.base.spelling import real_path
from bridge.servers import wire

ENCODINGS = {"utf-32": None, "utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2)}
"""The codec and the bytes in a unit for each way to count columns, in the order that we prefer them."""
IN_A_LIBRARY = Place(os.path.abspath(os.sep + "$library$"), 1, 1)
"""For a declaration that a server knows to be outside the tree, and for which it has no file."""


def uri_of(absolute: str) -> str:
    return Path(absolute).as_uri()


def file_of(uri: str) -> str:
    """A URI that names no file, such as that of a class in a jar, still gets a path outside every root."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return os.path.realpath(path) if path else os.path.abspath(os.sep + unquote(uri).partition("?")[0])


class Mapper:
    """It remembers what it has read, so it serves one tree."""

    def __init__(
        self,
        tree: Tree,
        encoding: str,
        on_foreign: Callable[[str], None],
        guests: Mapping[str, str],
        stand_ins: Mapping[str, Mapping[int, Place]],
    ) -> None:
        self._stand_ins = stand_ins
        self._on_foreign = on_foreign
        """Told of each file outside the tree that a reply names."""
        self._tree = tree
        self._codec = ENCODINGS.get(encoding, ENCODINGS["utf-16"])
        self._guests = guests
        self._hosts = {told: path for path, told in guests.items()}
        self._uris: dict[str, str] = {}
        self._paths: dict[str, str] = {}
        self._wide_sources: dict[str, Source | None] = {}

    def over(self, texts: Mapping[str, Source]) -> "Mapper":
        """For the same tree, with these texts in place of its files."""
        mapper = copy(self)
        mapper._wide_sources = {path: None if text.is_ascii else text for path, text in texts.items()}
        return mapper

    def uri(self, path: str) -> str:
        if path not in self._uris:
            self._uris[path] = uri_of(self._tree.roots.absolute(self._guests.get(path, path)))
        return self._uris[path]

    def path(self, uri: str) -> str:
        if uri not in self._paths:
            file = file_of(uri)
            path = self._tree.roots.relative(file) or file
            if path not in self._tree.stamps:  # A server may spell it as an import does, where the disk ignores case.
                path = self._tree.roots.relative(real_path(file)) or file
            # A server that reads a notebook from the disk counts other lines than ours.
            self._paths[uri] = file if path in self._guests else self._hosts.get(path, path)
            if self._paths[uri] not in self._tree.stamps and file not in self._stand_ins:
                self._on_foreign(file)
        return self._paths[uri]

    def params(self, place: Place) -> dict[str, object]:
        character = place.column - 1
        if self._codec and (source := self._wide_source(place.path)):
            codec, width = self._codec
            character = len(source.line(place.line)[:character].encode(codec)) // width
        position = {"line": place.line - 1, "character": character}
        return {"textDocument": {"uri": self.uri(place.path)}, "position": position}

    def is_stand_in(self, uri: str) -> bool:
        return bool(self._stand_ins) and file_of(uri) in self._stand_ins

    def place(self, uri: str, position: wire.Position) -> Place:
        if self.is_stand_in(uri) and (origin := self._stand_ins[file_of(uri)].get(position.line)):
            return origin
        path, line, column = self.path(uri), max(position.line, 0) + 1, max(position.character, 0)
        if self._codec and (source := self._wide_source(path)):
            codec, width = self._codec
            column = len(source.line(line).encode(codec)[: column * width].decode(codec, errors="ignore"))
        return Place(path, line, column + 1)

    def _wide_source(self, path: str) -> Source | None:
        """The text of a file in which columns depend on the encoding. Few files are such."""
        if path not in self._wide_sources:
            source = self._tree.source(path) if path in self._tree.stamps else _read(self._tree.roots.absolute(path))
            self._wide_sources[path] = source if source and not source.is_ascii else None
        return self._wide_sources[path]


def _read(file: str) -> Source | None:
    try:
        return Source(file, Path(file).read_bytes()) if os.path.isfile(file) else None
    except OSError:
        return None
