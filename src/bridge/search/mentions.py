"""A name where no compiler looks: in strings, and in files that are not code."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import anyio
from anyio.to_thread import run_sync

from bridge.binding.occurrences import Occurrence
from bridge.graph.edges import Use
from bridge.index.document import Document, Entity, in_spans, module_stem
from bridge.query.query import Query
from bridge.reading.scope import Scope
from bridge.model.facts import FileFacts
from bridge.model.packing import pack
from bridge.model.records import Gap, Site
from bridge.workspace.decoding import normalize
from bridge.workspace.files import may_hold, read_file

Names = Mapping[str, set[str]]
"""Each name, with the words that may qualify it: its class and its module."""

_STRING, _TEXT, _COMMENT = "string", "text", "comment"
_PROSE_FILES = (".md", ".rst", ".txt", ".adoc", ".po", ".pot", ".lock", ".svg", ".map")
_QUOTES = b"\"'`"
_LOOKUP = re.compile(rb"(?:getattr|methodcaller|attrgetter|getMethod|MethodByName|send)\([^\n]*$")
_STAND_IN = re.compile(rb"patch|setattr|mock|spy", re.IGNORECASE)
_FEW_NAMES = 8


def names_of(entities: Iterable[Entity]) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for entity in entities:
        is_unsaid = entity.kind == "constructor" or entity.name.startswith("__") or " " in entity.name
        if not (is_unsaid or entity.is_file):
            names.setdefault(entity.name, set()).add(entity.qualifier.rpartition(".")[2] or module_stem(entity.path))
    return names


async def mentions_of(query: Query, names: Names, *, comments: bool = False) -> list[Site]:
    """The likeliest to be about the symbol first, and one for each line."""
    paths = {path for name in names for path in query.snapshot.holding(name) if query.scope.admits_path(path)}
    documents = [query.document(path) for path in sorted(paths)]
    with anyio.move_on_at(max(query.deadline, anyio.current_time() + 1)) as waiting:
        documents += await run_sync(partial(_other_files, query, names), abandon_on_cancel=True) if names else []
    if waiting.cancelled_caught:
        query.gap(
            Gap(language="", reason="timeout", detail="files that are not code were not searched", fix="ask again")
        )
    found: dict[tuple[str, int], tuple[int, Use]] = {}
    for document in documents:
        for name, qualifiers in names.items():
            for offset in document.offsets_of(name):
                kind = _kind(document, offset, name)
                if kind and (comments or kind != _COMMENT) and query.scope.admits_at(document, offset):
                    use = Use(Occurrence(document, offset, name, "read"), "possible", kind)
                    key, row = (document.path, document.line_of(offset)), (_doubt(use, qualifiers), use)
                    found[key] = min(found.get(key, row), row, key=lambda each: each[0])
    return [use.site() for _, use in sorted(found.values(), key=lambda each: each[0])]


def lookups_of(query: Query, entity: Entity, scope: Scope | None, *, is_used: bool) -> Iterator[Use]:
    """Strings by which code finds a symbol in order to run it: its dotted path, or its name passed to `getattr`.

    For a symbol that no code names, also a template or generated code that is held in a string.
    """
    for name, qualifiers in names_of([] if entity.declaration.local else [entity]).items():
        paths = (path for path in query.snapshot.holding(name) if not scope or scope.admits_path(path))
        for document in map(query.document, paths):
            for offset in document.offsets_of(name):
                if _kind(document, offset, name) != _STRING:
                    continue
                before = document.data[max(offset - 200, 0) : offset].rpartition(b"\n")[2]
                after = document.data[(end := offset + len(name.encode())) : end + 1]
                is_whole = after in _QUOTES and before[-1:] in _QUOTES
                is_found = (is_whole and _LOOKUP.search(before)) or (
                    after in _QUOTES and _is_qualified(before, qualifiers)
                )
                is_code = not is_used and (is_whole or before[-1:] in b".|" or after == b"(")
                if (is_found or is_code) and not _STAND_IN.search(before):
                    yield Use(Occurrence(document, offset, name, "read"), "possible")


def _other_files(query: Query, names: Names) -> list[Document]:
    snapshot = query.snapshot
    words = [name.encode() for name in names]
    pattern = re.compile(b"|".join(map(re.escape, words)))
    documents: list[Document] = []
    for path in snapshot.paths:
        if path in snapshot.entries or path in snapshot.unreadable or not query.scope.admits_path(path):
            continue
        absolute = query.roots.absolute(path)
        try:
            raw = read_file(absolute)
        except FileNotFoundError:
            continue
        except OSError as error:
            if may_hold(absolute, names):
                query.note(f"{path} may mention the name, but is not searched: {error.strerror}")
            continue
        data = normalize(raw)[0] if b"\0" in raw[:2000] or not all(map(bytes.isascii, words)) else raw
        if any(word in data for word in words) if len(words) <= _FEW_NAMES else pattern.search(data):
            documents.append(
                Document(path, normalize(raw)[0], pack(FileFacts()), "", reencoded=False, test=snapshot.is_test(path))
            )
    return documents


def _kind(document: Document, offset: int, name: str) -> str:
    """Empty for code."""
    if not document.language:
        return _TEXT
    facts = document.facts
    if not document.is_prose(offset) or in_spans(facts.type_spans, offset):
        return ""
    start = facts.prose[bisect_right(facts.prose, offset) - 1]
    docs = (entity.declaration.doc for entity in document.around(offset))
    is_doc = any(doc and doc[0] <= offset < doc[1] for doc in docs) or not document.data[:start].strip()
    is_title = any(
        entity.is_title and entity.part.offset <= offset < entity.declaration.body for entity in document.around(offset)
    )
    return _COMMENT if is_doc or is_title or document.is_comment(start) else _STRING


def _is_qualified(before: bytes, qualifiers: set[str]) -> bool:
    word = re.search(rb"(\w+)(?:\.|::?|#|/)$", before[-80:])
    return bool(word) and word[1].decode() in qualifiers


def _doubt(use: Use, qualifiers: set[str]) -> int:
    occurrence = use.occurrence
    data, offset = occurrence.document.data, occurrence.offset
    end = offset + len(occurrence.name.encode())
    before, after = data[max(offset - 80, 0) : offset], data[end : end + 1]
    is_prose = use.reason == _COMMENT or occurrence.document.path.endswith(_PROSE_FILES)
    if _is_qualified(before, qualifiers):
        return 2 if is_prose else 0
    if before[-1:] in b".:|" + _QUOTES or after in b"(" + _QUOTES:
        return 4 if is_prose else 1
    return 6 if is_prose else 3 if use.reason == _TEXT else 5
