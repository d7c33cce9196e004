"""`find` and `show`: where a symbol is declared, and what it says."""

import inspect
import re

from bridge.query.arrange import arrange
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.selectors import Selected, checked_selectors, not_found, read, select
from bridge.model.records import Answer, Gap
from bridge.model.symbols import FindResult, ShowResult
from bridge.verbs import Find, Show

_CHARACTERS_PER_TOKEN = 3.3
_COMMENT_MARKS = re.compile(r"^[ \t]*(?:/\*+|\*+/|\*(?= |$)|//[/!]?|#+|--+) ?|[ \t]*\*+/$", re.MULTILINE)
_QUOTED = re.compile(r"""[A-Za-z]{0,2}("{3}|'{3}|"|')(.*)\1""", re.DOTALL)


async def find(query: Query, verb: Find) -> Answer[FindResult]:
    texts = checked_selectors(verb.symbols)
    readings = [read(query, text) for text in texts]
    batches = [[e.symbol() for e in r.matches if query.scope.admits_symbol(e)] for r in readings]
    results: list[FindResult] = []
    for text, reading, page in zip(texts, readings, await arrange(query, verb, batches), strict=True):
        if reading.matches:
            only = reading.matches[0] if len(reading.matches) == 1 else None
            results.append(Selected(text, "ok", only).result(FindResult, symbols=page.rows, total=len(page.every)))
        else:
            results.append(not_found(query, text, reading).result(FindResult))
    return query.answer(results)


async def show(query: Query, verb: Show) -> Answer[ShowResult]:
    selected = select(query, verb.symbols)
    lines = {one.entity: _lines(one.entity) for one in selected if one.entity}
    allowed = _shares(
        {entity: sum(len(line) + 6 for line in found) for entity, (_, found) in lines.items()}, verb.budget
    )
    results: list[ShowResult] = []
    for one in selected:
        if not (entity := one.entity):
            results.append(one.result(ShowResult))
            continue
        first, found = lines[entity]
        kept = _leading(found, allowed[entity])
        result = one.result(
            ShowResult,
            source="\n".join(kept),
            first_line=first,
            cut_lines=len(found) - len(kept),
            total=len(found),
            doc=doc_of(entity),
            type=await _type_of(query, entity),
        )
        results.append(result)
    return query.answer(results)


def doc_of(entity: Entity) -> str:
    if not entity.declaration.doc:
        return ""
    text = entity.document.text(*entity.declaration.doc).strip()
    quoted = _QUOTED.fullmatch(text)
    return inspect.cleandoc(quoted[2] if quoted else _COMMENT_MARKS.sub("", text)).strip()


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
    if entity.is_file or entity.is_type:
        return ""
    reply = await query.analyzer(entity.language).hover(entity.place)
    if isinstance(reply, Gap):
        query.note(f"no inferred types for {entity.language}: {reply.detail}")
        return ""
    code = re.findall(r"```[^\n]*\n(.*?)```", reply, re.DOTALL) or [re.split(r"\n(?:\n|---)", reply)[0]]
    return " ".join(next((block for block in code if entity.name in block), code[0]).split())


def _shares(sizes: dict[Entity, int], budget: int) -> dict[Entity, float]:
    """Characters for each symbol: small ones whole, and what they leave split evenly among the rest."""
    left = budget * _CHARACTERS_PER_TOKEN - 200 * len(sizes) if budget else float("inf")
    shares: dict[Entity, float] = {}
    for entity in sorted(sizes, key=lambda entity: sizes[entity]):
        shares[entity] = min(sizes[entity], left / (len(sizes) - len(shares)))
        left -= shares[entity]
    return shares


def _leading(lines: list[str], characters: float) -> list[str]:
    for count, line in enumerate(lines):
        characters -= len(line) + 6
        if characters < 0:
            return lines[:count]
    return lines
