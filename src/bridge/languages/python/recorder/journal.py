"""One process's file of what ran: a line of JSON for each `JournalEntry` of `index/recordings/journals.py`."""

from __future__ import annotations

import _thread
import json
import os
import time
from collections.abc import Iterable

Spot = tuple[str, int, str]
"""A path, with the first line and the name of some code. The line is 0 for a file that is read as data."""
Position = tuple[int, int, int, int]
"""The line and the byte in it at which a call starts, and those at which it ends. All are 0 where a library made it."""
SeenCall = tuple[Spot, Spot, Position]
"""Caller and callee."""
NOWHERE: Position = (0, 0, 0, 0)

_FLAGS = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


class Journal:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._open, self._write, self._close, self._pid = os.open, os.write, os.close, os.getpid
        self._random, self._encode, self.now = os.urandom, json.JSONEncoder().encode, time.time
        self.begin()

    def begin(self) -> None:
        """Also in the child of a fork. No file is made until there is something to say."""
        self._path = f"{self._folder}/{self._pid()}-{self._random(4).hex()}.journal"
        self._head: dict[str, object] = {"recorder": "python", "started": self.now()}
        self._numbers: dict[Spot, int] = {}
        self._lock = _thread.RLock()
        self.is_damaged = False

    def end(self) -> None:
        if not self._head:
            self.write(ended=self.now())

    def write(
        self,
        *,
        ran: Iterable[Spot] = (),
        near: Iterable[Spot] = (),
        cached: Iterable[Spot] = (),
        calls: Iterable[SeenCall] = (),
        **entry: object,
    ) -> None:
        with self._lock:
            new: list[tuple[str, int, int, str]] = []

            def number(spot: Spot) -> int:
                if spot not in self._numbers:
                    self._numbers[spot] = len(self._numbers)
                    new.append((spot[0], spot[1], 0, spot[2]))
                return self._numbers[spot]

            lists = {"ran": ran, "near": near, "cached": cached}
            entry |= {name: list(map(number, spots)) for name, spots in lists.items()}
            entry["calls"] = [(number(caller), number(callee), position) for caller, callee, position in calls]
            self._append(self._encode({**self._head, **entry, "places": new}).encode() + b"\n")
            self._head = {}

    def _append(self, line: bytes) -> None:
        """The file is not kept open, since tests count and close descriptors."""
        if self.is_damaged:
            return
        # Later lines go by the numbers in this one, so none may follow one that was lost.
        self.is_damaged = True
        try:
            descriptor = self._open(self._path, _FLAGS, 0o600)
            try:
                self.is_damaged = self._write(descriptor, line) != len(line)
            finally:
                self._close(descriptor)
        except OSError:
            pass
