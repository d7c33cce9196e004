"""Links by words alone: code that writes a name is taken to use every symbol of that name."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence, Set

from bridge.base.spans import in_spans
from bridge.features.unused.judged import is_data
from bridge.features.unused.liveness import PROGRAM, TESTS, Node, Web
from bridge.graph.lookups.routes import route_uses
from bridge.index.document import WORD, Document, Entity
from bridge.index.files.access import read_file
from bridge.index.quoting import home_of
from bridge.index.text_kinds import TextKind
from bridge.index.texts import text_document
from bridge.languages.imports import DEFAULT
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_files

_PATH = re.compile(rb"(?<!\w)(?=(\w+)(?:\.|::?|#|@)(\w+))")
# A plain word in a sentence names nothing. One that is spelled or placed as code may.
_AS_CODE = re.compile(rb"""(?<=[.`|:#@/'"{=])\w+|(?<!\w)\w++(?=[(`'"])|(?<!\w)(?=\w+?[_A-Z0-9]|_)\w+""")

_TEMPLATE_CODE = re.compile(rb"\{\{[^{}]*\}\}|\{%[^{}]*%\}|<%[^<]*%>|[$*#]\{[^{}]*\}")
_SETTING_VALUE = re.compile(rb"[:=>]\s*(\w+)")


def path_word(symbol: Entity) -> bytes:
    """The end of the dotted path by which settings name it."""
    return f"{home_of(symbol)}.{symbol.name}".encode()


def paths_in(text: bytes) -> set[bytes]:
    return set(map(b".".join, _PATH.findall(text)))


def code_words_in(text: bytes) -> set[bytes]:
    return set(_AS_CODE.findall(text))


def user_at(document: Document, offset: int, judged: Collection[str]) -> Node:
    around = (one.id for one in document.around(offset) if one.id in judged and not is_data(one))
    return TESTS if document.is_test_at(offset) else next(around, PROGRAM)


def link_code(web: Web, document: Document, judged: Sequence[Entity]) -> None:
    """Neither declaring nor importing a name uses it."""
    facts, code = document.facts, bytearray(document.data)
    for start, end in (*_pairs(facts.import_spans), *_unused_names(document, judged)):
        code[start:end] = bytes(end - start)
    for start, end in _pairs(facts.prose):
        if not in_spans(facts.type_spans, start):
            code[start:end] = bytes(end - start)
    for alias in facts.aliases:
        if DEFAULT not in (alias.name, alias.target) and in_spans(facts.import_spans, alias.offset):
            web.uses[alias.name.encode()].add(alias.target.encode())
    users: list[tuple[Node, Entity]] = [(one.id, one) for one in judged if not is_data(one)]
    if not document.test:
        users += [(TESTS, one) for one in document.entities() if one.declaration.test_role in ("case", "group")]
    spans = [(part.start, part.end, user) for user, one in users for part in one.declaration.parts]
    for start, end, user in sorted(spans, key=lambda span: span[1] - span[0]):
        web.uses[user].update(WORD.findall(bytes(code[start:end])))
        code[start:end] = bytes(end - start)
    web.uses[TESTS if document.test else PROGRAM].update(WORD.findall(bytes(code)))


def link_strings(web: Web, document: Document, judged: Collection[str], wanted: Set[Node]) -> None:
    """A dotted path is a use, and any other word that looks like code may be one."""
    strings = [
        (start, end, text)
        for start, end in _pairs(document.facts.prose)
        if not wanted.isdisjoint(WORD.findall(text := document.data[max(start - 1, 0) : end + 1]))
        if document.prose_kind(start) == "string" and not in_spans(document.facts.import_spans, start)
    ]
    routes = sorted(use.offset for use in route_uses(document)) if strings else []
    for start, end, text in strings:
        if bisect_left(routes, start) == bisect_left(routes, end):
            user = user_at(document, start, judged)
            reason = f"a string at {document.path}:{document.line_of(start)} has its name"
            web.uses[user].update(paths_in(text))
            for word in wanted & code_words_in(text):
                web.may_use[user].setdefault(word, reason)


def _unused_names(document: Document, judged: Iterable[Entity]) -> Iterator[tuple[int, int]]:
    declared = () if document.test else (one for one in document.entities() if one.is_callable)
    places = [(part.offset, one.name) for one in (*judged, *declared) for part in one.declaration.parts]
    places += [(alias.target_offset, alias.target) for alias in document.facts.aliases if alias.name == DEFAULT]
    return ((at, at + len(name.encode())) for at, name in places if document.word_at(at) == name)


def _pairs(spans: Sequence[int]) -> Iterator[tuple[int, int]]:
    flat = iter(spans)
    return zip(flat, flat, strict=True)


async def link_texts(web: Web, reader: Reader) -> None:
    snapshot = reader.snapshot
    async for path, kind in paced(one for one in text_files(snapshot).items() if one[1] not in ("asset", "derived")):
        try:
            data = read_file(snapshot.roots.absolute(path))
        except OSError:  # It is a gap if it may have the name of what is left for dead.
            continue
        if b"\0" not in data[:1000]:
            data = _without_route_names(text_document(snapshot, path, data)) if kind == "page" else data
            _link(web, path, kind, data, is_test=snapshot.is_test(path))


def _without_route_names(page: Document) -> bytes:
    """A view is not used by the name of a route, which may be gone or lead to another."""
    data = bytearray(page.data)
    for use in route_uses(page):
        data[use.offset : use.end] = b" " * (use.end - use.offset)
    return bytes(data)


def _link(web: Web, path: str, kind: TextKind, data: bytes, *, is_test: bool) -> None:
    user = TESTS if is_test else PROGRAM
    words = set[bytes](WORD.findall(data)) if kind == "code" else code_words_in(data)
    if kind != "document":
        in_templates = set(WORD.findall(b" ".join(_TEMPLATE_CODE.findall(data))))
        web.uses[user].update(paths_in(data), *(web.quoted.get(word, ()) for word in in_templates))
        words.update(_SETTING_VALUE.findall(data))
    for word in words & web.quoted.keys():
        web.may_use[user].setdefault(word, f"{path} has its name")
