"""Builds expressions from nodes."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, cast

from tree_sitter import Node

from bridge.base.facts.expressions import (
    Applied,
    CodeScope,
    CodeUnit,
    Combined,
    Constant,
    Defined,
    Derived,
    Display,
    Expression,
    Imported,
    Item,
    Member,
    Slot,
    Variable,
)
from bridge.syntax.patterns import Matches
from bridge.syntax.values.forms import Form, ValueSettings, forms_of

_KINDS = ("required", "member", "call", "item", "same", "either", "operation", "text", "display")
_DEEPEST = 80
_LONGEST_TEXT = 500


class ExpressionBuilder:
    def __init__(self, found: Matches, settings: ValueSettings, unit: CodeUnit, scopes: dict[int, CodeScope]) -> None:
        """`scopes` are by node, outer ones first."""
        self.slots = forms_of(found, "slot")
        self._forms = forms_of(found, *_KINDS)
        self._found = found
        self._settings = settings
        self._unit = unit
        self._by_node = scopes
        self._scopes = list(scopes.values())
        self._starts = [scope.start for scope in self._scopes]
        self._built: dict[int, Expression] = {}
        self._depth = 0
        self._cut: list[tuple[Node, Applied]] = []

    def scope_at(self, offset: int) -> CodeScope:
        place = bisect_right(self._starts, offset)
        scope = self._scopes[place - 1] if place else None
        while scope and offset >= scope.end:
            scope = scope.parent
        return scope or self._unit.top

    def of(self, node: Node, scope: CodeScope | None = None) -> Expression:
        if (built := self._built.get(node.id)) is None:
            self._depth += 1
            inner = self._by_node.get(node.id)
            scope = scope or (inner.parent or self._unit.top if inner else self.scope_at(node.start_byte))
            if self._depth > _DEEPEST and not inner:
                built = Applied(scope, node.start_byte, [], Expression(scope, node.start_byte, []), [])
                self._cut.append((node, built))
            else:
                built = self._built[node.id] = self._build(node, scope, inner)
            if self._depth == 1:
                self._build_what_was_cut()
            self._depth -= 1
        return built

    def _build_what_was_cut(self) -> None:
        """What lies too deep is handed to an unknown function. So its value is unknown, and its calls are not lost."""
        while self._cut:
            node, stand_in = self._cut.pop()
            inner = self.of(node, stand_in.scope)
            stand_in.arguments.append(Slot(inner))
            inner.users.append(stand_in)

    def made(self, expression: Expression) -> Expression:
        """Ties a new expression to its parts."""
        self._unit.expressions.append(expression)
        for part in expression.parts():
            part.users.append(expression)
        if isinstance(expression, Variable | Member | Imported):
            self._unit.named.setdefault(expression.offset, expression)
        return expression

    def derived(self, how: str | None, of: Expression) -> Expression:
        kind = cast("Literal['element', 'entered', 'declared']", how)
        return self.made(Derived(of.scope, of.offset, [], kind, of)) if how else of

    def _build(self, node: Node, scope: CodeScope, inner: CodeScope | None) -> Expression:
        settings, kind, start = self._settings, node.type, node.start_byte
        if inner:
            inner.definition = Defined(scope, inner.offset, [], inner)
            return inner.definition
        if kind in settings.names:
            return self.made(Variable(scope, start, [], self._found.text(node)))
        if form := self._forms.get(node.id):
            return self._compound(node, scope, form)
        if kind in settings.numbers:
            text = self._found.text(node)
            return Constant(
                scope, start, [], int(text) if text.isascii() and text.isdigit() and len(text) < 10 else True
            )
        if kind in settings.nothing or kind in settings.literals:
            return Constant(scope, start, [], None if kind in settings.nothing else True)
        return Expression(scope, start, [])

    def _compound(self, node: Node, scope: CodeScope, form: Form) -> Expression:
        start, value = node.start_byte, form.node("value")
        match form.kind:
            case "same":
                return self.of(value, scope) if value else Expression(scope, start, [])
            case "member" if value:
                name = form.match["name"][0]
                return self.made(Member(scope, name.start_byte, [], self.of(value, scope), self._found.text(name)))
            case "call" if value:
                callee = self.of(value, scope)
                return self.made(Applied(scope, callee.offset, [], callee, self._arguments(node, scope, form)))
            case "item" if value:
                key = form.node("key")
                return self.made(Item(scope, start, [], self.of(value, scope), self.of(key, scope) if key else None))
            case "required":
                module = form.match["module"][0]
                return self.made(Imported(scope, module.start_byte, [], self._found.unquoted_text(module), ""))
            case "either" | "operation":
                how = self._found.text(form.match["operator"][0]) if "operator" in form.match else "either"
                return self.made(Combined(scope, start, [], how, [self.of(n, scope) for n in form.match["operand"]]))
            case "text":
                return self._text(node, scope)
            case _:
                is_mapping = "mapping" in form.properties
                slots = self._slots([value] if value else node.named_children, scope, is_mapping)
                is_ordered = not (value or is_mapping or any(slot.spread for slot in slots))
                return self.made(Display(scope, start, [], slots, is_mapping, is_ordered))

    def _arguments(self, node: Node, scope: CodeScope, form: Form) -> list[Slot]:
        if "element" in form.properties:
            attributes = self._slots((n for n in node.named_children if n.id in self.slots), scope, True)
            return [Slot(self.made(Display(scope, node.start_byte, [], attributes, True, False)))]
        arguments = form.node("arguments")
        if arguments and arguments.id in self._forms:  # A generator or a template stands without parentheses.
            return [Slot(self.of(arguments, scope))]
        return self._slots(arguments.named_children, scope, False) if arguments else []

    def _slots(self, nodes: Iterable[Node], scope: CodeScope, is_mapping: bool) -> list[Slot]:
        slots: list[Slot] = []
        for node in nodes:
            if form := self.slots.get(node.id):
                key, spread = (
                    form.node("key"),
                    cast("Literal['', 'items', 'keys']", form.properties.get("spread") or ""),
                )
                is_computed = "computed" in form.properties
                name = key and (self.of(key, scope) if is_computed else self._found.unquoted_text(key))
                if isinstance(name, Constant) and isinstance(name.value, str):
                    name = name.value
                slots.append(Slot(self.of(form.match["value"][0], scope), name, spread, key.start_byte if key else -1))
            elif not node.is_extra:
                value = self.of(node, scope)
                slots.append(Slot(value, value.name if is_mapping and isinstance(value, Variable) else None))
        return slots

    def _text(self, node: Node, scope: CodeScope) -> Expression:
        parts: list[Expression] = []
        for child in node.named_children:
            if child.type in self._settings.text_pieces:
                start, is_short = child.start_byte, child.end_byte - child.start_byte < _LONGEST_TEXT
                parts.append(
                    Constant(scope, start, [], self._found.text(child)) if is_short else Expression(scope, start, [])
                )
            elif child.id in self._forms:
                parts.append(self.of(child, scope))
        if len(parts) == 1 and isinstance(parts[0], Constant):
            return parts[0]
        return (
            self.made(Combined(scope, node.start_byte, [], "text", parts))
            if parts
            else Constant(scope, node.start_byte, [], "")
        )
