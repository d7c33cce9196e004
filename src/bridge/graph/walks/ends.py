"""Where a walk towards the tests ended, although something that it cannot see leads on from there."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from bridge.base.records import Gap, Unseen, UnseenReason
from bridge.graph.edges import Edge
from bridge.graph.http.requests.gaps import is_untested_client
from bridge.graph.merge import first_few
from bridge.graph.source import HANDED_ON
from bridge.graph.walks.chains import Chain, via_of
from bridge.graph.walks.dependents import Dependents
from bridge.graph.walks.spread import Spread
from bridge.index.document import Entity
from bridge.languages.imports import export_names


async def unseen_on_the_way(spread: Spread, dependents: Dependents, asked: Entity | None = None) -> tuple[Unseen, ...]:
    """Of the symbol that was asked about, and then of those from which no test was reached, the nearest first."""
    ended = [chain for chain in _ended(spread) if chain.entity != asked]
    ended = [chain for chain in ended if not is_untested_client(dependents.reader, chain.entity.path)]
    symbols = [*([asked] if asked else []), *(chain.entity for chain in ended)]
    found = await dependents.unseen({one: spread.followed.get(one, ()) for one in symbols})
    details: defaultdict[UnseenReason, list[str]] = defaultdict(list)
    for one in symbols:
        for way in found[one]:
            details[way.reason].append(way.detail if one == asked else f"{one.id}: {way.detail}")
    details["entry_point"] += (detail for chain in ended for detail in _at_top_level(spread, chain))
    return tuple(Unseen(reason=reason, detail=first_few(own)) for reason, own in details.items() if own)


async def run_ahead_of_tests(spread: Spread, dependents: Dependents) -> set[str]:
    """The ids of the symbols that may be handed on before any test runs: as a file is loaded, or for a framework.

    Any other was handed on within the test that comes to a call of it, and the walk has that test.
    """
    edges = (edge for own in spread.followed.values() for edge in own if edge.site and _leads_on(edge))
    loaded = {edge.target for edge in edges if _acts_at_load(edge)}
    found = await dependents.unseen({chain.entity: spread.followed[chain.entity] for chain in _ended(spread)})
    called = {one for one, ways in found.items() if any(way.reason != "entry_point" for way in ways)}
    ahead, reader = _leading_to(spread, [*loaded, *called, *spread.beyond, *spread.hubs]), dependents.reader

    def is_handed_on_early(one: Entity) -> bool:
        reads = [edge for edge in spread.followed.get(one, ()) if edge.site and edge.kind == "read"]
        tested = (edge for edge in reads if not is_untested_client(reader, edge.dependent.path))
        is_read_early = any(edge.dependent in ahead or _acts_at_load(edge) for edge in tested)
        return is_read_early or not reads or one in spread.hubs or bool(export_names(reader.snapshot, one))

    return {one.id for one in ahead if is_handed_on_early(one)}


def loses_no_test(gap: Gap, ahead: Collection[str]) -> bool:
    symbol, is_about_a_value, _ = gap.detail.partition(f" {HANDED_ON}")
    return bool(is_about_a_value) and symbol not in ahead


def _acts_at_load(edge: Edge) -> bool:
    """Not where it only fills a variable, since the walk goes on from that to its readers."""
    site, user = edge.written, edge.dependent
    if user.is_callable or user.kind == "property" or not user.language:
        return False
    holder = next(site.document.around(site.offset), None)
    return bool(site.call or site.taker) or not holder or holder.is_type


def _ended(spread: Spread) -> list[Chain]:
    tested = _leading_to(spread, [one for one in spread.chains if one.is_test_case])
    ended = (c for c in spread.chains.values() if c.entity in spread.followed and c.entity not in tested)
    return sorted((c for c in ended if not c.entity.is_test), key=lambda c: (c.cost, c.entity.id))


def _leading_to(spread: Spread, ends: list[Entity]) -> set[Entity]:
    used: defaultdict[Entity, list[Entity]] = defaultdict(list)
    for target, edges in spread.followed.items():
        for edge in filter(_leads_on, edges):
            used[edge.dependent].append(target)
    found = set(ends)
    for one in ends:
        ends += (new := set(used[one]) - found)
        found |= new
    return found


def _leads_on(edge: Edge) -> bool:
    return via_of(edge) not in ("import", "type", "implicit")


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
