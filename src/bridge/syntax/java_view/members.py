"""The Java methods and fields that a Kotlin function, constructor or property compiles to."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from bridge.syntax.java_view.modifiers import Modifiers, child, children, text
from bridge.syntax.java_view.spelling import TYPES, Spelling

_BODY = " { throw null; }"


class Piece(NamedTuple):
    """Some Java. If it starts with a name, `origin` is the offset of the Kotlin name that this stands for."""

    code: str
    origin: int | None = None


class JavaOwner(NamedTuple):
    name: str = ""
    is_interface: bool = False
    is_static: bool = False
    """Its members are written as static ones."""


class _JavaParameter(NamedTuple):
    spelled: str
    is_rest: bool = False
    has_default: bool = False


class JavaMembers:
    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling

    def function(self, node: Node, owner: JavaOwner) -> Iterator[Piece]:
        modifiers, name = Modifiers.of(node), node.child_by_field_name("name")
        if name is None or modifiers.is_hidden:
            return
        written, body = children(node, *TYPES), child(node, "function_body")
        receiver = [_JavaParameter(self._spelling.plain(each)) for each in written if each.end_byte < name.end_byte]
        parameters = receiver + self._parameters(child(node, "function_value_parameters"))
        if modifiers.has("suspend"):
            result, parameters = "Object", [*parameters, _JavaParameter("Object")]
        elif written[len(receiver) :]:
            result = self._spelling.result(written[-1])
        elif body and child(body, "="):
            result = self._spelling.inferred(body.named_children[-1], "" if receiver else owner.name)
        else:
            result = "void"
        words, end = _frame(owner, modifiers, has_body=body is not None)
        for listed in _overloads(parameters, modifiers):
            yield Piece(f"{words} {self._spelling.variables(node)} {result}")
            yield Piece(f"{modifiers.string('JvmName') or text(name)}{listed}{modifiers.throws}{end}", name.start_byte)

    def constructor(self, node: Node | None, name: str, origin: Node) -> Iterator[Piece]:
        modifiers = Modifiers.of(node)
        parameters = self._parameters(child(node, "function_value_parameters", "class_parameters"))
        forms = _overloads(parameters, modifiers)
        if node and node.type == "primary_constructor" and all(each.has_default for each in parameters):
            forms.append("()")
        for listed in dict.fromkeys(forms):
            yield Piece("private" if modifiers.is_hidden else "public")
            yield Piece(f"{name}{listed}{modifiers.throws}{_BODY}", origin.start_byte)

    def field(self, node: Node, owner: JavaOwner) -> Iterator[Piece]:
        """Of a property that Java reads directly."""
        name, spelled = self._property(node)
        if name and not Modifiers.of(node).is_hidden:
            is_static = owner.is_static or owner.is_interface
            yield Piece(f"public{' static' * is_static} {spelled}")
            yield Piece(f"{text(name)};", name.start_byte)

    def accessors(self, node: Node, owner: JavaOwner) -> Iterator[Piece]:
        modifiers, (name, spelled) = Modifiers.of(node), self._property(node)
        if name is None or modifiers.is_hidden:
            return
        receiver = [self._spelling.plain(each) for each in children(node, *TYPES) if each.end_byte < name.end_byte]
        getter, setter = accessor_names(text(name))
        words, end = _frame(owner, modifiers, has_body=child(node, "getter") is not None)
        forms = [("get", getter, spelled, receiver)]
        if child(node, "var"):
            forms.append(("set", setter, "void", [*receiver, spelled]))
        for kind, usual, result, taken in forms:
            own = Modifiers.of(child(node, f"{kind}ter"))
            if not own.is_hidden:
                called = modifiers.string(f"{kind}:JvmName") or own.string("JvmName") or usual
                yield Piece(f"{words} {result}")
                yield Piece(f"{called}{_listed([*map(_JavaParameter, taken)])}{end}", name.start_byte)

    def element(self, node: Node) -> Iterator[Piece]:
        """Of an annotation."""
        name, spelled = self._property(node)
        if name:
            yield Piece(spelled.replace("KClass", "Class") + "[]" * Modifiers.of(node).has("vararg"))
            yield Piece(f"{text(name)}(){' default {}' * bool(child(node, '='))};", name.start_byte)

    def _property(self, node: Node) -> tuple[Node | None, str]:
        variable = child(node, "variable_declaration") or node
        written, equals = child(variable, *TYPES), child(node, "=")
        value = equals.next_named_sibling if equals else None
        spelled = self._spelling.plain(written) if written else self._spelling.inferred(value, "")
        return child(variable, "identifier"), spelled

    def _parameters(self, listed: Node | None) -> list[_JavaParameter]:
        found: list[_JavaParameter] = []
        for each in children(listed, "parameter", "class_parameter"):
            before, after = each.prev_sibling, each.next_sibling
            ahead = before if before and before.type == "parameter_modifiers" else child(each, "modifiers")
            has_default = bool(child(each, "=") or (after and after.type == "="))
            spelled = self._spelling.plain(child(each, *TYPES))
            found.append(_JavaParameter(spelled, Modifiers(ahead).has("vararg"), has_default))
        return found


def accessor_names(name: str) -> tuple[str, str]:
    """The getter and the setter of a property."""
    if name.startswith("is") and name[2:] and not name[2].islower():
        return name, f"set{name[2:]}"
    stem = name[:1].upper() + name[1:]
    return f"get{stem}", f"set{stem}"


def _frame(owner: JavaOwner, modifiers: Modifiers, *, has_body: bool) -> tuple[str, str]:
    """What stands before and after a method's signature."""
    if owner.is_static:
        return "public static", _BODY
    if owner.is_interface:
        return ("default", _BODY) if has_body else ("public", ";")
    visibility = "protected" if modifiers.has("protected") else "public"
    return (f"{visibility} abstract", ";") if modifiers.has("abstract") else (visibility, _BODY)


def _overloads(parameters: list[_JavaParameter], modifiers: Modifiers) -> list[str]:
    """`@JvmOverloads` adds one for each default, from the last to the first."""
    forms, left = [_listed(parameters)], list(parameters)
    for number in reversed(range(len(left))) if modifiers.has("JvmOverloads") else ():
        if left[number].has_default:
            del left[number]
            forms.append(_listed(left))
    return forms


def _listed(parameters: list[_JavaParameter]) -> str:
    spelled = (
        f"{each.spelled}{('...' if number == len(parameters) else '[]') * each.is_rest} p{number}"
        for number, each in enumerate(parameters, 1)
    )
    return f"({', '.join(spelled)})"
