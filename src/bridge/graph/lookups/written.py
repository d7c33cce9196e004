"""Finds the names in code that the frameworks' rules speak of."""

import re
from collections.abc import Iterator

from bridge.base.facts.expressions import (
    Applied,
    CodeScope,
    CodeUnit,
    Combined,
    Constant,
    Defined,
    Display,
    Expression,
    Member,
    Variable,
)
from bridge.base.facts.templates import Word
from bridge.graph.lookups.uses import InCode, Use
from bridge.index.document import Document
from bridge.index.quoting import QUOTES
from bridge.index.snapshot import Snapshot
from bridge.languages.frameworks.lookups import NameFramework, NameRule
from bridge.languages.imports import imported_names

_KEY = re.compile(rb"""(?:\[|\.(?P<getter>get|pop|setdefault)\()\s*(["'])(?P<name>\w+)\2\s*(?P<more>[,\])])""")
_STORED = re.compile(rb"\s*=(?!=)")
_DEFAULTED = re.compile(rb"\s*(?:or\b|\|\||\?\?)")
_EVERY, _ALL_KEYWORDS = "*", "**"


def last_name(expression: Expression | None) -> str:
    return expression.name if isinstance(expression, Variable | Member) else ""


def dotted_words(expression: Expression) -> list[str]:
    """Empty unless it is all names."""
    if isinstance(expression, Member):
        return [*words, expression.name] if (words := dotted_words(expression.of)) else []
    return [expression.name] if isinstance(expression, Variable) else []


def arguments_at(call: Applied, places: tuple[str, ...]) -> list[Expression]:
    """By position or keyword. `*` is all by position, and `**` the call itself, for its keywords."""
    plain = [slot.value for slot in call.arguments if not (slot.key or slot.spread)]
    found = [one for number, one in enumerate(plain) if str(number) in places or _EVERY in places]
    found += [slot.value for slot in call.arguments if slot.key in places]
    return [*found, *[call] * (_ALL_KEYWORDS in places)]


def has_default(use: Use) -> bool:
    """As `get("KEY", 1)` and `env.KEY || 1` have."""
    data, place = use.document.near(use.end), use.place
    rest = re.match(rb"""["']?\s*([,\])]?)""", data[use.end : use.end + 80])
    is_given = isinstance(place, InCode) and bool(place.call and place.call.arguments[1:])
    return is_given or bool(rest and (rest[1] == b"," or _DEFAULTED.match(data, use.end + rest.end())))


class WrittenUses:
    """Of one function, or of the rest of its file."""

    def __init__(self, snapshot: Snapshot, document: Document, unit: CodeUnit) -> None:
        self._snapshot = snapshot
        self._document = document
        self._unit = unit
        self._named = [(last_name(one), one) for one in unit.named.values()]
        self._names = {name for name, _ in self._named}

    def by(self, framework: NameFramework) -> Iterator[Use]:
        for rule in framework.rules:
            for word, place in self._of(InCode(framework, rule, self._unit.top)):
                yield Use(self._document, word.offset, word.text, rule.kind, place)

    def _wanted_by(self, rule: NameRule) -> list[tuple[str, Expression]]:
        """Most rules have nothing to say about most functions."""
        words = self._names.intersection((*rule.calls, *rule.items))
        if rule.owner == "callee" or rule.members:
            words.update(name for name in self._names if name[:1].isupper() or name.isupper())
        return [one for one in self._named if one[0] in words] if words else []

    def _of(self, base: InCode) -> Iterator[tuple[Word, InCode]]:
        rule = base.rule
        for name, named in self._wanted_by(rule):
            place = base._replace(scope=named.scope)
            is_on = not rule.on or (isinstance(named, Member) and last_name(named.of) in rule.on)
            if is_on and (name in rule.calls or (rule.owner == "callee" and name[:1].isupper())):
                yield from self._declared(named, place) if rule.declares else self._given(named, place)
            is_holder = name in rule.items and self._is_from(next(iter(dotted_words(named)), ""), rule.module)
            if is_holder and (key := _KEY.match(self._document.near(named.offset), _end_of(named))):
                is_stored = key["getter"] == b"setdefault" or _STORED.match(key.string, key.end())
                value = next(iter(self._stored(named, key.start("name"))), None)
                if bool(is_stored) == rule.declares or rule.is_lenient:
                    yield Word(key["name"].decode(), key.start("name")), place._replace(value=value)
            if isinstance(named, Member) and last_name(named.of) in rule.members and name.isupper():
                is_read = named.offset not in self._unit.stores
                if (is_read or rule.module) and self._is_from(last_name(named.of), rule.module):
                    yield Word(name, named.offset), place
        for scope in self._unit.scopes.values() if rule.attributes or rule.methods else ():
            yield from self._in_class(base._replace(scope=scope))

    def _given(self, callee: Expression, place: InCode) -> Iterator[tuple[Word, InCode]]:
        rule, call = place.rule, callee.call
        if not call or (rule.first and [last_name(one) for one in arguments_at(call, ("0",))] != [rule.first]):
            return
        own = place._replace(call=call)
        yield from ((word, own) for one in arguments_at(call, rule.at) for word in self._texts(one, rule))
        for slot in call.arguments if rule.keywords else ():
            if isinstance(slot.key, str) and slot.key_offset >= 0 and slot.key not in rule.not_keywords:
                yield Word(slot.key, slot.key_offset), own

    def _declared(self, callee: Expression, place: InCode) -> Iterator[tuple[Word, InCode]]:
        """By a decorator, or by a call that is given the function. Without a name of its own it has the function's."""
        call = callee.call
        scopes = self._unit.scopes.values()
        function = next((one.definition for one in scopes if (call or callee) in one.decorators), None)
        handed = (slot.value for slot in (call.arguments if call else ()) if last_name(slot.value))
        if not (function := function or next(handed, None)):
            return
        given = [word for one in (arguments_at(call, place.rule.at) if call else ()) for word in self._whole(one)]
        own = Word(self._document.word_at(function.offset), function.offset)
        yield (given or [own])[0], place._replace(call=call, value=function)

    def _stored(self, holder: Expression, key: int) -> list[Expression]:
        slots = (one.slot for one in self._unit.insertions.get(holder.offset, ()))
        return [slot.value for slot in slots if isinstance(slot.key, Constant) and slot.key.offset == key]

    def _in_class(self, place: InCode) -> Iterator[tuple[Word, InCode]]:
        rule, scope = place.rule, place.scope
        name = self._document.word_at(scope.offset)
        if scope.kind == "function":
            for prefix in (one for one in rule.methods if name.startswith(one) and name != one):
                yield Word(name.removeprefix(prefix), scope.offset + len(prefix)), place
        elif not rule.inside or name == rule.inside:
            values = (one for attribute in sorted(rule.attributes) for one in scope.assigned.get(attribute, ()))
            yield from ((word, place) for one in values for word in self._texts(one, rule, is_wanted=not rule.under))

    def _texts(self, start: Expression, rule: NameRule, *, is_wanted: bool = True) -> Iterator[Word]:
        """The strings that an expression is or lists, also through the variables of its function."""
        waiting, seen = [(start, is_wanted, False)], dict.fromkeys([start])
        for one, wanted, needs_list in waiting:
            inner: list[tuple[Expression, bool, bool]] = []
            match one:
                case Constant() if wanted and not needs_list:
                    yield from self._whole(one)
                case Display(is_mapping=True) if rule.under:
                    inner = [(slot.value, True, False) for slot in one.slots if slot.key == rule.under]
                case Display(is_mapping=True) if rule.kind == "field":
                    keys = (slot for slot in one.slots if isinstance(slot.key, str) and slot.key_offset >= 0)
                    yield from (Word(str(slot.key), slot.key_offset + 1) for slot in keys)
                case Display(is_mapping=False):
                    inner = [(slot.value, wanted, bool(slot.spread)) for slot in one.slots]
                case Combined(how="either" | "+"):
                    inner = [(each, wanted, needs_list or one.how == "+") for each in one.operands]
                case Variable():
                    values = _assigned(one.scope, one.name)
                    # A string that is added to is no whole name.
                    grows = any(isinstance(each, Combined) and each.how == "+" for each in values)
                    inner = [(each, wanted, needs_list or grows) for each in values]
                case _:
                    pass
            waiting += [each for each in inner if each[0] not in seen]
            seen |= dict.fromkeys(each[0] for each in inner)

    def _whole(self, one: Expression) -> list[Word]:
        if not (isinstance(one, Constant) and isinstance(one.value, str) and one.value):
            return []
        data, end = self._document.near(one.offset), one.offset + len(one.value.encode())
        return [Word(one.value, one.offset)] if data[one.offset - 1] in QUOTES and data[end:][:1] in QUOTES else []

    def _is_from(self, name: str, module: str) -> bool:
        imports = imported_names(self._snapshot, self._document).get(name, ()) if module else ()
        return not module or any(one.module == module for one in imports)


def _end_of(named: Expression) -> int:
    return named.offset + len(last_name(named).encode())


def _assigned(scope: CodeScope, name: str) -> list[Expression]:
    if name in scope.assigned or name in scope.parameters or not scope.parent:
        return [one for one in scope.assigned.get(name, ()) if not isinstance(one, Defined)]
    return _assigned(scope.parent, name)
