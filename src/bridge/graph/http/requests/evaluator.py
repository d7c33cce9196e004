"""Value flow for URLs: it knows what libraries make of them, and what a test's harness gives."""

import re
from functools import partial

from bridge.base.facts.expressions import Applied, CodeScope, Constant
from bridge.graph.http.requests.senders import conventions
from bridge.graph.http.requests.urls import NAMED, is_absolute, without_origin
from bridge.graph.http.values.texts import TextEvaluator
from bridge.index.snapshot import folders_around
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.texts import text_of
from bridge.semantics.flow.values import UNKNOWN, Application, Class, Container, Foreign, Frame, Function, Text, Value
from bridge.semantics.flow.variables import value_of

ANY_CALL = Application(None, None, (UNKNOWN,))
"""In a frame that arrives by this, every parameter is unknown."""

_WHOLE_URL = ("href", "pathname", "value")


class UrlEvaluator(TextEvaluator):
    def member(self, owner: Value, name: str, path: str) -> Cell:
        if isinstance(owner, Text) and name in _WHOLE_URL:
            return self.holding(Text(without_origin(owner.text)) if name == "pathname" else owner)
        return super().member(owner, name, path)

    def argument(self, scope: CodeScope, frame: Frame | None, position: int | None, name: str | None) -> Cell:
        arrival = frame.arrival if frame else None
        if arrival and arrival.application == ANY_CALL:
            return self._unknown
        if not arrival and name and self.is_run_by_harness(scope):
            return self._case(scope, name) or self._fixture(scope, name) or self._unknown
        # What all callers give would make each wrapper, and the library code under it, a client of every route.
        return super().argument(scope, frame, position, name) if arrival or self._keeps(scope) else self._unknown

    def _keeps(self, scope: CodeScope) -> bool:
        """A constructor or a factory, whose arguments outlast its call, or a callback that is written in place."""
        entity, users = self.sources.entity(scope), scope.definition.users if scope.definition else ()
        unit = self.sources.unit_at(scope.path, scope.body)
        is_factory = any(one.parent is scope and _is_kept(one) for one in (unit.scopes.values() if unit else ()))
        return bool(entity and entity.kind == "constructor") or is_factory or any(isinstance(u, Applied) for u in users)

    def _of_library(self, callee: Foreign, application: Application, call: Applied) -> Cell:
        known, name = conventions(), callee.name.rpartition(".")[2]
        given = [self.value(slot.value, application.frame) for slot in call.arguments[:2]]
        if given and name in known.reversers:
            return self.derived(given[0], "name", lambda value: Text(NAMED + _route_name(value) + NAMED))
        if given and name in known.unchanged:
            return self.derived(given[0], "unchanged", lambda value: self._got(value, call.scope.path))
        if given[1:] and name in known.joiners | known.url_classes:
            base, rest = given if name in known.joiners else given[::-1]
            self.solver.must_hold(base)
            return self.derived(base, rest, lambda start: self.derived(rest, start, lambda end: _resolved(start, end)))
        if given and name in known.url_classes:
            return given[0]
        return super()._of_library(callee, application, call)

    def _got(self, value: Value, path: str) -> Cell | Value:
        return self.result(value, Application(None), path) if isinstance(value, Function) else value

    def _case(self, test: CodeScope, name: str) -> Cell | None:
        """What a decorator's table of cases gives a parameter."""
        for call in test.decorators:
            if not (isinstance(call, Applied) and getattr(call.callee, "name", "") in conventions().case_tables):
                continue
            written = [slot.value for slot in call.arguments[:2]]
            listed = (written[0].parts() or written[:1]) if written[1:] else []
            names = re.findall(r"\w+", " ".join(str(one.value) for one in listed if isinstance(one, Constant)))
            if name in names:
                place = names.index(name) if names[1:] else None
                tables = self.value(written[1])
                return self.derived(tables, ("cases", place), partial(self._columns, place=place, path=test.path))
        return None

    def _columns(self, table: Value, place: int | None, path: str) -> Cell:
        """Row by row where they are written out, since one cell holds only a few containers."""

        def fill(cell: Cell) -> None:
            if isinstance(table, Container) and table.display.is_ordered:
                rows = [self.value(slot.value, table.frame) for slot in table.display.slots]
            else:
                rows = [self.element(table, path)]
            for row in rows:
                self.each(row, cell, lambda case: self._column(case, place, path))

        return self.solver.cell(("columns", table, place), fill)

    def _column(self, case: Value, place: int | None, path: str) -> Cell | Value:
        if isinstance(case, Foreign) and case.made_by and case.made_by.call:  # As `pytest.param` makes.
            slots = case.made_by.call.arguments[place or 0 :]
            return self.value(slots[0].value, case.made_by.frame) if slots else UNKNOWN
        return case if place is None else self.item(case, place, path)

    def _fixture(self, user: CodeScope, name: str) -> Cell | None:
        folders, asking = folders_around(user.path), self.sources.entity(user)
        fixtures = [one for one in self.reader.named(name, user.path) if one.is_fixture and one != asking]
        own = [one for one in fixtures if one.path == user.path]
        above = [one for folder in folders for one in fixtures if one.path.rpartition("/")[0] == folder]
        fixture = next(iter(own or [one for one in above if not one.is_member] or fixtures), None)
        scope = self.sources.scope(fixture.path, fixture.declaration.body) if fixture else None
        if not (fixture and scope):
            return None
        made = self.result(value_of(fixture), Application(None), user.path)
        return self.derived(made, "yielded", lambda one: self.element(one, user.path)) if scope.yields else made


def _is_kept(function: CodeScope) -> bool:
    return not any(isinstance(one, Applied) for one in (function.definition.users if function.definition else ()))


def _resolved(base: Value, relative: Value) -> Text:
    start, end = text_of(base), text_of(relative)
    if is_absolute(end):
        return Text(end)
    if not is_absolute(start):
        return Text(start + end)
    path = without_origin(start)
    folder = "" if end.startswith("/") or not isinstance(relative, Text) else path.rpartition("/")[0] + "/"
    return Text(start.removesuffix(path) + ("" if end.startswith("\0") else folder) + end)


def _route_name(value: Value) -> str:
    """A class stands for the route that it serves, as in Flask-RESTful's `api.url_for(Orders)`."""
    return value.type.name if isinstance(value, Class) else text_of(value)
