"""kotlin-language-server gives no place for a name from a compiled Kotlin library. Only its log tells of one."""

import os
import re
from collections.abc import Generator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types

from bridge.base.nested_values import dig
from bridge.base.source import Place
from bridge.servers.positions import IN_A_LIBRARY
from bridge.servers.session import ServerSession

_ASKED = re.compile(r"\S+\s+Go-to-definition at \.\.\./(.*)")
_COMPILED = re.compile(r"\S+\s+Found declaration descriptor .*\[Deserialized\w+@\w+\]\Z", re.DOTALL)


class LibraryLog:
    """The server answers one request at a time, and logs the place and then what it found there."""

    def __init__(self, session: ServerSession) -> None:
        self._session = session
        self._asked = ""
        self._compiled: set[str] = set()

    @contextmanager
    def listening(self) -> Generator[None]:
        self._session.listeners.append(self._hear)
        try:
            yield
        finally:
            self._session.listeners.remove(self._hear)

    def found_at(self, place: Place) -> tuple[Place, ...]:
        folder, name = os.path.split(self._session.tree.roots.absolute(place.path))
        column = dig(self._session.mapper.params(place), "position", "character") + 1
        return (IN_A_LIBRARY,) if f"{os.path.basename(folder)}/{name} {place.line}:{column}" in self._compiled else ()

    def _hear(self, method: str, params: Any) -> None:
        message = str(dig(params, "message")) if method == types.WINDOW_LOG_MESSAGE else ""
        if asked := _ASKED.match(message):
            self._asked = asked[1]
        elif _COMPILED.match(message):
            self._compiled.add(self._asked)
