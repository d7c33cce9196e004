"""Keeps the set of values at one place small, since each is passed on to all that depends on the place."""

from collections.abc import Collection

from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.flow.values import (
    ANY_TEXT,
    CUT,
    OTHER,
    Container,
    Foreign,
    Generator,
    Instance,
    Number,
    Plain,
    Rest,
    Text,
    Value,
)

_MOST_OF_A_KIND = 100
_MOST_FOR_A_URL = 400
_FEW: dict[type[Value], int] = {Instance: 24, Container: 10, Generator: 4, Rest: 6, Foreign: 4, Text: 6, Number: 3}


class Narrowing:
    def __init__(self, hierarchy: Hierarchy, *, keeps_texts: bool) -> None:
        self._hierarchy = hierarchy
        self._keeps_texts = keeps_texts
        # One place in a program's client holds an object for each part of its API.
        self._most = {kind: most for kind, most in _FEW.items() if not keeps_texts or kind in (Generator, Rest, Number)}

    def __call__(self, known: Collection[Value], value: Value) -> Value | None:
        kind = type(value)
        if isinstance(value, Instance) and self._is_covered(known, value):
            return None
        most = self._most.get(kind, _MOST_FOR_A_URL if self._keeps_texts else _MOST_OF_A_KIND)
        if kind is Plain or len(known) < most or sum(type(one) is kind for one in known) < most:
            return value
        is_plain = kind is Number or (isinstance(value, Foreign) and value.made_by)
        return ANY_TEXT if kind is Text and not self._keeps_texts else OTHER if is_plain else CUT

    def _is_covered(self, known: Collection[Value], value: Instance) -> bool:
        """An object that may be of any subclass stands for those of a given one."""
        bases = [one.type for one in known if isinstance(one, Instance) and one.is_open]
        return (
            bool(bases)
            and self._hierarchy.is_loaded(value.type)
            and not self._hierarchy.lineage(value.type).isdisjoint(bases)
        )
