"""One run of a registration: with one call of each helper around it, and one row of each loop."""

from collections.abc import Iterable, Iterator

from bridge.base.facts.expressions import (
    Applied,
    CodeScope,
    Constant,
    Defined,
    Derived,
    Display,
    Expression,
    Imported,
    Item,
    Member,
    Parameter,
    Slot,
    Variable,
)
from bridge.graph.http.values.calls import WrapperCall
from bridge.semantics.flow.code import Sources
from bridge.semantics.flow.variables import PARAMETER, reaching

Choice = CodeScope | Derived
"""A function, which runs once for each call, or a loop's element."""

_LONGEST_WAY = 40


class RunCase:
    def __init__(self, sources: Sources, chosen: dict[Choice, WrapperCall | Expression | None] | None = None) -> None:
        """A callback that loops has a row too. None is chosen where the calls or the rows were not found."""
        self._sources = sources
        self.chosen = chosen or {}

    def choosing(self, choice: Choice, value: WrapperCall | Expression | None) -> "RunCase":
        chosen = dict(self.chosen)
        chosen[choice] = value
        return RunCase(self._sources, chosen)

    @property
    def has_chosen(self) -> bool:
        return any(self.chosen.values())

    def origin(self, expression: Expression) -> Expression:
        """Where its value is written, or else the last name on the way there."""
        return self.way(expression)[-1]

    def way(self, expression: Expression, depth: int = 0) -> list[Expression]:
        found = [expression]
        while depth + len(found) < _LONGEST_WAY and (earlier := self._step(found[-1], depth + len(found))):
            found.append(earlier)
        return found

    def given(self, expression: Expression) -> Expression | None:
        """What this case puts in the place of a parameter, a loop's element or a field of a row."""
        if isinstance(expression, Variable):
            scope, values, parameter = self._binding(expression)
            if not parameter or values:
                is_element = not parameter and len(values) == 1 and self.rests_on_choice(expression)
                return values[0] if is_element else None
            return self._rest(scope, parameter) if parameter.takes == "rest" else self._argument(scope, parameter)
        return self._step(expression, 0) if self.rests_on_choice(expression) else None

    def choice_at(self, expression: Expression) -> Choice | None:
        """That which gives it its value, if it is a parameter or an element, or a member of one."""
        for _ in range(_LONGEST_WAY):
            if not isinstance(expression, Member | Item):
                break
            expression = self.origin(expression.of)
        if isinstance(expression, Derived) and expression.how == "element":
            return expression
        if not isinstance(expression, Variable) or self._is_receiver(expression):
            return None
        scope, _, parameter = self._binding(expression)
        return scope if parameter else None

    def rests_on_choice(self, expression: Expression) -> bool:
        """Whether it is what it is because of a call or a row that was chosen."""
        unbound = RunCase(self._sources)
        choice = unbound.choice_at(unbound.origin(expression))
        return bool(choice and self.chosen.get(choice))

    def choices_in(self, expressions: Iterable[Expression]) -> Iterator[Choice]:
        """All that any part of their values rests on."""
        waiting, seen = list(expressions), set[Expression]()
        while waiting:
            if (one := waiting.pop()) in seen:
                continue
            seen.add(one)
            if isinstance(one, Variable | Derived) and (choice := self.choice_at(one)):
                yield choice
            if earlier := self._step(one, 0):
                waiting += [earlier, *one.parts()] if isinstance(one, Member | Item) else [earlier]
            elif isinstance(one, Variable):
                scope, values, parameter = self._binding(one)
                waiting += [*values, *self.arguments(scope, parameter)] if parameter else values
            else:
                waiting += one.parts()

    def keyword(self, call: Applied, name: str) -> Expression | None:
        """One that a call passes on from `**options`."""
        for slot in (one for one in call.arguments if one.spread == "keys"):
            origin = self.origin(slot.value)
            if isinstance(origin, Display):
                return _under(origin.slots, name)
            scope, _, parameter = self._binding(origin) if isinstance(origin, Variable) else (None, (), None)
            outer = self.chosen.get(scope) if scope and parameter and name not in scope.parameters else None
            if isinstance(outer, WrapperCall) and outer.call is not call:
                return _under(outer.call.arguments, name) or self.keyword(outer.call, name)
        return None

    def arguments(self, scope: CodeScope, parameter: Parameter) -> list[Expression]:
        """Those of the chosen call that a parameter takes."""
        outer = self.chosen.get(scope)
        if isinstance(outer, Expression):
            return [outer] if parameter.position == 0 else []
        if not outer:
            return []
        slots = outer.call.arguments
        if named := _under(slots, parameter.name):
            return [named]
        if parameter.position is None:
            return []
        is_bound = bool(outer.function.receiver) and not self._sources.language(scope.path).hooks.receiver
        unnamed = [one for one in slots if not one.key and one.spread != "keys"]
        place = parameter.position - is_bound
        if parameter.takes == "rest":
            return [one.value for one in unnamed[place:]]
        is_placed = 0 <= place < len(unnamed) and not any(one.spread for one in unnamed[: place + 1])
        return [unnamed[place].value] if is_placed else []

    def _rest(self, scope: CodeScope, parameter: Parameter) -> Display | None:
        outer = self.chosen.get(scope)
        if not isinstance(outer, WrapperCall):
            return None
        taken = self.arguments(scope, parameter)
        slots = [one for one in outer.call.arguments if one.value in taken]
        return Display(outer.call.scope, outer.call.offset, [], slots, is_mapping=False, is_ordered=False)

    def _argument(self, scope: CodeScope, parameter: Parameter) -> Expression | None:
        outer = self.chosen.get(scope)
        if parameter.takes != "one" or not outer:
            return None
        if given := self.arguments(scope, parameter):
            return given[0]
        if isinstance(outer, WrapperCall) and any(one.spread for one in outer.call.arguments):
            return self.keyword(outer.call, parameter.name)
        return parameter.default

    def _step(self, expression: Expression, depth: int) -> Expression | None:
        match expression:
            case Variable():
                scope, values, parameter = self._binding(expression)
                if parameter:
                    return None if values else self._argument(scope, parameter)
                return values[0] if len(values) == 1 and not isinstance(values[0], Imported | Defined) else None
            case Derived(how="element"):
                row = self.chosen.get(expression)
                return row if isinstance(row, Expression) else None
            case Item(of=of, key=Constant(value=str(key) | int(key))) | Member(of=of, name=key):
                return _part_of(self.way(of, depth)[-1], key)
            case _:
                return None

    def _binding(self, variable: Variable) -> tuple[CodeScope, list[Expression], Parameter | None]:
        """Its scope, the values that may have been assigned, and the parameter if it may still have its argument."""
        name, scope = variable.name, variable.scope
        while scope.parent and name not in scope.assigned and name not in scope.parameters:
            scope = scope.parent
        if not scope.parent:  # A function is parsed apart from its module.
            scope = self._sources.top(scope.path) or scope
        only = reaching(scope, name, variable.offset) if scope is variable.scope else None
        values = [one for number, one in enumerate(scope.assigned.get(name, ())) if not only or number in only]
        return scope, values, scope.parameters.get(name) if not only or PARAMETER in only else None

    def _is_receiver(self, variable: Variable) -> bool:
        return variable.name in self._sources.language(variable.scope.path).self_names


def _under(slots: list[Slot], key: str) -> Expression | None:
    keys = ((one.key.value if isinstance(one.key, Constant) else one.key, one.value) for one in slots)
    return next((value for own, value in keys if own == key), None)


def _part_of(row: Expression, key: str | int) -> Expression | None:
    """A row is a list, a mapping, or a record that is made with keywords."""
    if isinstance(key, str):
        slots = row.slots if isinstance(row, Display) else row.arguments if isinstance(row, Applied) else []
        return _under(slots, key)
    is_listed = isinstance(row, Display) and row.is_ordered and 0 <= key < len(row.slots)
    return row.slots[key].value if isinstance(row, Display) and is_listed else None
