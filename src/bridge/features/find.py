"""`find`: where a symbol is declared."""

from bridge.base.records import Answer
from bridge.base.results.symbols import FindResult
from bridge.base.verbs import Find
from bridge.features.common.arrange import arrange
from bridge.features.common.query import Query
from bridge.semantics.pacing import paced
from bridge.semantics.selectors import Selected, checked_selectors, not_found


async def find(query: Query, verb: Find) -> Answer[FindResult]:
    texts = checked_selectors(verb.symbols)
    readings = [await query.selection.read(text) async for text in paced(texts)]
    for text, reading in zip(texts, readings, strict=True):
        reading.matches = reading.matches or await query.selection.beyond_the_index(text, external=True)
    batches = [[e.symbol() for e in r.matches if query.scope.admits_symbol(e)] for r in readings]
    results: list[FindResult] = []
    for text, reading, page in zip(texts, readings, await arrange(query.git, verb, batches), strict=True):
        if reading.matches:
            only = reading.matches[0] if len(reading.matches) == 1 else None
            results.append(Selected(text, "ok", only).result(FindResult, symbols=page.rows, total=len(page.every)))
        else:
            results.append(not_found(query.reader, text, reading).result(FindResult))
    return query.answer(results)
