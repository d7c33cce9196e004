"""Sending a signal or an event calls what listens to it."""

from collections.abc import AsyncIterator, Collection, Iterable, Sequence

from bridge.base.facts.expressions import Defined, Expression
from bridge.graph.boundaries.boundary import is_code_of
from bridge.graph.edges import Edge, EdgeKind
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.event_sites import EventSites, Listening, Sending, argument, listening_words
from bridge.graph.lookups.events import Events, Reaches
from bridge.graph.lookups.written import last_name
from bridge.graph.source import EdgeSource, Inquiry, Known, Opening
from bridge.index.document import Document, Entity
from bridge.index.generated import is_built_path
from bridge.languages.frameworks.events import EventRules
from bridge.languages.frameworks.lookups import frameworks_in
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.parts import Semantics
from bridge.semantics.texts import is_old_migration

_Places = dict[tuple[Document, int], Edge | None]
"""The called names that may make a listener of a symbol, each with the use of it in that call. A decorator has none."""


class EventSource(EdgeSource):
    kinds = frozenset({"call", "implicit"})

    def __init__(self, semantics: Semantics) -> None:
        self._semantics = semantics
        self._snapshot = semantics.reader.snapshot

    def _rules(self, symbol: Entity) -> list[EventRules]:
        frameworks = frameworks_in(self._snapshot, self._snapshot.family_of(symbol.path))
        return [one.events for one in frameworks if one.events]

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        kinds = ("read", "call", "write") if "implicit" in inquiry.relation.kinds else ("read",)
        async for target in paced(one for one in inquiry.targets if not (one.is_test_case or one.is_title)):
            uses = [edge for edge in known[target] if edge.kind in kinds and not edge.is_aside]
            for rules in self._rules(target):
                if places := _registering(target, rules, uses):
                    edges += [edge async for edge in _EventSearch(self._semantics, rules).senders(target, places)]
        scope = inquiry.scope
        return [edge for edge in edges if not scope or scope.admits_at(edge.written.document, edge.written.offset)]

    async def outgoing(
        self, callers: Sequence[Entity], among: Collection[Entity] | None, known: Known
    ) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for caller in paced(callers):
            for rules in self._rules(caller):
                implied = (*rules.sent_by_methods.values(), *rules.sent_by_functions.values())
                words = rules.sending.union(*implied)
                calls = (one for one in caller.calls() if one.name in words and is_code_of(caller, one.offset))
                if offsets := [one.offset for one in calls]:
                    edges += [edge async for edge in _EventSearch(self._semantics, rules).listeners(caller, offsets)]
        return edges

    async def openings(self, targets: Sequence[Entity], known: Known) -> Iterable[Opening]:
        found: list[Opening] = []
        async for target in paced(one for one in targets if one.is_callable):
            for rules in (one for one in self._rules(target) if not one.has_names):
                if places := _registering(target, rules, known[target]):
                    found += await _EventSearch(self._semantics, rules).openings(target, places)
        return found


def _registering(target: Entity, rules: EventRules, uses: Iterable[Edge]) -> _Places:
    words, document, part = listening_words(rules), target.document, target.part
    places: _Places = {}
    for word in sorted(words) if target.is_callable else ():
        places |= {(document, at): None for at in document.offsets_between(word, part.start, part.offset)}
    for use in sorted((one for one in uses if one.site), key=Edge.rank):
        site = use.written
        for call in (one for one in site.document.calls_around(site.offset) if one.name in words):
            places.setdefault((site.document, call.offset), use)
    return places


class _EventSearch:
    """For one symbol."""

    def __init__(self, semantics: Semantics, rules: EventRules) -> None:
        code = CodeNames(semantics)
        self._reader = semantics.reader
        self._rules = rules
        self._sites = EventSites(code, rules)
        self._events = Events(code, semantics.binder, rules)

    async def senders(self, target: Entity, places: _Places) -> AsyncIterator[Edge]:
        for (document, offset), use in places.items():
            for listening in self._sites.listenings(document, [offset]):
                if not (role := await self._role(target, listening, use)):
                    continue
                kind, is_sure = role
                async for sending in self._sendings(listening, target):
                    if reaches := await self._events.reaches(sending, listening):
                        yield _edge(sending, target, kind, reaches if is_sure else "possible")

    async def _role(self, target: Entity, listening: Listening, use: Edge | None) -> tuple[EdgeKind, bool] | None:
        """How the event runs the symbol, and whether that is sure."""
        listener, listeners = listening.listener, await self._events.listeners(listening)
        if target in listeners:
            return "call", True
        if not (use and listener) or use.written.offset < _start_of(listener):
            return None
        if isinstance(listener, Defined):
            # A listener without a name is no symbol, so a walk goes from what it uses straight to the sender.
            return "implicit", use.confidence != "possible"
        is_handed = target.is_callable and use.kind == "read" and not listeners
        return ("call", False) if is_handed else None

    async def _sendings(self, listening: Listening, target: Entity) -> AsyncIterator[Sending]:
        rules, events = self._rules, self._events
        self._reader.account_for_unread(rules.sending, self._reader.snapshot.family_of(target.path))
        async for document in paced(self._holding(rules.sending, target)):
            for sending in self._sites.calls(document, rules.sending):
                yield sending
        implied = await events.implied_calls(listening)
        # Nearly every file saves some record, so only those that name the sender are read.
        is_for_records = implied in rules.sent_by_methods.values()
        words = {await events.sender_word(listening)} - {""} if is_for_records else implied
        async for document in paced(self._holding(words, target)):
            for sending in self._sites.calls(document, implied):
                yield sending

    async def listeners(self, caller: Entity, offsets: list[int]) -> AsyncIterator[Edge]:
        words = listening_words(self._rules)
        for sending in self._sites.calls_at(caller.document, offsets):
            async for document in paced(self._holding(await self._words_of(sending), caller)):
                places = sorted(at for at, _ in document.offsets_of_each(words))
                for listening in self._sites.listenings(document, places):
                    if reaches := await self._events.reaches(sending, listening):
                        for listener in await self._events.listeners(listening):
                            yield _edge(sending, listener, "call", reaches)._replace(dependent=caller)

    async def _words_of(self, sending: Sending) -> set[str]:
        """A file that listens has one of them."""
        rules, word = self._rules, last_name(sending.callee)
        if word not in rules.sending:
            return {name for name, own in (rules.sent_by_methods | rules.sent_by_functions).items() if word in own}
        if rules.has_names:
            name = argument(sending.call, "0")
            return set(rules.listening) if await self._events.names(name) else set()
        channel = sending.receiver
        return {last_name(channel), (await self._events.signal(channel)).word} - {""} if channel else set()

    async def openings(self, target: Entity, places: _Places) -> list[Opening]:
        found: list[Opening] = []
        for listening in (one for document, at in places for one in self._sites.listenings(document, [at])):
            signal = await self._events.signal(listening.channel)
            if signal.is_a_librarys and target in await self._events.listeners(listening):
                detail = f"it listens to {signal.word}, which a library sends in more places than can be listed"
                found.append(Opening(target, "framework", detail))
        return found

    def _holding(self, words: Iterable[str], near: Entity) -> list[Document]:
        snapshot = self._reader.snapshot
        paths = {path for word in sorted(words) for path in snapshot.holding(word, snapshot.family_of(near.path))}
        own = (path for path in sorted(paths) if not (is_old_migration(path) or is_built_path(path)))
        return [one for one in map(self._reader.document, own) if not one.is_minified]


def _start_of(expression: Expression) -> int:
    if isinstance(expression, Defined):
        return expression.inner.start
    return min([expression.offset, *map(_start_of, expression.parts())])


def _edge(sending: Sending, listener: Entity, kind: EdgeKind, reaches: Reaches) -> Edge:
    site = Occurrence(sending.document, sending.callee.offset, last_name(sending.callee), "call")
    return Edge(site.caller, listener, kind, reaches or "possible", site, "event")
