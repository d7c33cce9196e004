"""Where a walk towards the tests ended, although something that it cannot see leads on from there."""

from collections import defaultdict
from collections.abc import Iterator

from bridge.base.records import Gap, Unseen, UnseenReason
from bridge.graph.source import BY_FUNCTIONS
from bridge.graph.walks.chains import Chain, via_of
from bridge.graph.walks.dependents import Dependents
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity

_NAMED = 3


async def unseen_on_the_way(spread: Spread, dependents: Dependents, asked: Entity | None = None) -> tuple[Unseen, ...]:
    """Of the symbol that was asked about, and then of those from which no test was reached, the nearest first."""
    tested = _leading_to_tests(spread)
    ended = [c for c in spread.chains.values() if c.entity in spread.followed and c.entity not in tested]
    ended = sorted(
        (c for c in ended if c.entity != asked and not c.entity.is_test), key=lambda c: (c.cost, c.entity.id)
    )
    symbols = [*([asked] if asked else []), *(chain.entity for chain in ended)]
    found = await dependents.unseen({one: spread.followed.get(one, ()) for one in symbols})
    details: defaultdict[UnseenReason, list[str]] = defaultdict(list)
    for one in symbols:
        for way in found[one]:
            details[way.reason].append(way.detail if one == asked else f"{one.id}: {way.detail}")
    details["entry_point"] += (detail for chain in ended for detail in _at_top_level(spread, chain))
    return tuple(Unseen(reason=reason, detail=_first_few(own)) for reason, own in details.items() if own)


def loses_no_test(gap: Gap) -> bool:
    """A test comes to a call of such a value only once that code has run, and the walk finds what runs that code."""
    return gap.detail.endswith(BY_FUNCTIONS)


def _leading_to_tests(spread: Spread) -> set[Entity]:
    used: defaultdict[Entity, list[Entity]] = defaultdict(list)
    for target, edges in spread.followed.items():
        for edge in (edge for edge in edges if via_of(edge) not in ("import", "type", "implicit")):
            used[edge.dependent].append(target)
    queue = [one for one in spread.chains if one.is_test_case]
    tested = set(queue)
    for one in queue:
        queue += (new := set(used[one]) - tested)
        tested |= new
    return tested


def _at_top_level(spread: Spread, chain: Chain) -> Iterator[str]:
    """Such code runs when its file is loaded. Where it builds a variable that is read, the walk went on."""
    file = chain.entity
    if not (file.is_file and file.language):
        return
    if not chain.edge:
        yield f"the top-level code of {file.path} runs wherever it is loaded"
    for use in (use for use in chain.uses if via_of(use) not in ("import", "type")):
        holder = next(file.document.around(use.written.offset), None)
        if not (holder and spread.followed.get(holder, holder in spread.chains)):
            yield f"{file.path}:{use.written.place.line} uses {use.target.name} wherever that file is loaded"
            return


def _first_few(details: list[str]) -> str:
    return "; ".join(details[:_NAMED]) + f"; and {len(details) - _NAMED} more" * (len(details) > _NAMED)
