"""The places in code that listen to an event, and those that may send one."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from bridge.base.facts.expressions import Applied, CodeScope, CodeUnit, Display, Expression, Member
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.written import arguments_at, last_name
from bridge.index.document import Document
from bridge.languages.frameworks.events import EventRules


class Listening(NamedTuple):
    offset: int
    channel: Expression
    """The signal or the emitter."""
    listener: Expression | None
    name: Expression | None = None
    sender: Expression | None = None
    """The only one whose events it wants."""


class Sending(NamedTuple):
    document: Document
    callee: Expression
    call: Applied

    @property
    def receiver(self) -> Expression | None:
        return self.callee.of if isinstance(self.callee, Member) else None


def argument(call: Applied, *places: str) -> Expression | None:
    return next(iter(arguments_at(call, places)), None)


def listening_words(rules: EventRules) -> frozenset[str]:
    return rules.listening | rules.decorators | rules.filtering


class EventSites:
    def __init__(self, code: CodeNames, rules: EventRules) -> None:
        self._sources = code.flow.sources
        self._rules = rules

    def listenings(self, document: Document, offsets: Iterable[int]) -> Iterator[Listening]:
        """Those whose called name is at one of the offsets."""
        for unit, callee in self._named(document, offsets):
            call = callee.call
            decorated = next((one for one in unit.scopes.values() if (call or callee) in one.decorators), None)
            yield from self._listenings(callee, call, decorated)

    def _listenings(self, callee: Expression, call: Applied | None, decorated: CodeScope | None) -> Iterator[Listening]:
        rules, word, offset = self._rules, last_name(callee), callee.offset
        function = decorated.definition if decorated else None
        if word in rules.decorators and call and function and (given := argument(call, "0", "signal")):
            for channel in given.parts() if isinstance(given, Display) else [given]:
                yield Listening(offset, channel, function, sender=argument(call, "sender"))
        elif not isinstance(callee, Member):
            return
        elif function:
            sender = argument(call, "0", "sender") if call and word in rules.filtering else None
            yield Listening(offset, callee.of, function, sender=sender)
        elif call and rules.has_names:
            yield Listening(offset, self._chain_start(callee.of), argument(call, "1"), name=argument(call, "0"))
        elif call:
            yield Listening(offset, callee.of, argument(call, "0", "receiver"), sender=argument(call, "1", "sender"))

    def _chain_start(self, emitter: Expression) -> Expression:
        """Each call in `bus.on(…).on(…)` returns the emitter."""
        while isinstance(emitter, Applied) and isinstance(emitter.callee, Member):
            if emitter.callee.name not in self._rules.listening:
                break
            emitter = emitter.callee.of
        return emitter

    def calls(self, document: Document, words: Collection[str]) -> Iterator[Sending]:
        offsets = sorted(at for at, _ in document.offsets_of_each(words) if document.call_at(at))
        yield from self.calls_at(document, offsets)

    def calls_at(self, document: Document, offsets: Iterable[int]) -> Iterator[Sending]:
        for _, callee in self._named(document, offsets):
            if call := callee.call:
                yield Sending(document, callee, call)

    def _named(self, document: Document, offsets: Iterable[int]) -> Iterator[tuple[CodeUnit, Expression]]:
        for offset in offsets if self._sources.is_followed(document.path) else ():
            unit = None if document.is_prose(offset) else self._sources.unit_at(document.path, offset)
            if unit and (named := unit.named.get(offset)):
                yield unit, named
