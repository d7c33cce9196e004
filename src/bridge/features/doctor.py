"""`doctor`: tries each language's server on a sample of the repository's own calls."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from bridge.base.records import Answer, Gap
from bridge.base.results.status import DoctorResult
from bridge.base.source import Place
from bridge.base.verbs import Doctor
from bridge.features.common.query import Query

T = TypeVar("T")

_FILES, _CALLS_IN_A_FILE = 25, 8
_LOW_SHARE, _TELLING_SAMPLE = 0.5, 20


async def doctor(query: Query, verb: Doctor) -> Answer[DoctorResult]:
    query.reader.account_for_unread([""])
    by_language: defaultdict[str, list[str]] = defaultdict(list)
    for path in sorted(query.snapshot.entries):
        by_language[query.snapshot.language_of(path) or ""].append(path)
    samples = {name: _sample(query, paths) for name, paths in by_language.items() if query.servers.is_configured(name)}
    replies = await query.servers.locate("definition", (place for sample in samples.values() for place in sample))
    results: list[DoctorResult] = []
    for language, paths in sorted(by_language.items(), key=lambda item: -len(item[1])):
        result = DoctorResult(query=language, files=len(paths))
        if language in samples:
            result = _examined(query, result, [replies[place] for place in samples[language]])
        results.append(result)
    answer = query.answer(results)
    said = {limit for result in results if result.server for limit in result.server.limits}
    return replace(answer, notes=tuple(note for note in answer.notes if note not in said))


def _sample(query: Query, paths: list[str]) -> list[Place]:
    """Where there is no call, a declaration still shows whether the server runs."""
    calls: list[Place] = []
    for document in map(query.reader.document, _spread(paths, _FILES)):
        # Attributes that are built into a compiler have no declaration to bind to.
        plain = [call for call in document.facts.calls if call.form != "decorator"]
        calls += [document.place(call.offset) for call in _spread(plain, _CALLS_IN_A_FILE)]
    return calls or [next(filter(None, map(query.snapshot.first_declaration, paths)), Place(paths[0], 1, 1))]


def _spread(items: Sequence[T], count: int) -> Sequence[T]:
    return items if len(items) <= count else [items[number * len(items) // count] for number in range(count)]


def _examined(query: Query, result: DoctorResult, replies: list[tuple[Place, ...] | Gap]) -> DoctorResult:
    gaps = [reply for reply in replies if isinstance(reply, Gap)]
    for gap in gaps:
        query.caveats.add(gap)
    server = query.servers.of(result.query).setup()
    bound = sum(1 for reply in replies if isinstance(reply, tuple) and reply)
    detail = ""
    if not gaps and not server.limits and len(replies) >= _TELLING_SAMPLE and bound < _LOW_SHARE * len(replies):
        detail = "most calls are unbound and will be listed as possible: install the dependencies, or annotate types"
    return replace(result, server=server, sampled=len(replies), bound=bound, detail=detail)
