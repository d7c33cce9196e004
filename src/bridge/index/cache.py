"""What is kept in memory from one snapshot to the next, by the content of a file."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from bridge.index.document import Document

T = TypeVar("T")
_CACHED_BYTES = 12_000_000
_CACHED_READINGS = 25_000


class DocumentCache:
    """The documents used last, across all roots. With its facts, one takes about four times its text."""

    def __init__(self) -> None:
        self._documents: OrderedDict[Hashable, Document] = OrderedDict()
        self._alive = WeakValueDictionary[Hashable, Document]()
        self._bytes = 0
        self._readings: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, load: Callable[[], Document]) -> Document:
        with self._lock:
            if document := self._documents.get(key):
                self._documents.move_to_end(key)
                return document
            document = self._documents[key] = self._alive[key] = self._alive.get(key) or load()
            self._bytes += document.size + 1000
            while self._bytes > _CACHED_BYTES and len(self._documents) > 1:
                oldest = self._documents.popitem(last=False)[1]
                oldest.forget()
                self._bytes -= oldest.size + 1000
            return document

    def reading(self, key: Hashable, read: Callable[[], T]) -> T:
        """What a slow reading of one file gave. It is small, so it outlasts the document. The key has the digest."""
        if key not in self._readings:
            if len(self._readings) > _CACHED_READINGS:
                self._readings.clear()
            self._readings[key] = read()
        return self._readings[key]

    def has_reading(self, key: Hashable) -> bool:
        return key in self._readings
