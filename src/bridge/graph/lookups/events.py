"""Whether a call sends the signal or the event that something listens to."""

import re
from typing import Literal, NamedTuple

from bridge.base.facts.expressions import Applied, Constant, Defined, Expression, Member
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.event_sites import Listening, Sending, argument
from bridge.graph.lookups.written import dotted_words, last_name
from bridge.graph.spellings import parts_of
from bridge.index.document import Entity
from bridge.languages.frameworks.events import EventRules
from bridge.languages.imports import imported_names
from bridge.semantics.binding.binder import Binder
from bridge.semantics.flow.records import Records
from bridge.semantics.flow.values import UNKNOWN, Class, Foreign, Function, Instance, Super, Text, Value

Reaches = Literal["dispatch", "possible"] | None
_LIBRARY, _REGISTRY = "<a library>", "<named by a string>"
# From a class by its manager and by calls. Any further attribute may be another class's record.
_TO_A_RECORD = r"(?:\(\)|\.\w+)?(?:\.\w+\(\))*"


class SignalIdentity(NamedTuple):
    word: str
    """Its own name, whatever an import calls it."""
    home: str
    """The id of its variable, or where else it comes from. Empty if that is not known."""

    @property
    def is_a_librarys(self) -> bool:
        return self.home == _LIBRARY


class Events:
    """It follows values, so who wants an answer that is the same in any batch takes a new one for each symbol."""

    def __init__(self, code: CodeNames, binder: Binder, rules: EventRules) -> None:
        self._code = code
        self._binder = binder
        self._rules = rules
        self._signals: dict[Expression, SignalIdentity] = {}

    async def listeners(self, listening: Listening) -> list[Entity]:
        """None for a function without a name."""
        sources, given = self._code.flow.sources, listening.listener
        if isinstance(given, Defined):
            scopes = [given.inner]
        else:
            functions = (one for one in await self._values(given) if isinstance(one, Function))
            scopes = [scope for one in functions if (scope := sources.scope(one.path, one.body))]
        found = (sources.entity(scope) for scope in scopes if scope.path in self._code.snapshot.entries)
        return [one for one in found if one and one.is_callable]

    async def implied_calls(self, listening: Listening) -> frozenset[str]:
        """The calls in which a library sends its own signal."""
        rules = self._rules
        if rules.has_names or not (signal := await self.signal(listening.channel)).is_a_librarys:
            return frozenset()
        return rules.sent_by_methods.get(signal.word) or rules.sent_by_functions.get(signal.word, frozenset())

    async def reaches(self, sending: Sending, listening: Listening) -> Reaches:
        word = last_name(sending.callee)
        if word in self._rules.sending and (channel := sending.receiver):
            by = self._by_name if self._rules.has_names else self._by_signal
            return await by(channel, sending, listening)
        if word not in await self.implied_calls(listening):
            return None
        if (await self.signal(listening.channel)).word in self._rules.sent_by_methods:
            return await self._by_record(sending, listening)
        return await self._by_function(sending, listening)

    async def _by_signal(self, channel: Expression, sending: Sending, listening: Listening) -> Reaches:
        sent, heard = await self.signal(channel), await self.signal(listening.channel)
        is_known = bool(sent.home and heard.home)
        if not sent.word or sent.word != heard.word or (is_known and sent.home != heard.home):
            return None
        wanted = {one.type for one in await self._values(listening.sender) if isinstance(one, Class)}
        if not wanted:
            return "dispatch" if is_known else "possible"
        given = await self._values(argument(sending.call, "0", "sender"))
        classes = [one for one in given if isinstance(one, Class)]
        if any(one.type in wanted for one in classes):
            return "dispatch" if is_known else "possible"
        is_another = bool(given) and classes == given and not any(one.is_open for one in classes)
        return None if is_another else "possible"

    async def signal(self, channel: Expression) -> SignalIdentity:
        if channel not in self._signals:
            self._signals[channel] = self._registered(channel) or await self._signal(channel)
        return self._signals[channel]

    async def _signal(self, channel: Expression) -> SignalIdentity:
        code, word = self._code, last_name(channel)
        document, found = code.reader.document(channel.scope.path), code.symbols(channel)
        root = next(iter(dotted_words(channel)), "")
        imports = imported_names(code.snapshot, document).get(root, ())
        if not found and imports and not code.symbols(_root_of(channel)):
            is_bare = not isinstance(channel, Member)
            return SignalIdentity((is_bare and imports[0].member) or word, _LIBRARY)
        if not found and isinstance(channel, Member):
            place = document.place(channel.offset)
            binding = (await self._binder.bind([place]))[place]
            if binding.gap:
                code.reader.caveats.add(binding.gap)
            found = list(binding.symbols)
        if not found:
            assigned = (self._registered(one) for one in channel.scope.assigned.get(word, ()))
            return next(filter(None, assigned), SignalIdentity(word, ""))
        variable = found[0]
        unit = code.flow.sources.unit_at(variable.path, variable.part.offset)
        scopes = (unit.top, *unit.scopes.values()) if unit else ()
        values = (one for scope in scopes for one in scope.assigned.get(variable.name, ()))
        assigned = (self._registered(one) for one in values if variable.holds(one.offset))
        return next(filter(None, assigned), SignalIdentity(variable.name, variable.id))

    def _registered(self, value: Expression) -> SignalIdentity | None:
        """Every `signal("paid")` is the same one."""
        if not (isinstance(value, Applied) and last_name(value.callee) in self._rules.naming):
            return None
        name = argument(value, "0", "name")
        return SignalIdentity(str(name.value), _REGISTRY) if isinstance(name, Constant) else None

    async def _by_function(self, sending: Sending, listening: Listening) -> Reaches:
        """It comes from the same library as the signal."""
        libraries = [
            {one.name.partition(".")[0] for one in await self._values(expression) if isinstance(one, Foreign)}
            for expression in (sending.callee, listening.channel)
        ]
        return "dispatch" if libraries[0] & libraries[1] else None

    async def sender_word(self, listening: Listening) -> str:
        """What code that has a record of the sender's class is likely to spell."""
        if not (sender := listening.sender):
            return ""
        if classes := await self._sender_classes(sender):
            return classes[0].name
        if isinstance(sender, Constant):
            return str(sender.value).rpartition(".")[2]
        return last_name(sender.callee if isinstance(sender, Applied) else sender)

    async def _sender_classes(self, sender: Expression) -> list[Entity]:
        classes: list[Entity] = []
        for one in await self._values(sender):
            if isinstance(one, Class):
                classes.append(one.type)
            elif isinstance(one, Text):
                app, _, name = one.text.rpartition(".")
                named = self._code.reader.named(name, sender.scope.path) if name.isidentifier() else ()
                classes += [each for each in named if each.is_type and f"/{app}/" in f"/{each.path}"]
        return classes

    async def _by_record(self, sending: Sending, listening: Listening) -> Reaches:
        """A record sends with its own class, so a subclass's does not count."""
        if not (sending.receiver and listening.sender):
            return None
        classes, values = await self._sender_classes(listening.sender), await self._values(sending.receiver)
        await self._code.hierarchy.load(classes)
        outside = [one.name for one in await self._values(listening.sender) if isinstance(one, Foreign)]
        verdicts: set[Reaches] = {self._record_is(one, classes, outside) for one in values}
        if verdicts - {None}:
            return "dispatch" if "dispatch" in verdicts else "possible"
        if any(isinstance(one, Instance | Super) for one in values):
            return None
        start = _root_of(sending.receiver)
        words = ["".join(parts_of(last_name(one))) for one in (sending.receiver, start)]
        wanted = (await self.sender_word(listening)).lower()
        return "possible" if wanted and any(word.endswith((wanted, f"{wanted}s")) for word in words) else None

    def _record_is(self, value: Value, classes: list[Entity], outside: list[str]) -> Reaches:
        if isinstance(value, Records | Super):
            value = value.record if isinstance(value, Records) else value.receiver
        if isinstance(value, Foreign):
            is_its_own = any(re.fullmatch(re.escape(one) + _TO_A_RECORD, value.name) for one in outside)
            return "dispatch" if is_its_own else None
        if not isinstance(value, Instance | Class):
            return None
        if value.type in classes:
            return "dispatch"
        if value.is_open and any(self._code.hierarchy.extends(one, value.type) for one in classes):
            return "possible"
        # A form or a serializer saves the record that it is for.
        text = value.type.document.text(value.type.part.start, value.type.part.end)
        named = re.findall(rf"\b{self._rules.record_attribute}\s*=\s*(?:\w+\.)*(\w+)", text)
        return "possible" if any(one.name in named for one in classes) else None

    async def names(self, expression: Expression | None) -> set[str]:
        """What an event's name spells. A symbol, or a constant that is not followed, stands for itself."""
        if isinstance(expression, Constant):
            return {str(expression.value)}
        texts = {one.text for one in await self._values(expression) if isinstance(one, Text) and one.text.isprintable()}
        return texts or ({last_name(expression)} if self._code.symbols(expression) else set())

    async def _by_name(self, emitter: Expression, sending: Sending, listening: Listening) -> Reaches:
        shared = await self.names(argument(sending.call, "0")) & await self.names(listening.name)
        if not shared:
            return None
        sent, heard = await self._emitters(emitter), await self._emitters(listening.channel)
        await self._code.hierarchy.load(one.type for one in (*sent, *heard) if isinstance(one, Instance))
        verdicts: set[Reaches] = {self._is_same(one, other) for one in sent for other in heard}
        if "dispatch" in verdicts:
            return "dispatch"
        is_open = not (sent and heard) and not shared <= self._rules.common
        return "possible" if "possible" in verdicts or is_open else None

    async def _emitters(self, expression: Expression) -> list[Instance | Foreign]:
        """Empty if it is not known."""
        values = [one.receiver if isinstance(one, Super) else one for one in await self._values(expression)]
        made = (one for one in values if isinstance(one, Foreign) and (one.made_by or self._is_emitter(one)))
        return [*(one for one in values if isinstance(one, Instance)), *made]

    def _is_emitter(self, value: Foreign) -> bool:
        return bool(re.search(self._rules.emitters, value.name))

    def _is_same(self, one: Instance | Foreign, other: Instance | Foreign) -> Reaches:
        if isinstance(one, Instance) and isinstance(other, Instance):
            pairs = ((one, other), (other, one))
            is_heir = any(up.is_open and self._code.hierarchy.extends(down.type, up.type) for up, down in pairs)
            return "dispatch" if one.type == other.type or is_heir else None
        if not (isinstance(one, Foreign) and isinstance(other, Foreign)):
            return None
        if one.name != other.name or _made_at(one) != _made_at(other):
            return None
        # What a socket emits goes to its other end.
        return "dispatch" if self._is_emitter(one) else "possible"

    async def _values(self, expression: Expression | None) -> list[Value]:
        if not expression:
            return []
        return await self._code.values([self._code.flow.value(expression)]) or [UNKNOWN]


def _made_at(value: Foreign) -> tuple[str, int] | None:
    call = value.made_by.call if value.made_by else None
    return (call.scope.path, call.offset) if call else None


def _root_of(expression: Expression) -> Expression:
    while isinstance(expression, Member | Applied):
        expression = expression.of if isinstance(expression, Member) else expression.callee
    return expression
