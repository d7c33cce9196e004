"""`show`: a symbol's source, doc and type."""

import re

from bridge.base.records import Answer, Gap
from bridge.base.results.symbols import ShowResult
from bridge.base.verbs import Show
from bridge.features.common.query import Query
from bridge.index.document import Entity
from bridge.semantics.pacing import paced


async def show(query: Query, verb: Show) -> Answer[ShowResult]:
    selected = await query.selection.select(verb.symbols, external=True)
    results: list[ShowResult] = []
    async for one in paced(selected):
        if not (entity := one.entity):
            results.append(one.result(ShowResult))
            continue
        first, found = _lines(entity)
        result = one.result(
            ShowResult,
            source="\n".join(found),
            first_line=first,
            total=len(found),
            doc=entity.doc,
            type=await _type_of(query, entity),
        )
        results.append(result)
    return query.answer(results)


def _lines(entity: Entity) -> tuple[int, list[str]]:
    """The implementation, with the overloads and accessors that stand right beside it."""
    document = entity.document
    start, end = entity.part.start, entity.part.end
    for part in sorted(entity.declaration.parts, key=lambda part: abs(part.start - start)):
        if not document.data[min(end, part.end) : max(start, part.start)].strip():
            start, end = min(start, part.start), max(end, part.end)
    first = document.line_of(start)
    return first, document.lines(first, document.line_of(max(end - 1, start))).split("\n")


async def _type_of(query: Query, entity: Entity) -> str:
    """What the server infers. The answer is whole without it, so a server that fails is only a note."""
    if entity.is_file or entity.is_type or entity.document.is_external:
        return ""
    reply = await query.servers.at(entity.path).hover(entity.place)
    if isinstance(reply, Gap):
        query.caveats.note(f"no inferred types for {entity.language}: {reply.detail}")
        return ""
    code = re.findall(r"```[^\n]*\n(.*?)```", reply, re.DOTALL) or [re.split(r"\n(?:\n|---)", reply)[0]]
    return " ".join(next((block for block in code if entity.name in block), code[0]).split())
