"""Fills a unit's scopes with their parameters, assignments and returns."""

from collections.abc import Iterator

from tree_sitter import Node

from bridge.base.facts.expressions import (
    ANYWHERE,
    EXPORTED,
    Applied,
    CodeScope,
    CodeUnit,
    Combined,
    Constant,
    Expression,
    Held,
    Imported,
    Insertion,
    Item,
    Member,
    Parameter,
    Reach,
    Slot,
    Variable,
)
from bridge.syntax.patterns import Matches
from bridge.syntax.values.expressions import ExpressionBuilder
from bridge.syntax.values.forms import Form, ValueSettings, forms_of

_Bound = tuple[Node, Expression]


class StatementReader:
    def __init__(self, found: Matches, settings: ValueSettings, unit: CodeUnit) -> None:
        self._found = found
        self._settings = settings
        self._unit = unit
        self._reach = ANYWHERE
        """Of the assignment that is being read."""
        self._definitions = sorted(forms_of(found, "function", "class").values(), key=lambda f: _own(f).start_byte)
        self._scopes = self._nested_scopes()
        self._build = ExpressionBuilder(found, settings, unit, self._scopes)
        self._patterns = forms_of(found, "parameter", "rest", "list_pattern", "object_pattern")
        self._outer = {(self._build.scope_at(n.start_byte), found.text(n)) for n in found.nodes("outer")}

    def read(self) -> None:
        found, build = self._found, self._build
        for form in self._definitions:
            self._define(form)
        for _, match in found.each("decorated"):
            if scope := self._scopes.get(match["decorated"][0].id):
                scope.decorators.append(build.of(match["decorator"][0]))
        for properties, match in found.each("import"):
            self._import(Form("import", properties, match))
        assignments = [Form("assignment", *each) for each in found.each("assignment")]
        # A declaration decides which scope the other assignments of its name belong to.
        for form in sorted(assignments, key=lambda form: "declares" not in form.properties):
            self._reach = _reach_of(form)
            self._assignment(form)
        self._reach = ANYWHERE
        for node in found.nodes("loop"):
            build.scope_at(node.start_byte).loops.append(node.byte_range)
        for properties, match in found.each("export"):
            name = properties.get("name") or found.unquoted_text(match["name"][0])
            self._assign(self._unit.top, EXPORTED + name, build.of(match["value"][0]))
        for capture in ("returned", "yielded"):
            for properties, match in found.each(capture):
                node = match[capture][0]
                scope = self._scopes[match["function"][0].id] if "function" in match else None
                value = build.derived(properties.get("how"), build.of(node, scope))
                value.users.append(Held("returned", value.scope))
                (value.scope.returns if capture == "returned" else value.scope.yields).append(value)
        for node in found.nodes("call"):
            self._insertion_by(build.of(node))
        for node in found.nodes("member"):
            build.of(node)

    def _nested_scopes(self) -> dict[int, CodeScope]:
        scopes: dict[int, CodeScope] = {}
        around = [self._unit.top]
        for form in self._definitions:
            node, name = _own(form), form.node("name")
            while len(around) > 1 and around[-1].end <= node.start_byte:
                around.pop()
            kind, body = "class" if form.kind == "class" else "function", form.match["body"][0].start_byte
            offset, has_receiver = (name or node).start_byte, "arrow" not in form.properties
            scope = CodeScope(around[0].path, kind, around[-1], *node.byte_range, body, offset, has_receiver)
            scopes[node.id] = scope
            self._unit.scopes.setdefault(body, scope)
            around.append(scope)
        return scopes

    def _define(self, form: Form) -> None:
        node, name = _own(form), form.node("name")
        scope, definition = self._scopes[node.id], self._build.of(node)
        if name and "unbound" not in form.properties:
            self._assign(definition.scope, self._found.text(name), definition)
        if annotation := form.node("annotation"):
            scope.returns_annotation = self._build.of(annotation, definition.scope)
        listed = form.node("parameters")
        children = ([listed] if listed.type in self._settings.names else listed.named_children) if listed else []
        position: int | None = 0
        for child in children:
            if parameter := self._parameter(child, scope, position):
                scope.parameters[parameter.name] = parameter
                position = None if position is None or parameter.takes != "one" else position + 1

    def _parameter(self, node: Node, scope: CodeScope, position: int | None) -> Parameter | None:
        parameter = Parameter(f"parameter {node.start_byte}", node.start_byte, position)
        target: Node | None = node
        while target and (form := self._patterns.get(target.id)) and form.kind in ("parameter", "rest"):
            if form.kind == "rest":
                parameter.takes = "keywords" if "keywords" in form.properties else "rest"
            if default := form.node("default"):
                parameter.default = self._build.of(default, scope.parent)
                parameter.default.users.append(Held("variable", scope, self._found.text(form.match["target"][0])))
            if annotation := form.node("annotation"):
                parameter.annotation = self._build.of(annotation, scope.parent)
            target = form.node("target")
        if target and target.type in self._settings.names:
            parameter.name, parameter.offset = self._found.text(target), target.start_byte
        elif target and target.id in self._patterns:
            self._bind(target, self._build.made(Variable(scope, -1 - node.start_byte, [], parameter.name)), scope)
        elif target:
            return None
        # TypeScript declares the type of `this` as if it were a parameter.
        return None if parameter.name == "this" else parameter

    def _import(self, form: Form) -> None:
        target, module, name = form.match["target"][0], form.match["module"][0], form.node("name")
        scope = self._build.scope_at(target.start_byte)
        imported = form.properties.get("name") or (self._found.unquoted_text(name) if name else "")
        value = Imported(scope, (name or target).start_byte, [], self._found.unquoted_text(module), imported)
        prefix = EXPORTED if "exported" in form.properties else ""
        self._assign(scope, prefix + self._found.unquoted_text(target), self._build.made(value))

    def _assignment(self, form: Form) -> None:
        build, target = self._build, form.node("target") or form.match["name"][0]
        scope = build.scope_at(target.start_byte)
        values = [build.derived(form.properties.get("how"), build.of(node)) for node in form.match.get("value", ())]
        values += [build.derived("declared", build.of(node)) for node in form.match.get("annotation", ())]
        if "augments" in form.properties:
            values = [build.made(Combined(scope, target.start_byte, [], "+", [build.of(target), *values]))]
        for value in values or [Constant(scope, target.start_byte, [], None)]:
            if "name" not in form.match:
                self._bind(target, value, scope if "declares" in form.properties else None)
            else:
                self._assign(
                    scope.parent if "field" in form.properties and scope.parent else scope,
                    self._found.text(target),
                    value,
                )

    def _bind(self, target: Node, value: Expression, declaring: CodeScope | None) -> None:
        """Patterns nest to any depth, so this does not recurse."""
        waiting = [(target, value)]
        for inner, part in waiting:
            waiting += self._bind_outermost(inner, part, declaring)

    def _bind_outermost(self, target: Node, value: Expression, declaring: CodeScope | None) -> Iterator[_Bound]:
        build = self._build
        if target.type in self._settings.names:
            name = self._found.text(target)
            self._assign(declaring or self._owner(build.scope_at(target.start_byte), name), name, value)
        elif not (form := self._patterns.get(target.id)):
            self._store(build.of(target), value)
        elif form.kind in ("parameter", "rest"):
            for given in (value, *map(build.of, form.match.get("default", ()))):
                yield form.match["target"][0], given
        else:
            yield from self._take_apart(target, value, by_name=form.kind == "object_pattern")

    def _take_apart(self, pattern: Node, value: Expression, *, by_name: bool) -> Iterator[_Bound]:
        build, scope = self._build, value.scope
        position: int | bool = 0
        for child in (child for child in pattern.named_children if not child.is_extra):
            form, slot = self._patterns.get(child.id), build.slots.get(child.id)
            if form and form.kind == "rest":
                part, position = value, True
            elif by_name:
                key = (slot and slot.node("key")) or (form and form.node("target")) or child
                part = build.made(Member(scope, key.start_byte, [], value, self._found.unquoted_text(key)))
            else:
                part = build.made(
                    Item(scope, child.start_byte, [], value, Constant(scope, child.start_byte, [], position))
                )
                position = position if position is True else position + 1
            yield slot.match["value"][0] if slot else child, part

    def _owner(self, scope: CodeScope, name: str) -> CodeScope:
        if self._settings.assignment_declares and (scope, name) not in self._outer:
            return scope
        while scope.parent and (scope.kind == "class" or not (name in scope.assigned or name in scope.parameters)):
            scope = scope.parent
        return scope

    def _assign(self, scope: CodeScope, name: str, value: Expression) -> None:
        scope.assigned.setdefault(name, []).append(value)
        scope.reach.setdefault(name, []).append(self._reach if value.scope is scope else ANYWHERE)
        value.users.append(Held("attribute" if scope.kind == "class" else "variable", scope, name))

    def _store(self, target: Expression, value: Expression) -> None:
        if isinstance(target, Member):
            self._unit.stores[target.offset] = target, value
            value.users.append(Held("attribute", target.scope, target.name))
        elif isinstance(target, Item):
            self._insert(target.of, Slot(value, target.key, "" if target.key else "items"))

    def _insertion_by(self, call: Expression) -> None:
        if isinstance(call, Applied) and isinstance(call.callee, Member) and call.arguments:
            how, first, last = self._settings.inserts.get(call.callee.name), call.arguments[0], call.arguments[-1]
            if how == "keyed" and first is not last:
                self._insert(call.callee.of, Slot(last.value, first.value))
            elif how == "all":
                for each in call.arguments:
                    self._insert(call.callee.of, each if each.key else Slot(each.value, None, "keys"))
            elif how == "last":
                self._insert(call.callee.of, last)

    def _insert(self, container: Expression, slot: Slot) -> None:
        root = container
        while isinstance(root, Item) or (isinstance(root, Applied) and isinstance(root.callee, Member)):
            root = root.parts()[0] if isinstance(root, Item) else root.callee.parts()[0]
        if isinstance(root, Variable | Member):
            self._unit.insertions.setdefault(root.offset, []).append(Insertion(container, slot))
            slot.value.users.append(Held("inserted", root.scope, root.name))


def _own(form: Form) -> Node:
    return form.match[form.kind][0]


def _reach_of(form: Form) -> Reach:
    node, value = _own(form), form.node("value")
    if within := form.node("within"):
        return Reach(*within.byte_range)
    if not value:
        return ANYWHERE
    if form.properties.get("how") in ("element", "declared"):  # A loop or a handler, which has its block in it.
        return Reach(value.end_byte, node.end_byte)
    block = node.parent and node.parent.parent
    return Reach(node.end_byte, (block or node).end_byte)
