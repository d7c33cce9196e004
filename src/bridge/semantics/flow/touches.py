"""Where the tree may change what an attribute or a global holds. The index alone says, so nothing is parsed for it.

Only real stores and insertions count towards a limit: a file that merely has the word changes nothing.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.base.spans import is_among
from bridge.index.document import Document
from bridge.index.quoting import QUOTES
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.language import Language, standard_names
from bridge.languages.registry import language_at
from bridge.syntax.values.forms import value_query

Spot = tuple[str, int]
_KEYED = re.compile(rb" ?(?:=(?!=)|:)")
_ONWARD = re.compile(rb"[.\[].*")
_STEP = re.compile(rb"\.(\w+)\(|\] *=(?!=)")
_WHOLE = re.compile(rb"[ \t]*(?:[,;)\]}#]|//|$)", re.MULTILINE)
_ONLY_READS = frozenset({"in", "of", "not", "if", "while", "assert"})


class Stores(NamedTuple):
    spots: list[Spot] | None
    """Those made from outside the object's own class. None if there are too many."""
    is_quoted: bool
    """The name is a whole string somewhere, as for `setattr`."""
    is_keyed: bool
    """It is a keyword or a key somewhere, which may be copied to an object."""


class Insertions(NamedTuple):
    spots: list[Spot] | None
    """None if there are too many."""
    is_shared: bool
    """The container is handed on, so it may be filled under another name."""


@per_snapshot
def stores_to(snapshot: Snapshot, name: str, family: str, most: int) -> Stores:
    spots: list[Spot] = []
    is_quoted = is_keyed = False
    for document, offset in _occurrences(snapshot, name, family):
        data, end = document.near(offset), offset + len(name.encode())
        if document.is_prose(offset):
            is_quoted = is_quoted or (data[offset - 1] in QUOTES and data[offset - 1 : offset] == data[end : end + 1])
        elif data[offset - 1] != ord("."):
            is_keyed = is_keyed or (bool(_KEYED.match(data, end)) and document.role_at(offset, name) == "read")
        elif is_stored_at(document, offset) and not _own_class(snapshot, document, offset):
            spots.append((document.path, offset))
            if spots[most:]:
                return Stores(None, is_quoted, is_keyed)
    return Stores(spots, is_quoted, is_keyed)


def is_stored_at(document: Document, offset: int) -> bool:
    is_written = is_among(document.facts.writes, offset) or bool(document.declared_at(offset))
    return is_written and document.follows_dot(offset)


@per_snapshot
def insertions_into(snapshot: Snapshot, name: str, family: str, most: int) -> Insertions:
    """From files other than the container's own."""
    spots: list[Spot] = []
    is_shared = False
    for document, offset in _occurrences(snapshot, name, family):
        if document.is_prose(offset) or not _may_be_anothers(snapshot, document, offset, name):
            continue
        language = language_at(snapshot, document.path)
        is_shared = is_shared or is_handed_on(document, offset, name, language)
        if may_insert(document, offset, name, language):
            spots.append((document.path, offset))
            if spots[most:]:
                return Insertions(None, is_shared)
    return Insertions(spots, is_shared)


def may_insert(document: Document, offset: int, name: str, language: Language) -> bool:
    """As `name.append(…)` and `name[key] = …` do."""
    if not (language.models and (rest := _ONWARD.match(document.near(offset), offset + len(name.encode())))):
        return False
    methods, line = value_query(language.models)[0].inserts, rest[0]
    is_unfinished = line.count(b"[") + line.count(b"(") > line.count(b"]") + line.count(b")")
    return is_unfinished or any(not step or step.decode() in methods for step in _STEP.findall(line))


def is_handed_on(document: Document, offset: int, name: str, language: Language, *, is_local: bool = False) -> bool:
    """Whether code that may keep or fill it gets the value whole. A local that is returned is left to its taker."""
    data = document.near(offset)
    if not _WHOLE.match(data, offset + len(name.encode())) or document.role_at(offset, name) != "read":
        return False
    start = offset
    while start and data[start - 1] == ord("."):
        start = document.word_start(start - 1)
    before = document.word_start(max(start - 1, 0))
    word = document.word_at(before)
    if data[start - 1] != ord("("):
        return not (word in _ONLY_READS or (is_local and word == "return"))
    call = document.call_at(before)
    return not call or bool(call.receiver) or word not in standard_names(language) or document.may_define(word)


def _occurrences(snapshot: Snapshot, name: str, family: str) -> Iterator[tuple[Document, int]]:
    documents = map(snapshot.document, snapshot.holding(name, family))
    return ((one, offset) for one in documents if not one.is_minified for offset in one.offsets_of(name))


def _own_class(snapshot: Snapshot, document: Document, offset: int) -> str:
    """The class around `self.name`."""
    receiver = document.word_at(document.word_start(offset - 1))
    around = document.around(offset) if receiver in language_at(snapshot, document.path).self_names else ()
    return next((one.declaration.qualified for one in around if one.is_type), "")


def _may_be_anothers(snapshot: Snapshot, document: Document, offset: int, name: str) -> bool:
    """Whether a name may stand for what another file declares."""
    if not document.follows_dot(offset):
        return any(one.name in (name, "*") for one in document.facts.imports)
    own = _own_class(snapshot, document, offset)
    return not own or bool(document.bases_of(own))
