"""Value flow for one run of a registration, under the settings that the tree itself gives."""

import re

from bridge.base.facts.expressions import Applied, CodeScope, Constant, Expression, Item, Member, Variable
from bridge.graph.http.routes.computed.cases import RunCase
from bridge.graph.http.values.calls import WrapperCall
from bridge.graph.http.values.texts import TextEvaluator
from bridge.index.document import Entity
from bridge.languages.frameworks import habits_of
from bridge.languages.frameworks.lookups import name_frameworks
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.values import UNKNOWN, Application, Arrival, Class, Collection, Frame, Text, Value
from bridge.semantics.parts import Semantics


class CaseEvaluator(TextEvaluator):
    def __init__(self, semantics: Semantics, case: RunCase) -> None:
        super().__init__(semantics.reader, semantics.binder, semantics.hierarchy)
        self._case = case

    def texts(self, expression: Expression) -> Cell:
        """A list stands for its elements."""

        def flat(value: Value) -> Cell | Value:
            return self.element(value, expression.scope.path) if isinstance(value, Collection) else value

        return self.derived(self.value(expression), "flat", flat)

    def value(self, expression: Expression, frame: Frame | None = None) -> Cell:
        if not frame and (given := self._case.given(expression)):
            return self.solver.cell(("given", expression), lambda cell: self.solver.watch(self.value(given), cell))
        holder, name, default = _setting_read(expression)
        habits = habits_of(self.sources.document(expression.scope.path).language)
        if not (name.isupper() and habits.setting_holders and re.search(habits.setting_holders, holder)):
            return super().value(expression, frame)
        followed = super().value(expression, frame)

        def fill(cell: Cell) -> None:
            self.solver.watch(followed, cell)
            declared = [] if re.search(habits.environments, holder) else self._settings(name, expression.scope.path)
            for one in declared:
                self.solver.watch(self._of_setting(one), cell)
            if default and not declared:
                self.solver.watch(self.value(default, frame), cell)

        return self.solver.cell(("setting", expression, frame), fill)

    def argument(self, scope: CodeScope, frame: Frame | None, position: int | None, name: str | None) -> Cell:
        if frame and frame.arrival:
            return super().argument(scope, frame, position, name)
        outer = self._case.chosen.get(scope)
        if not isinstance(outer, WrapperCall):
            return self._unknown
        arrival = Arrival(Application(outer.call), outer.function)
        return super().argument(scope, Frame(scope, outer.function.receiver, arrival, None, 0), position, name)

    def result(self, callee: Value, application: Application, path: str) -> Cell:
        """A path that is marked for translation, or escaped, is read as it is written."""
        call, language = application.call, self.sources.document(path).language
        if call and call.arguments and getattr(call.callee, "name", "") in habits_of(language).text_keepers:
            return self.derived(self.value(call.arguments[0].value, application.frame), "same", _text_or_unknown)
        return super().result(callee, application, path)

    def _settings(self, name: str, path: str) -> list[Entity]:
        files = [one.settings_files for one in name_frameworks().values() if one.settings_files]
        named = (one for one in self.reader.named(name, path) if not (one.is_test or one.outer_function))
        return [one for one in named if not one.is_callable and any(re.search(own, one.path) for own in files)]

    def _of_setting(self, setting: Entity) -> Cell:
        if (owner := setting.parent) and owner.is_type:
            return self.member(Class(owner), setting.name, setting.path)
        return self.exported(setting.path, setting.name)


def _text_or_unknown(value: Value) -> Value:
    return value if isinstance(value, Text) else UNKNOWN


def _setting_read(expression: Expression) -> tuple[str, str, Expression | None]:
    """The dotted name of what is asked, the key, and the default: `settings.A`, `config["A"]`, `env("A", "x")`."""
    match expression:
        case Member(of=of, name=name) | Item(of=of, key=Constant(value=str(name))):
            return _dotted(of), name, None
        case Applied(callee=callee, arguments=[first, *rest]) if isinstance(first.value, Constant):
            return _dotted(callee), str(first.value.value), rest[0].value if rest else None
        case Applied(callee=Variable(name="getattr"), arguments=[owner, key, *rest]) if isinstance(key.value, Constant):
            return _dotted(owner.value), str(key.value.value), rest[0].value if rest else None
        case _:
            return "", "", None


def _dotted(expression: Expression) -> str:
    if isinstance(expression, Member):
        return f"{_dotted(expression.of)}.{expression.name}"
    return expression.name if isinstance(expression, Variable) else ""
