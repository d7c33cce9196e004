"""Cuts a file into passages and weighs their words. Run as a module, this is one worker."""

import gc
import re
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cache

import msgspec
from msgspec.structs import astuple

from bridge.base.facts import Import
from bridge.base.facts.passages import LEVELS, PASSAGE_BITS, Card, Links, Mention, Passages
from bridge.base.workers import serve
from bridge.features.common.search.words import words_in
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem

# BM25's two constants, and a fixed usual length, so that a passage's weights depend on its own file alone.
_SATURATION = 1.3
_LENGTH_EFFECT = 0.75
_USUAL_SIZE = 100
_MOST_COUNTED = 64
_MOST_CALLS = 40
_SIGNATURE_CHARACTERS = 300
_NAME = re.compile(r"[^\W\d]\w*")
_TYPE_NAME = re.compile(rb"(?:(\w+)(?:\.|::))?\b([A-Za-z_]\w*)\b(?!\.|::)")

Job = tuple[bytes, bytes]


def findable(document: Document) -> list[Entity]:
    """The symbols that get a passage. A field or a local variable is a part of the passage around it."""

    def stands_alone(entity: Entity) -> bool:
        if entity.kind not in ("variable", "constant"):
            return entity.kind != "field"
        return not (parent := entity.parent) or parent.kind in ("module", "namespace")

    return [document.module, *filter(stands_alone, document.entities())][: 1 << PASSAGE_BITS]


def passages_of(data: bytes, packed_facts: bytes) -> Passages:
    document = Document("", data, packed_facts, "", reencoded=False, test=False)
    facts = document.facts
    entities = findable(document)
    tests = [one.part for one in entities if one.declaration.decorators and one.is_test]
    offsets = [call.offset for call in facts.calls]
    names = [call.name for call in facts.calls]
    cards: list[Card] = []
    terms: list[str] = []
    for entity, (text, nested) in zip(entities, own_texts(document, entities), strict=True):
        one, (_, start, end) = entity.declaration, astuple(entity.part)
        called = names[bisect_left(offsets, start) : bisect_left(offsets, end)] if entity.is_callable else ()
        calls = tuple(dict.fromkeys(called))[:_MOST_CALLS]
        test = not entity.is_file and any(part.start <= start < part.end for part in tests)
        signature = one.signature[:_SIGNATURE_CHARACTERS]
        cards.append(Card(one.qualified, one.name, one.kind, one.line, one.end_line, signature, calls, nested, test))
        terms.append(_terms(text))
    links = zlib.compress(msgspec.msgpack.encode(_links(document, cards)), 1)
    return Passages([msgspec.msgpack.encode(card) for card in cards], terms, links)


def _terms(text: bytes) -> str:
    counts = Counter(words_in(text))
    size = counts.total()
    # Sizes that share their first five bits share a table.
    coarse = max(size.bit_length() - 5, 0)
    levels = _levels(size >> coarse << coarse)
    return " ".join([word + levels[count if count < _MOST_COUNTED else -1] for word, count in counts.items()])


@cache
def _levels(size: int) -> list[str]:
    """By how often a word occurs in a passage of this size: its BM25 weight, as a digit."""
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * size / _USUAL_SIZE)
    return [str(max(round(LEVELS * count / (count + damping)), 1)) for count in range(_MOST_COUNTED)]


def own_texts(document: Document, entities: list[Entity]) -> Iterator[tuple[bytes, bool]]:
    """The text of each, and whether it is in a function. A function keeps what it holds; a class or a file does not."""
    spans = sorted(
        (start, -end, number) for number, entity in enumerate(entities[1:], 1) for start, end in _spans(entity)
    )
    texts: list[list[bytes]] = [[] for _ in entities]
    nested = [False] * len(entities)
    # Each open span: its end, its passage, and how far its text has been taken.
    stack = [[len(document.data) + 1, 0, 0]]
    for start, negated_end, number in spans:
        while stack[-1][0] <= start:
            end, closed, taken = stack.pop()
            texts[closed].append(document.data[taken:end])
        _, outer, taken = stack[-1]
        nested[number] = nested[outer] or entities[outer].is_callable
        if not entities[outer].is_callable or entities[outer].is_title:
            texts[outer].append(document.data[taken:start])
            stack[-1][2] = max(taken, -negated_end)
        stack.append([-negated_end, number, start])
    for end, closed, taken in stack:
        texts[closed].append(document.data[taken:end])
    return zip(map(b" ".join, texts), nested, strict=True)


def _spans(entity: Entity) -> Iterator[tuple[int, int]]:
    """Its parts, and the comment above it."""
    parts, doc = entity.declaration.parts, entity.declaration.doc
    yield from ((part.start, part.end) for part in parts)
    if doc and not entity.holds(doc[0]):
        yield doc


def _links(document: Document, cards: list[Card]) -> Links:
    facts = document.facts
    declared = [(card.name, number) for number, card in enumerate(cards) if number and _is_shared(card)]
    own = {declaration.name for declaration in facts.declarations if declaration.kind not in ("method", "field")}
    imported = {one.name: one for one in facts.imports if one.name and one.offset >= 0}
    qualifiers = {_last_name(one.module): Import(one.module, 0) for one in facts.imports} | imported
    mentions = {(name, ""): Mention(name, Import(one.module, 0), one.offset) for name, one in imported.items()}
    for name, qualifier, offset in _uses(document):
        if qualifier in qualifiers if qualifier else name not in own and name not in imported:
            mentions.setdefault((name, qualifier), Mention(name, qualifiers.get(qualifier), offset))
    modules = [Import(module, 0) for module in sorted({one.module for one in facts.imports})]
    return Links(declared, list(mentions.values()), modules, document.line_count)


def _is_shared(card: Card) -> bool:
    return not card.local and card.kind not in ("method", "property", "constructor", "module", "namespace")


def _uses(document: Document) -> Iterator[tuple[str, str, int]]:
    """Each called, extended or annotated name, with what stands before it."""
    facts, data = document.facts, document.data
    yield from ((call.name, call.receiver, call.offset) for call in facts.calls)
    for one in facts.inheritances:
        dotted = data[one.offset - 1 : one.offset] == b"."
        yield one.base, document.word_at(document.word_start(one.offset - 1)) if dotted else "", one.offset
    for start, end in zip(facts.type_spans[::2], facts.type_spans[1::2], strict=True):
        for match in _TYPE_NAME.finditer(data, start, end):
            yield match[2].decode(), (match[1] or b"").decode(), match.start(2)


@cache
def _last_name(module: str) -> str:
    """`orders` of `..billing.orders`, `./orders.js` and `crate::orders`."""
    is_path = "/" in module or module.endswith((".h", ".hpp"))
    return "".join(_NAME.findall(module_stem(module.rstrip("/")) if is_path else module)[-1:]) or "."


if __name__ == "__main__":
    gc.disable()
    serve(list[Job], lambda jobs: [passages_of(*job) for job in jobs])
