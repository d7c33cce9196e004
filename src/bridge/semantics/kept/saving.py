"""Keeps a store's results in a file beside the index, for the next daemon and for other worktrees.

What is read back is trusted no more than any kept result: it is used once all that it read is seen to be the same.
"""

import io
import logging
import os
import pickle
import tempfile
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from types import FunctionType
from typing import Any

from bridge.base.facts import FileFacts
from bridge.base.facts.packing import pack
from bridge.base.facts.parsed import FileEntry
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot
from bridge.index.store import versions
from bridge.index.store.database import MEMORY
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.kept.store import Kept, Store
from bridge.semantics.texts.state import Texts

_AT_ONCE = 5
_FOREIGN = {
    ("builtins", "object"),
    ("builtins", "list"),
    ("builtins", "set"),
    ("collections", "defaultdict"),
    ("re", "_compile"),
}
_log = logging.getLogger(__name__)


def saved_bytes(snapshot: Snapshot) -> int:
    with suppress(OSError):
        return os.path.getsize(_path(snapshot))
    return 0


def save(store: Store, snapshot: Snapshot) -> Iterator[None]:
    """A step at a time. The file is replaced whole at the last, so a kill or a full disk leaves the one before."""
    if not (path := _path(snapshot)):
        return
    results, buffer, packer, packed = store.every(), io.BytesIO(), zlib.compressobj(1), list[bytes]()
    writer, revision = _GraphPickler(buffer, pickle.HIGHEST_PROTOCOL), store.revision
    head = snapshot.roots.folders, store.texts.checksums() if store.texts else {}
    for part in (head, *(results[start : start + _AT_ONCE] for start in range(0, len(results), _AT_ONCE)), []):
        writer.dump(part)
        packed.append(packer.compress(buffer.getvalue()))
        buffer.seek(0)
        buffer.truncate()
        yield
    try:
        _replace(path, [*packed, packer.flush()])
    except OSError as error:
        _log.warning("the graph of %s is not saved: %s", snapshot.roots, error)
    store.saved = revision


def _replace(path: str, parts: list[bytes]) -> None:
    handle, draft = tempfile.mkstemp(".draft", f"{os.path.basename(path)}.", os.path.dirname(path))
    try:
        with open(handle, "wb") as file:
            file.writelines(parts)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)


def restore(store: Store, snapshot: Snapshot) -> Iterator[None]:
    """A step at a time. A file that is missing or damaged costs only the time that it would have saved."""
    try:
        with open(_path(snapshot), "rb") as file:
            reader = _GraphUnpickler(io.BytesIO(zlib.decompress(file.read())), snapshot)
        folders, checksums = reader.load()
        texts = store.texts = Texts(snapshot, store.texts)
        renewed = set[int]()
        while results := reader.load():
            for one in (one for one in results if id(one.texts) not in renewed):
                renewed.add(id(one.texts))
                texts.recognise(snapshot, one.texts, checksums)
            store.take_in(one for one in results if reader.is_whole(one) and _is_at_home(one, folders, snapshot))
            yield
    except FileNotFoundError:
        pass
    except Exception as error:  # noqa: BLE001 - unpickling raises whatever a class does
        _log.warning("the saved graph of %s is not used: %s", snapshot.roots, error)


def _is_at_home(one: Kept, folders: Iterable[str], snapshot: Snapshot) -> bool:
    """Not if it read the dependencies that are installed in another worktree."""
    others = tuple(os.path.join(folder, "") for folder in folders if folder not in snapshot.roots.folders)
    return not any(path.startswith(others) for path in one.disk.outside)


def _path(snapshot: Snapshot) -> str:
    index = snapshot.index.database.path
    return "" if index == MEMORY else versions.graph_path(index)


class _GraphPickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, Occurrence):
            return Occurrence, (obj.document, obj.offset, obj.name, obj.role)
        if isinstance(obj, Document) and obj.digest:
            return _indexed, (obj.path, obj.digest, obj.test)
        if isinstance(obj, Document):
            return _other, (obj.path, obj.data, pack(obj.facts), obj.language, obj.reencoded, obj.test, obj.is_external)
        if isinstance(obj, FunctionType) and hasattr(_named(obj.__module__, obj.__name__), "__wrapped__"):
            return _unwrapped, (obj.__module__, obj.__name__)
        return NotImplemented


class _GraphUnpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, snapshot: Snapshot) -> None:
        super().__init__(file)
        self._snapshot = snapshot
        self._lost: set[Hashable] = set()

    def is_whole(self, one: Kept) -> bool:
        """Whether the index still has the texts that it is about."""
        entries = one.state.entries
        return not any(
            (path, entries[path].digest) in self._lost
            for path in (one.trace.files if self._lost else ())
            if path in entries
        )

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == (__name__, _indexed.__name__):
            return self._document
        if (module, name) in _FOREIGN or (module.startswith("msgspec.") and name.endswith("rebuild")):
            return super().find_class(module, name)
        found = super().find_class(module, name) if module.startswith("bridge.") else None
        if getattr(found, "__module__", None) != module:
            raise pickle.UnpicklingError(f"{module}.{name} is not ours")
        return found

    def _document(self, path: str, digest: bytes, test: bool) -> Document:
        snapshot = self._snapshot
        entry = snapshot.entries.get(path)
        content = entry.content if entry and entry.digest == digest else snapshot.index.content_of(digest)
        if content is None or not snapshot.language_of(path):
            self._lost.add((path, digest))
            return _other(path, b"", pack(FileFacts()), "", False, test, False)
        return snapshot.version(path, FileEntry(None, digest, content), test=test)


def _indexed(path: str, digest: bytes, test: bool) -> Document:
    """Stands for the reader's method, which knows the index."""
    raise NotImplementedError


def _other(path: str, data: bytes, facts: bytes, language: str, reencoded: bool, test: bool, outside: bool) -> Document:
    document = Document(path, data, facts, language, reencoded=reencoded, test=test)
    document.is_external = outside
    return document


def _named(module: str, name: str) -> Any:
    return getattr(import_module(module), name, None) if module.startswith("bridge.") else None


def _unwrapped(module: str, name: str) -> Callable[..., Any]:
    """A `per_snapshot` function, whose name its wrapper has taken."""
    return _named(module, name).__wrapped__
