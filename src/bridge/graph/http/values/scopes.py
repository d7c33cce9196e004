"""Calls, and the named functions that they stand in."""

from bridge.base.facts.expressions import EXPORTED, Applied, CodeScope, Display, Expression, Held
from bridge.index.document import Document
from bridge.languages.frameworks import every_habit
from bridge.semantics.flow.code import Sources


def applied_at(sources: Sources, path: str, offset: int) -> Applied | None:
    """The call whose name starts there."""
    name = sources.named_at(path, offset)
    return name.call if name else None


def named_scope(call: Applied) -> CodeScope | None:
    """The innermost function around it that can be called by a name."""
    scope: CodeScope | None = call.scope
    while scope and not (
        scope.kind == "function" and (scope.offset != scope.start or _is_method(scope) or _held_as(scope))
    ):
        scope = scope.parent
    return scope


def name_of(scope: CodeScope, document: Document) -> str:
    return _held_as(scope) or document.word_at(scope.offset)


def _is_method(scope: CodeScope) -> bool:
    return bool(scope.parent and scope.parent.kind == "class")


def _held_as(scope: CodeScope) -> str:
    return _name_holding(scope.definition) if scope.definition else ""


def _name_holding(value: Expression) -> str:
    for user in value.users:
        if isinstance(user, Held) and user.name:
            return user.name.removeprefix(EXPORTED)
        if isinstance(user, Display):
            key = next((slot.key for slot in user.slots if slot.value is value), None)
            return key if isinstance(key, str) else ""
        if isinstance(user, Applied) and _gives_back(user, value):
            return _name_holding(user)
    return ""


def _gives_back(call: Applied, function: Expression) -> bool:
    """As `useCallback(function)` does."""
    is_first = bool(call.arguments) and call.arguments[0].value is function
    return is_first and any(getattr(call.callee, "name", "") in one.function_keepers for one in every_habit())
