"""The files that are not source code: what kind each is, and those that hold a word. A query reads them from disk."""

import re
from collections.abc import Collection, Iterable
from functools import partial

import anyio
from anyio.to_thread import run_sync

from bridge.index.document import WORD, Document
from bridge.index.files.access import may_hold
from bridge.index.generated import is_built_path
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.index.text_kinds import TextKind, kind_by_name
from bridge.index.texts import read_text
from bridge.semantics.reader import Reader
from bridge.semantics.texts.unparsed_code import FAMILIES

_MIGRATION = re.compile(r"(?:^|/)(?:[mM]igrations?|migrate|versions|changelog)/(?:.*/)?(?:V?\d|[0-9a-f]{12}_)")
_FEW_WORDS = 8


def text_kind(path: str) -> TextKind:
    return "code" if path[path.rfind(".") :] in FAMILIES else kind_by_name(path)


def is_old_migration(path: str) -> bool:
    """It names tables and columns as they once were, and stays as it is."""
    return bool(_MIGRATION.search(path))


@once_per_snapshot
def text_files(snapshot: Snapshot) -> dict[str, TextKind]:
    paths = (path for path in snapshot.paths if path not in snapshot.entries and path not in snapshot.unreadable)
    return {path: "code" if path in snapshot.scripts else text_kind(path) for path in paths}


@once_per_snapshot
def texts_of_kinds(snapshot: Snapshot, kinds: tuple[TextKind, ...]) -> list[str]:
    """But for built files and old migrations."""
    own = (path for path, kind in text_files(snapshot).items() if kind in kinds)
    return [path for path in own if not (is_old_migration(path) or is_built_path(path))]


async def texts_holding(
    reader: Reader, paths: Iterable[str], words: Collection[str], *, is_vital: bool = False
) -> list[Document]:
    """Those that have one of the words, whole or not. With `is_vital`, one that cannot be read is a gap."""
    reader.disk.words.update(word.encode() for word in words)
    if words and (wanted := list(paths)):
        if all(isinstance(reader.texts.get(path), Document) for path in wanted) and len(words) <= _FEW_WORDS:
            return _holding(reader, wanted, words, is_vital)
        with anyio.move_on_at(max(reader.deadline, anyio.current_time() + 1)):
            return await run_sync(partial(_holding, reader, wanted, words, is_vital), abandon_on_cancel=True)
        reader.caveats.timed_out("files that are not code were not searched")
    return []


def _holding(reader: Reader, paths: list[str], words: Collection[str], is_vital: bool) -> list[Document]:
    encoded = [word.encode() for word in words]
    pattern = re.compile(b"|".join(map(re.escape, encoded))) if len(encoded) > _FEW_WORDS else None
    are_words = all(map(WORD.fullmatch, encoded))
    found: list[Document] = []
    for path in paths:
        if path not in reader.texts:
            reader.texts[path] = read_text(reader.snapshot, path)
        text = reader.texts[path]
        if isinstance(text, Document):
            data = _vocabulary(text) if are_words else text.data
            if pattern.search(data) if pattern else any(word in data for word in encoded):
                found.append(text)
        elif may_hold(reader.snapshot.roots.absolute(path), words):
            detail = f"{path} may have the name, but is not searched: {text}"
            reader.caveats.gap("unreadable", detail, "search it with grep") if is_vital else reader.caveats.note(detail)
            reader.disk.texts.add(path)
    reader.disk.texts.update(one.path for one in found)
    return found


def _vocabulary(text: Document) -> bytes:
    """Each of its words once, which is far less to search than the text."""
    return text.derived(_vocabulary, lambda: b" ".join(set(WORD.findall(text.data))))
