"""`cycles`: the files and packages that import each other, and the imports to cut."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from bridge.base.records import Answer
from bridge.base.results.upkeep import ClosingImport, Cycle, CyclesResult
from bridge.base.verbs import Cycles, listed
from bridge.features.common.arrange import paged
from bridge.features.common.query import Query
from bridge.features.cycles.cuts import MOST_EXACT, best_order
from bridge.graph.walks.cycles import cyclic_groups, on_cycles
from bridge.index.snapshot import Snapshot
from bridge.languages.deferred_imports import is_deferred
from bridge.semantics.binding.module_uses import imports_in
from bridge.semantics.pacing import paced
from bridge.semantics.scope import named_scope


class _Link(NamedTuple):
    path: str
    offset: int
    file: str


async def cycles(query: Query, verb: Cycles) -> Answer[CyclesResult]:
    snapshot, languages = query.snapshot, query.reader.languages
    place = named_scope(snapshot, listed(verb.paths))
    query.reader.account_for_unread([""], scope=query.scope)
    links = [
        _Link(path, one.offset, one.files[0])
        async for path in paced(filter(query.scope.admits_path, sorted(snapshot.entries)))
        for one in imports_in(snapshot, path)
    ]
    of_files = [link for link in links if not languages[snapshot.language_of(link.path) or ""].imports_folders]
    of_files += [
        link._replace(file=package)
        async for link in paced(of_files)
        for package in languages[snapshot.language_of(link.path) or ""].packages_run(snapshot, link.path, link.file)
    ]
    # A package's tests may import what depends on it.
    of_packages = [link for link in links if verb.tests == "only" or not snapshot.is_test(link.path)]
    found: list[Cycle] = []
    left_out: set[tuple[str, int]] = set()
    levels: list[tuple[Literal["files", "packages"], list[_Link], Callable[[str], str]]] = [
        ("files", of_files, str),
        ("packages", of_packages, _folder),
    ]
    for between, own, node_of in levels:
        arrows: defaultdict[tuple[str, str], list[_Link]] = defaultdict(list)
        pairs = [((node_of(link.path), node_of(link.file)), link) for link in dict.fromkeys(own)]
        # Only a file that is on a cycle is parsed for when its imports run.
        cyclic = on_cycles(pair for pair, _ in pairs if pair[0] != pair[1])
        async for pair, link in paced(each for each in pairs if each[0] in cyclic):
            if verb.all or not is_deferred(snapshot, snapshot.document(link.path), link.offset, [link.file]):
                arrows[pair].append(link)
            elif place.admits_path(link.path):
                left_out.add(link[:2])
        for group in map(set, cyclic_groups(arrows)):
            inside = {pair: each for pair, each in arrows.items() if group.issuperset(pair)}
            if any(place.admits_path(link.path) for each in inside.values() for link in each):
                found.append(await _cycle(snapshot, between, inside))
    found.sort(key=lambda cycle: (cycle.between, len(cycle.paths), cycle.paths))
    result = CyclesResult(
        query=" ".join(listed(verb.paths)) or ".",
        cycles=paged(verb, found),
        total=len(found),
        counts=dict(Counter[str](cycle.between for cycle in found)),
        left_out=len(left_out),
    )
    return query.answer([result])


def _folder(path: str) -> str:
    return posixpath.dirname(path) or "."


async def _cycle(
    snapshot: Snapshot, between: Literal["files", "packages"], arrows: dict[tuple[str, str], list[_Link]]
) -> Cycle:
    order = await best_order({pair: len(links) for pair, links in arrows.items()})
    places = {node: at for at, node in enumerate(order)}
    closing: Sequence[tuple[_Link, str]] = sorted(
        (link, end) for (start, end), links in arrows.items() if places[end] < places[start] for link in links
    )
    rows = tuple(_row(snapshot, link, target) for link, target in closing)
    return Cycle(between=between, paths=tuple(order), imports=rows, fewest=len(order) <= MOST_EXACT or len(rows) == 1)


def _row(snapshot: Snapshot, link: _Link, target: str) -> ClosingImport:
    document = snapshot.document(link.path)
    line = document.line_of(link.offset)
    return ClosingImport(path=link.path, line=line, text=document.line(line).strip()[:160], target=target)
