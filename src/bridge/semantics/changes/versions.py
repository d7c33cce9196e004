"""Old versions of source files, and which symbols differ between two versions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from bridge.base import limits
from bridge.index.document import Document, Entity, without_suffix
from bridge.index.parsing import unindexed_document
from bridge.index.snapshot import Snapshot
from bridge.languages.language import written_imports

_TOKEN = re.compile(rb"\w+|[^\w\s]")
_ALIKE = 0.8
_MOST_COMPARISONS = 20_000


class Difference(NamedTuple):
    old: Entity | None
    new: Entity | None


def parsed(snapshot: Snapshot, path: str, raw: bytes) -> Document | None:
    """None for a file that is not source code."""
    language = snapshot.language_of(path)
    if not language or len(raw) > limits.FILE_BYTES:
        return None
    return unindexed_document(path, raw, language)


def span_of(entity: Entity) -> tuple[int, int]:
    """Its implementation, with the comment above it."""
    doc = entity.declaration.doc
    return min(entity.part.start, doc[0] if doc else entity.part.start), entity.part.end


def text_of(entity: Entity) -> bytes:
    """All of it, nested symbols too. A file's is its top-level code."""
    if entity.is_file:
        return _own_texts(entity.document)[entity]
    spans = [span_of(entity), *((part.start, part.end) for part in entity.declaration.parts[1:])]
    return b"\n".join(entity.document.data[start:end] for start, end in spans)


def counterpart(entity: Entity, other: Document) -> Entity | None:
    """The same symbol in another version of its file. Overloads go by signature, since their numbers shift."""
    if entity.is_file:
        return other.module
    theirs, ours = _namesakes(entity, other), _namesakes(entity, entity.document)
    signature = entity.declaration.signature
    if same := [one for one in theirs if one.declaration.signature == signature]:
        return next((one for one in same if one.declaration.qualified == entity.declaration.qualified), same[0])
    taken = {one.declaration.signature for one in ours}
    return next((one for one in theirs if one.declaration.signature not in taken), None)


def differences(versions: Iterable[tuple[Document | None, Document | None]]) -> list[Difference]:
    """Symbols whose own text differs, or that were added, deleted, renamed or moved to another file."""
    found: list[Difference] = []
    gone: list[Entity] = []
    added: list[Entity] = []
    for old, new in versions:
        before, after = (_own_texts(document) if document else {} for document in (old, new))
        for entity, text in after.items():
            earlier = old and counterpart(entity, old)
            if not earlier or earlier not in before:
                added += [entity] if text or not entity.is_file else []
            elif before.pop(earlier) != text or earlier.path != entity.path:
                found.append(Difference(earlier, entity))
        gone += before
    origins = origins_of(added, gone)
    found += [Difference(origins.get(entity), entity) for entity in added]
    moved = set(origins.values())
    return found + [Difference(entity, None) for entity in gone if entity not in moved]


def rebound(old: Document | None, new: Document | None) -> list[Entity]:
    """The symbols that use a name whose import was changed or removed."""
    if not old or not new:
        return []
    names = rebound_names(old, new)
    offsets = (offset for name in names for offset in new.offsets_of(name) if not new.is_prose(offset))
    users = {new.enclosing(offset) for offset in offsets if not new.declared_at(offset)}
    # Other files may have imported the name from here.
    return sorted(users | {new.module} if names else users, key=repr)


def rebound_names(old: Document, new: Document) -> set[str]:
    return {name for name, _, _ in import_rows(old) - import_rows(new) if name}


def import_rows(document: Document) -> set[tuple[str, str, str]]:
    """Each as the file calls it, with its module and its name there."""
    return {(one.name, one.module, one.member) for one in written_imports(document)}


def origins_of(added: Sequence[Entity], gone: Sequence[Entity]) -> dict[Entity, Entity]:
    """What each new symbol was before: one of its name that went from elsewhere, or one that reads the same."""
    free = dict.fromkeys(one for one in gone if not one.is_file)
    by_name: defaultdict[str, list[Entity]] = defaultdict(list)
    for one in free:
        by_name[one.name].append(one)
    origins: dict[Entity, Entity] = {}
    for renamed in (False, True) if len(added) * len(gone) <= _MOST_COMPARISONS else (False,):
        for entity in (one for one in added if one not in origins and not one.is_file):
            in_file = (one for one in free if one.path == entity.path and one.kind == entity.kind)
            scores = {
                one: _likeness(one, entity) for one in (in_file if renamed else by_name[entity.name]) if one in free
            }
            best = max(scores, key=scores.__getitem__, default=None)
            if best and scores[best] >= (_ALIKE if renamed else _ALIKE / 2):
                origins[entity] = best
                del free[best]
    return origins


def _likeness(old: Entity, new: Entity) -> float:
    tokens = [
        [b"" if token == one.name.encode() else token for token in _TOKEN.findall(text_of(one))] for one in (old, new)
    ]
    # Any two short declarations look alike, so those must be the same.
    likeness = Indel.normalized_similarity(*tokens)
    return likeness if likeness == 1 or old.name == new.name or len(tokens[0]) > 20 else 0


def _namesakes(entity: Entity, document: Document) -> list[Entity]:
    qualified = without_suffix(entity.declaration.qualified)
    if qualified == entity.declaration.qualified and (exact := document.entity(qualified)):
        return [exact]
    return [one for one in document.named(entity.name) if without_suffix(one.declaration.qualified) == qualified]


def _own_texts(document: Document) -> dict[Entity, bytes]:
    """Each symbol's text less the symbols in it. A file's also lacks its imports and comments."""
    module = document.module
    spans = {one: [span_of(one), *((p.start, p.end) for p in one.declaration.parts[1:])] for one in document.entities()}
    holes: defaultdict[Entity, list[tuple[int, int]]] = defaultdict(list)
    for entity, own in spans.items():
        for part, span in zip(entity.declaration.parts, own, strict=True):
            outer = next((one for one in document.around(part.start) if _contains(one, entity, span)), module)
            if entity.is_callable or entity.is_type or not outer.is_callable:
                holes[outer].append(span)
    imports, prose = document.facts.import_spans, document.facts.prose
    holes[module] += zip(imports[::2], imports[1::2], strict=True)
    holes[module] += (span for span in zip(prose[::2], prose[1::2], strict=True) if document.is_comment(span[0]))
    spans[module] = [(0, len(document.data))]
    return {entity: b"\n".join(_remains(document.data, own, holes[entity])) for entity, own in spans.items()}


def _contains(outer: Entity, inner: Entity, span: tuple[int, int]) -> bool:
    parts = outer.declaration.parts
    return outer != inner and any(p.start <= span[0] and span[1] <= p.end and (p.start, p.end) != span for p in parts)


def _remains(data: bytes, spans: list[tuple[int, int]], holes: list[tuple[int, int]]) -> Iterator[bytes]:
    for start, end in spans:
        inside = sorted(hole for hole in holes if start <= hole[0] < end)
        for hole_start, hole_end in [*inside, (end, end)]:
            if piece := data[start:hole_start].strip(b" \t\n;,"):
                yield piece
            start = max(start, hole_end)
