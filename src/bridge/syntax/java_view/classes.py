"""Java files with the classes that Kotlin files compile to. They have signatures only."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from bridge.base.source import Place, Source
from bridge.syntax import grammars
from bridge.syntax.java_view.members import JavaMembers, JavaOwner, Piece
from bridge.syntax.java_view.modifiers import Modifiers, child, children, text
from bridge.syntax.java_view.spelling import TYPES, Spelling
from bridge.syntax.parsing import OutOfTime, parse_plainly

_CLASSES = ("class_declaration", "object_declaration")
_BODIES = ("class_body", "enum_class_body")
_QUALIFIED = re.compile(r"\w+(?:\.\w+)*")


class JavaFile(NamedTuple):
    code: str
    origins: dict[int, Place]
    """By line, counted from 0: the Kotlin name that the name at the start of that line stands for."""


class _JavaClass(NamedTuple):
    source: Source
    imports: list[str]
    pieces: list[Piece]
    is_facade: bool
    """It has only the members for a file's top-level functions and properties. Several files may share one."""


def java_files(sources: Iterable[Source]) -> dict[str, JavaFile]:
    """By qualified name. A class that is declared twice is left out, since Java would bind to either."""
    classes: dict[str, list[_JavaClass]] = {}
    arities: set[int] = set()
    for source in sources:
        try:
            root = parse_plainly(grammars.load("kotlin"), source.data)
            spelling = Spelling(root)
            found = list(_Writer(spelling).file(source, root))
        except (OutOfTime, RecursionError):  # Calls of what it declares stay unbound.
            continue
        for name, each in found:
            classes.setdefault(name, []).append(each)
        arities |= spelling.arities
    sole = {name: parts for name, parts in classes.items() if not parts[1:] or all(each.is_facade for each in parts)}
    files = {name: _joined(name, parts) for name, parts in sole.items() if _QUALIFIED.fullmatch(name)}
    return files | {f"kotlin.jvm.functions.Function{arity}": _function_type(arity) for arity in sorted(arities)}


def _joined(name: str, parts: list[_JavaClass]) -> JavaFile:
    package, _, simple = name.rpartition(".")
    lines = [f"package {package};"] if package else []
    lines += dict.fromkeys(f"import {each};" for part in parts for each in part.imports)
    lines += [f"public final class {simple} {{"] * parts[0].is_facade
    origins: dict[int, Place] = {}
    for part in parts:
        for piece in part.pieces:
            if piece.origin is not None:
                origins[len(lines)] = part.source.place(piece.origin)
            lines.append(" ".join(piece.code.split()))
    return JavaFile("\n".join(lines + ["}"] * parts[0].is_facade), origins)


def _function_type(arity: int) -> JavaFile:
    """A build rarely names the standard library, so its jar is not found."""
    taken = [f"P{number}" for number in range(arity)]
    method = f"R invoke({', '.join(f'{each} {each.lower()}' for each in taken)});"
    code = f"package kotlin.jvm.functions;\npublic interface Function{arity}<{', '.join([*taken, 'R'])}> {{ {method} }}"
    return JavaFile(code, {})


class _Writer:
    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._members = JavaMembers(spelling)

    def file(self, source: Source, root: Node) -> Iterator[tuple[str, _JavaClass]]:
        header = child(child(root, "package_header"), "qualified_identifier")
        package = "".join(f"{text(each)}." for each in children(header, "identifier"))
        for node in children(root, *_CLASSES):
            if pieces := list(self._class(node, is_nested=False)):
                name = package + text(node.child_by_field_name("name"))
                yield name, _JavaClass(source, self._spelling.imports, pieces, is_facade=False)
        stem = re.sub(r"\W", "_", posixpath.basename(source.path).removesuffix(".kt"))
        facade = Modifiers(root).string("JvmName") or f"{stem[:1].upper()}{stem[1:]}Kt"
        pieces = [piece for node in root.children for piece in self._member(node, JavaOwner(is_static=True))]
        yield package + facade, _JavaClass(source, self._spelling.imports, pieces, is_facade=True)

    def _class(self, node: Node, *, is_nested: bool) -> Iterator[Piece]:
        modifiers, named, body = Modifiers.of(node), child(node, "identifier"), child(node, *_BODIES)
        if modifiers.is_hidden or (named is None and node.type in _CLASSES):
            return
        name, keyword = text(named) or "Companion", _keyword(node, modifiers)
        owner = JavaOwner(name + _own_arguments(node), is_interface=keyword == "interface")
        static = " static" * (is_nested and not modifiers.has("inner"))
        yield Piece(f"public{static}{' abstract' * (keyword == 'class' and _is_abstract(modifiers))} {keyword}")
        heading = f"{name}{self._spelling.variables(node)}{self._supertypes(node, keyword)} {{"
        yield Piece(heading, named.start_byte if named else None)
        parameters = children(child(child(node, "primary_constructor"), "class_parameters"), "class_parameter")
        properties = [each for each in parameters if child(each, "val", "var")]
        if keyword == "@interface":
            yield from (piece for each in properties for piece in self._members.element(each))
            properties = []
        elif keyword == "enum":
            entries = (child(each, "identifier") for each in children(body, "enum_entry"))
            yield from (Piece(f"{text(each)},", each.start_byte) for each in entries if each)
            yield Piece(";")
        elif node.type == "object_declaration":
            yield Piece(f"public static final {name} INSTANCE = null;")
        elif keyword == "class" and named and node.type == "class_declaration":
            yield from self._constructors(node, named)
        for each in (*properties, *(body.children if body else ())):
            yield from self._inner(each, node, owner)
        yield Piece("}")

    def _inner(self, node: Node, outer: Node, owner: JavaOwner) -> Iterator[Piece]:
        if node.type in _CLASSES:
            yield from self._class(node, is_nested=True)
        elif node.type == "companion_object":
            if pieces := list(self._class(node, is_nested=True)):
                name = text(child(node, "identifier")) or "Companion"
                yield from (*pieces, Piece(f"public static final {name} {name} = null;"))
            for each in children(child(node, "class_body"), "function_declaration", "property_declaration"):
                if _is_static(Modifiers.of(each)):
                    yield from self._member(each, JavaOwner(is_static=True))
        else:
            is_static = outer.type == "object_declaration" and _is_static(Modifiers.of(node))
            yield from self._member(node, owner._replace(is_static=is_static))

    def _member(self, node: Node, owner: JavaOwner) -> Iterator[Piece]:
        if node.type == "function_declaration":
            yield from self._members.function(node, owner)
        elif node.type in ("property_declaration", "class_parameter"):
            modifiers = Modifiers.of(node)
            if modifiers.has("const", "JvmField", "lateinit"):
                yield from self._members.field(node, owner)
            if not modifiers.has("const", "JvmField"):
                yield from self._members.accessors(node, owner)

    def _constructors(self, node: Node, name: Node) -> Iterator[Piece]:
        primary = child(node, "primary_constructor")
        secondary = children(child(node, "class_body"), "secondary_constructor")
        if primary or not secondary:
            yield from self._members.constructor(primary, text(name), name)
        for each in secondary:
            yield from self._members.constructor(each, text(name), child(each, "constructor") or name)

    def _supertypes(self, node: Node, keyword: str) -> str:
        """A class is told from an interface by the call of its constructor, here or in a secondary constructor."""
        base, others = "", list[str]()
        for each in children(child(node, "delegation_specifiers"), "delegation_specifier"):
            spelled = self._spelling.boxed(
                child(child(each, "constructor_invocation", "explicit_delegation") or each, *TYPES)
            )
            if child(each, "constructor_invocation"):
                base = spelled
            else:
                others.append(spelled)
        constructors = children(child(node, "class_body"), "secondary_constructor")
        if (
            others
            and not base
            and any(child(child(each, "constructor_delegation_call"), "super") for each in constructors)
        ):
            base = others.pop(0)
        word = "extends" if keyword == "interface" else "implements"
        return f" extends {base}" * bool(base) + f" {word} {', '.join(others)}" * bool(others)


def _keyword(node: Node, modifiers: Modifiers) -> str:
    if modifiers.has("annotation"):
        return "@interface"
    return "interface" if child(node, "interface") else "enum" if modifiers.has("enum") else "class"


def _own_arguments(node: Node) -> str:
    variables = children(child(node, "type_parameters"), "type_parameter")
    return f"<{', '.join(text(child(each, 'identifier')) for each in variables)}>" if variables else ""


def _is_abstract(modifiers: Modifiers) -> bool:
    return modifiers.has("abstract", "sealed")


def _is_static(modifiers: Modifiers) -> bool:
    """For a member of an object."""
    return modifiers.has("JvmStatic", "get:JvmStatic", "JvmField", "const")
