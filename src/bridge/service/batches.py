"""Splits a batch of selectors, so that one which takes long, or whose server does, cannot spoil the rest."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from msgspec.structs import replace

from bridge.base.errors import UsageError
from bridge.base.records import Answer, Gap, Result
from bridge.base.verbs import Callees, Callers, Implementations, References
from bridge.index.document import Entity
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.selectors import checked_selectors, read

_SAMPLED_FILES = 20
_MANY_SITES = 400
_LARGE_SHARE = 0.1
_SELECTORS_NAMED = 3

Batch = Callers | References | Callees | Implementations


async def parts_of(reader: Reader, verb: Batch) -> list[Batch]:
    """One for each family of languages, and one for each selector that is much of the work. Empty if one would do."""
    texts = list(dict.fromkeys(checked_selectors(verb.symbols)))
    meant = {text: _meant(reader, text) async for text in paced(texts if len(texts) > 1 else ())}
    is_by_name = isinstance(verb, Callers | References)
    sites = {text: _sites(reader, own[0]) async for text, own in paced(meant.items()) if own and is_by_name}
    many = max(_MANY_SITES, sum(sites.values()) * _LARGE_SHARE)
    families = {text: reader.snapshot.family_of(own[0].path) for text, own in meant.items() if own}
    usual = next(iter(families.values()), "")
    parts: defaultdict[Hashable, list[str]] = defaultdict(list)
    for text in meant:
        # Namesakes are bound by the same requests.
        name = meant[text][0].name if sites.get(text, 0) >= many else ""
        parts[families.get(text, usual), name].append(text)
    return [replace(verb, symbols=tuple(own)) for own in parts.values()] if len(parts) > 1 else []


def _meant(reader: Reader, text: str) -> Sequence[Entity]:
    try:
        return read(reader, text).matches[:1]
    except UsageError:  # It may be a URL. If it is not, the verb says what is wrong.
        return ()


def _sites(reader: Reader, symbol: Entity) -> float:
    """An estimate, from some of the files that hold its name."""
    snapshot, name = reader.snapshot, symbol.name.encode()
    paths = () if symbol.is_file else snapshot.holding(symbol.name, snapshot.family_of(symbol.path))
    sample = paths[:: len(paths) // _SAMPLED_FILES + 1]
    return sum(snapshot.document(path).data.count(name) for path in sample) * len(paths) / max(len(sample), 1)


def joined(verb: Batch, parts: Sequence[Batch], answers: Sequence[Answer[Any]]) -> Answer[Any]:
    """In the order asked. A gap of time says which selectors it bears on."""
    results: defaultdict[str, list[Result]] = defaultdict(list)
    for result in (result for answer in answers for result in answer.results):
        results[result.query].append(result)
    gaps = (_named(gap, part) for part, answer in zip(parts, answers, strict=True) for gap in answer.gaps)
    return replace(
        answers[0],
        results=tuple(result for text in checked_selectors(verb.symbols) for result in results[text]),
        complete=all(answer.complete for answer in answers),
        gaps=tuple(dict.fromkeys(gaps)),
        notes=tuple(dict.fromkeys(note for answer in answers for note in answer.notes)),
    )


def _named(gap: Gap, part: Batch) -> Gap:
    names = ", ".join(part.symbols[:_SELECTORS_NAMED])
    more = f" and {len(part.symbols) - _SELECTORS_NAMED} more" * (len(part.symbols) > _SELECTORS_NAMED)
    return replace(gap, detail=f"for {names}{more}: {gap.detail}") if gap.reason == "timeout" else gap
