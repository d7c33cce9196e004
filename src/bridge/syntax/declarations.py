"""Declarations, and the bases of the types among them."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from bridge.base.facts import CALLABLE_KINDS, Declaration, Inheritance, Kind, Parameters, Part, TestRole
from bridge.syntax import spans
from bridge.syntax.definitions import VALUE_KINDS, Definition, Scopes
from bridge.syntax.grammars import Settings, TestSettings
from bridge.syntax.headings import Headings
from bridge.syntax.parameters import ParameterLists
from bridge.syntax.patterns import Matches
from bridge.syntax.symbols import DefinedSymbol, Symbols

_LAST_WORD = re.compile(r"[^.:\\]*$")


class Declarations:
    def __init__(self, found: Matches, settings: Settings, path: str) -> None:
        self._found = found
        self._settings = settings
        self._is_header = path.endswith(settings.headers)
        self._headings = Headings(found)
        self._test_roles = TestRoles(settings.tests, path)
        self._parameters = ParameterLists(found)
        self._scopes = Scopes(found)
        self._symbols = Symbols(found, settings, self._parameters)
        for definition in self._scopes.definitions:
            self._symbols.add(definition)
        self._named = self._symbols.named()
        self.too_deep = self._scopes.too_deep
        self.functions = spans.merged(self._scopes.functions)

    def writes(self) -> list[int]:
        """Every assignment to a name but the one that declares it."""
        captured = {node.start_byte for node in self._found.nodes("write")}
        declaring = {symbol.definitions[0].offset for symbol in self._named}
        return sorted(captured.union(self._scopes.assigned, self._symbols.assigned) - declaring)

    def assignments(self) -> list[tuple[int, int]]:
        """Each name that is given a value, with where that ends."""
        found, ends = self._found, self._scopes.value_ends
        for _, match in found.each("given"):
            ends[(match.get("write") or match["assigned"])[0].start_byte] = match["given"][0].end_byte
        return sorted(ends.items())

    def declarations(self) -> list[Declaration]:
        return sorted(map(self._declaration, self._named), key=lambda declaration: declaration.parts[0].offset)

    def inheritances(self) -> list[Inheritance]:
        scopes = sorted(self._scopes.definitions, key=lambda definition: definition.start)
        starts = [definition.start for definition in scopes]
        by_offset: dict[int, Inheritance] = {}
        for base in self._found.nodes("base"):
            offset = base.start_byte
            index = bisect_right(starts, offset)
            child = scopes[index - 1] if index else None
            while child and not (child.is_type and offset < child.end):
                child = child.parent
            if child and (qualified := self._symbols.of[child].qualified):
                start = self._headings.start(child.start)
                by_offset[offset] = Inheritance(qualified, self._found.text(base), offset, start, child.end)
        return [by_offset[offset] for offset in sorted(by_offset)]

    def _declaration(self, symbol: DefinedSymbol) -> Declaration:
        definitions = symbol.definitions
        if len(definitions) > 1:
            definitions = sorted(definitions, key=self._distance_from_implementation)
        main = definitions[0]
        parts = tuple(Part(each.offset, self._headings.start(each.start), each.end) for each in definitions)
        decorators = self._decorators(main, parts[0].start)
        effects = self._effects(decorators)
        kind = self._kind(symbol, main, effects)
        body = main.node("body")
        body_start = body.start_byte if body else main.end
        line = main.match["name"][0].start_point[0] + 1
        return Declaration(
            name=symbol.name,
            qualified=symbol.qualified,
            kind=kind,
            parts=parts,
            line=line,
            end_line=line + self._found.data.count(b"\n", main.offset, main.end - 1),
            body=body_start,
            signature=self._signature(main, parts[0].start, body_start),
            parameters=self._accepted(definitions, kind, effects),
            decorators=decorators,
            doc=self._doc(definitions, parts),
            stub="stub" in main.properties,
            local=self._is_local(definitions, kind),
            test_role=self._test_roles.of(symbol.name, kind, decorators),
            result=parameters.end_byte if (parameters := main.node("parameters")) else main.offset,
        )

    def _decorators(self, definition: Definition, start: int) -> tuple[str, ...]:
        if "decorator.name" in definition.match:
            return (self._found.text(definition.match["decorator.name"][0]),)
        return self._headings.decorators(start, definition.offset)

    def _effects(self, decorators: tuple[str, ...]) -> list[str | None]:
        return [self._settings.decorated.get(name.rpartition(".")[2]) for name in decorators]

    def _distance_from_implementation(self, definition: Definition) -> tuple[bool, ...]:
        decorators = self._decorators(definition, self._headings.start(definition.start))
        return (
            "stub" in definition.properties or "signature" in self._effects(decorators),
            definition.kind in ("interface", "type", "namespace"),
            definition.kind in VALUE_KINDS,
            "body" not in definition.match,
        )

    def _kind(self, symbol: DefinedSymbol, main: Definition, effects: list[str | None]) -> Kind:
        kind = main.kind or "variable"
        in_type = any(each.parent and each.parent.is_type for each in symbol.definitions)
        if kind == "variable":
            if in_type or len(symbol.path) > 1:
                return "field"
            return "constant" if self._settings.upper_case_constants and symbol.name.isupper() else kind
        if kind == "method" or (kind == "function" and (in_type or len(symbol.path) > 1)):
            if "property" in effects:
                return "property"
            return "constructor" if self._constructs(symbol, in_type) else "method"
        return kind

    def _constructs(self, symbol: DefinedSymbol, in_type: bool) -> bool:
        if in_type and symbol.name in self._settings.constructors:
            return True
        owner = symbol.qualified.rpartition(".")[0].rpartition(".")[2].partition("~")[0]
        return "{type}" in self._settings.constructors and owner == symbol.name

    def _signature(self, main: Definition, start: int, body: int) -> str:
        is_open = main.kind not in CALLABLE_KINDS and "body" not in main.match
        if is_open and (line_end := self._found.data.find(b"\n", main.offset, body)) >= 0:
            return self._headings.signature(start, line_end) + " …"
        return self._headings.signature(start, body)

    def _doc(self, definitions: list[Definition], parts: tuple[Part, ...]) -> tuple[int, int] | None:
        for definition, part in zip(definitions, parts, strict=True):
            body = definition.node("body")
            if doc := self._headings.doc(part.start, body.start_byte if body else -1):
                return doc
        return None

    def _accepted(self, definitions: list[Definition], kind: Kind, effects: list[str | None]) -> Parameters | None:
        if kind not in CALLABLE_KINDS or "parameters" not in definitions[0].match:
            return None
        implicit = self._settings.implicit_parameter and kind != "function" and "static" not in effects
        accepted = [
            self._parameters.read(definition.match["parameters"], implicit_receiver=implicit)
            for definition in definitions
            if "parameters" in definition.match
        ]
        if self._settings.overloads:  # The parts have the same types, and only one of them gives the defaults.
            return min(accepted, key=lambda parameters: parameters.required)
        return accepted[0] if len(set(accepted)) == 1 else None

    def _is_local(self, definitions: list[Definition], kind: Kind) -> bool:
        """A member is never local: an instance of a local class can be passed to another file."""
        if kind in ("method", "constructor", "property", "field"):
            return False
        parent = definitions[0].parent
        marked = [*definitions, parent] if parent else definitions
        if not self._is_header and any("local" in definition.properties for definition in marked):
            return True
        return parent is not None and parent.is_function


class TestRoles:
    def __init__(self, settings: TestSettings, path: str) -> None:
        self._constructor_sets_up = settings.constructor_sets_up
        self._is_setup_name = re.compile(settings.setup_names).fullmatch
        self._is_test_name = re.compile("" if path.endswith(settings.never_in) else settings.names).fullmatch
        self._is_group_mark = re.compile(settings.group_marks).fullmatch
        self._by_mark: list[tuple[TestRole, re.Pattern[str]]] = [
            ("fixture", re.compile(settings.fixture_marks)),
            ("setup", re.compile(settings.setup_marks)),
            ("case", re.compile(settings.marks)),
        ]

    def of(self, name: str, kind: Kind, decorators: Sequence[str]) -> TestRole:
        marks = [word for decorator in decorators for word in _LAST_WORD.findall(decorator) if word]
        if kind in CALLABLE_KINDS:
            for role, pattern in self._by_mark if marks else ():
                if any(map(pattern.fullmatch, marks)):
                    return role
        if any(map(self._is_group_mark, marks)):
            return "group"
        if kind not in CALLABLE_KINDS:
            return ""
        if self._is_setup_name(name) or (kind == "constructor" and self._constructor_sets_up):
            return "setup"
        return "named_case" if self._is_test_name(name) else ""
