"""A call that declares a route or a mount, as value flow reads it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.base.facts.expressions import Applied, Expression, Held
from bridge.base.facts.routing import (
    ComputedParts,
)
from bridge.graph.http.routes.computed.cases import Choice, RunCase
from bridge.graph.http.routes.computed.targets import named_parts
from bridge.semantics.flow.code import Sources
from bridge.syntax.routes.frameworks import Framework, frameworks

_WORD = re.compile(rb"[\w$\x80-\xff]+")


class Registration(NamedTuple):
    """The expressions of a `ComputedParts`. One that is written out is None."""

    path: str
    parts: ComputedParts
    on: Expression | None
    text: Expression | None
    target: Expression | None
    methods: Expression | None
    name: Expression | None

    @property
    def framework(self) -> Framework:
        return frameworks()[self.parts.framework]

    def option(self, role: str, case: RunCase) -> Expression | None:
        """One that the call does not name, but passes on."""
        keyword = self.framework.option_keywords.get(role)
        users = (user for one in (self.text, self.target) if one for user in one.users)
        call = next((one for one in users if isinstance(one, Applied)), None)
        return case.keyword(call, keyword) if call and keyword else None

    def choices(self, case: RunCase) -> Iterator[Choice]:
        targets = named_parts(self.target, case, self.framework.adapters)[:1] if self.target else []
        routers = [case.origin(self.on)] if self.on and self.framework.evaluates_routers else []
        yield from filter(None, map(case.choice_at, (*targets, *routers)))
        yield from case.choices_in(filter(None, (self.text, self.methods, self.name)))


def registration_of(sources: Sources, path: str, parts: ComputedParts) -> Registration:
    spans = (parts.on, parts.path, parts.target, parts.methods, parts.name)
    return Registration(path, parts, *(_expression_in(sources, path, one) for one in spans))


def _expression_in(sources: Sources, path: str, span: tuple[int, int] | None) -> Expression | None:
    """The outermost one. None if it has no name in it."""
    if not span:
        return None
    start, end = span
    words = _WORD.finditer(sources.document(path).near(start, end), start, end)
    found = next(filter(None, (sources.named_at(path, word.start()) for word in words)), None)
    while found:
        outer = (user for user in found.users if not isinstance(user, Held) and start <= user.offset < end)
        if not (user := next(outer, None)):
            break
        found = user
    return found
