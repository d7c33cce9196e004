"""The entry points that may fit a task: handlers of routes and RPCs, commands and queued tasks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from bridge.base.facts.routing import ANY_METHOD
from bridge.features.common.search.words import words_of
from bridge.graph.http.routes.table import DeclaredRoute, RouteTable, declared_routes
from bridge.graph.http.routes.views import view_methods
from bridge.index.document import Entity
from bridge.languages.frameworks import framework_table
from bridge.semantics.pacing import paced


class CommandPlace(Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    name: str
    label: str
    sign: str = ""


class EntryHabits(Struct, frozen=True, forbid_unknown_fields=True):
    marks: dict[str, str]
    places: tuple[CommandPlace, ...]
    methods: dict[str, str]
    deeds: dict[str, str]


class Way(NamedTuple):
    """How an entry point is reached."""

    method: str
    """An HTTP method, or `rpc`, `command` or `task`."""
    address: str = ""

    def __str__(self) -> str:
        return f"{self.method} {self.address}".strip()


Entries = dict[Entity, list[Way]]


@cache
def entry_habits() -> EntryHabits:
    return framework_table("entries", EntryHabits)


def deeds_of(entry: Entity, ways: Iterable[Way]) -> frozenset[str]:
    """The words for what an entry point does, with which the names on its way to storage tend to begin."""
    usual = " ".join(entry_habits().deeds.get(way.method, "") for way in ways)
    return frozenset([*words_of(entry.name)[:1], *words_of(usual)])


async def entry_points(table: RouteTable, words: Iterable[str], hits: Iterable[Entity]) -> Entries:
    """Routes that share a word with the task or name one of its hits, and the hits that are entry points."""
    found = list(hits)
    entries = await _routed(table, set(words), {name for one in found for name in (one.name, one.qualifier)})
    served = await table.services.served_by_each(one for one in found if one.kind == "method")
    for one, rpcs in served.items():
        entries.setdefault(one, []).extend(Way("rpc", rpc.declaration.qualified) for rpc in rpcs)
    for one, label in _started(found):
        entries.setdefault(one, [Way(label)])
    scope = table.reader.scope
    return {one: ways for one, ways in entries.items() if scope.admits_symbol(one) and not one.is_test}


async def _routed(table: RouteTable, words: set[str], names: set[str]) -> Entries:
    declared, _ = await declared_routes(table, tests=False)
    patterns = {one: await table.patterns_of(one) async for one in paced(declared)}
    # A handler that is only named takes a request to a server to find.
    wanted = [
        one
        for one, own in patterns.items()
        if own and (one.endpoint.handler.offset >= 0 or _may_fit(one, own[0].text, words, names))
    ]
    entries: Entries = defaultdict(list)
    for one, served in (await table.handlers_of(wanted)).items():
        if served.handler and not table.services.is_in_schema(served.handler):
            for handler, method in _by_method(one, served.handler):
                entries[handler].append(Way(method, patterns[one][0].text))
    return dict(entries)


def _may_fit(route: DeclaredRoute, pattern: str, words: set[str], names: set[str]) -> bool:
    handler = route.endpoint.handler
    written = " ".join([handler.controller, handler.action, *(name.text for name in handler.names)])
    return not (words.isdisjoint(words_of(f"{pattern} {written}")) and names.isdisjoint(re.findall(r"\w+", written)))


def _by_method(route: DeclaredRoute, handler: Entity) -> Iterator[tuple[Entity, str]]:
    own = view_methods(route.endpoint, handler)
    yield from ((one, method) for method, one in own.items())
    if not own and not handler.is_file:
        yield from ((handler, method) for method in route.endpoint.methods or (ANY_METHOD,))


def _started(hits: list[Entity]) -> Iterator[tuple[Entity, str]]:
    """A command's words are often in its file's name or its help, and not in its function."""
    habits = entry_habits()
    for one in hits:
        yield from ((one, habits.marks[mark]) for mark in one.marks if mark in habits.marks and one.is_callable)
    for document in dict.fromkeys(one.document for one in hits):
        for place in (place for place in habits.places if re.search(place.path, document.path)):
            code = (one for one in document.entities() if one.is_callable or one.kind == "variable")
            fitting = (one for one in code if re.fullmatch(place.name, one.name))
            yield from ((one, place.label) for one in fitting if re.search(place.sign, _head(one)))


def _head(one: Entity) -> str:
    return one.document.line(one.declaration.line)
