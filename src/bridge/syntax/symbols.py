"""Groups definitions into symbols, and gives each its qualified name."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

from bridge.base.facts import CALLABLE_KINDS
from bridge.syntax.definitions import Definition
from bridge.syntax.grammars import Settings
from bridge.syntax.parameters import ParameterLists
from bridge.syntax.patterns import Matches

_TYPE_ARGUMENTS = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
_NAME = re.compile(r"[\w$]+")
_QUALIFIER = re.compile(r"([\w$]+)\s*[.:\\]")
_SEPARATOR = re.compile(r"\.|::|~(?=\d)")
"""What has a meaning in an id, and so cannot stay in a name such as the title of a test."""
_NAME_CHARACTERS = 200


@dataclass(slots=True, eq=False)
class DefinedSymbol:
    name: str
    """Empty for a scope that declares nothing."""
    path: list[str]
    """What it adds to the qualified name of its parent."""
    parent: "DefinedSymbol | None"
    qualified: str
    definitions: list[Definition] = field(default_factory=list[Definition])


class Symbols:
    def __init__(self, found: Matches, settings: Settings, parameters: ParameterLists) -> None:
        self._found = found
        self._settings = settings
        self._parameters = parameters
        self._by_key: dict[Hashable, DefinedSymbol] = {}
        self._variants: dict[Definition, Hashable] = {}
        self.of: dict[Definition, DefinedSymbol] = {}
        self.assigned: list[int] = []
        """Offsets of names that are assigned to after their symbol was declared."""

    def add(self, definition: Definition) -> None:
        parent = self.of[definition.parent] if definition.parent else None
        name, path = self._path(definition)
        qualified = _joined(parent, path)
        variant = self._variants[definition] = self._variant(definition)
        key = (qualified, variant, definition.properties.get("variant")) if name else definition
        symbol = self._by_key.get(key)
        if symbol is None:
            symbol = self._by_key[key] = DefinedSymbol(name, path, parent, qualified)
        elif "assigns" in definition.properties:
            self.assigned.append(definition.offset)
            if "member" in definition.properties:
                return
        symbol.definitions.append(definition)
        self.of[definition] = symbol

    def named(self) -> list[DefinedSymbol]:
        """Every symbol, with `~N` added to the qualified names that several share."""
        symbols = [symbol for symbol in self._by_key.values() if symbol.name]
        if len({symbol.qualified for symbol in symbols}) < len(symbols):
            self._number()
        return symbols

    def _number(self) -> None:
        depths: dict[DefinedSymbol | None, int] = {None: 0}
        levels: dict[int, list[DefinedSymbol]] = defaultdict(list)
        for symbol in self._by_key.values():
            depths[symbol] = depths[symbol.parent] + len(symbol.path)
            levels[depths[symbol]].append(symbol)
        for _, level in sorted(levels.items()):
            namesakes: dict[str, list[DefinedSymbol]] = defaultdict(list)
            for symbol in level:
                if symbol.name:
                    symbol.qualified = _joined(symbol.parent, symbol.path)
                    namesakes[symbol.qualified].append(symbol)
            for group in namesakes.values():
                for number, symbol in enumerate(group if len(group) > 1 else (), 1):
                    symbol.qualified += f"~{number}"
            for symbol in level:
                if not symbol.name:
                    symbol.qualified = _joined(symbol.parent, symbol.path)

    def _path(self, definition: Definition) -> tuple[str, list[str]]:
        match = definition.match
        owners = [name for node in match.get("owner", ()) for name in _NAME.findall(_plain(self._found.text(node)))]
        if "name.path" in match:
            owners += _qualifiers(self._found.data[match["name.path"][0].start_byte : match["name"][0].start_byte])
        if definition.kind is None:
            return "", owners
        name = definition.properties.get("name") or self._found.unquoted_text(match["name"][0])
        if "sigil" in definition.properties:
            name = name[1:]
        if "dotted" in definition.properties:
            *modules, name = name.split(".")
            owners += modules
        if name.isidentifier():
            return name, [*owners, name]
        name = " ".join(name.split())[:_NAME_CHARACTERS] or "_"
        return name, [*owners, " ".join(_SEPARATOR.sub(" ", name).split()) or "_"]

    def _variant(self, definition: Definition) -> Hashable:
        """Definitions of one qualified name are one symbol only if this is equal too. Members inherit it."""
        inherited = self._variants[definition.parent] if definition.parent else None
        if "distinct" in definition.properties:
            return definition.offset
        own: Hashable = None
        if "variant" in definition.match:
            own = tuple("".join(self._found.text(node).split()) for node in definition.match["variant"])
        if self._settings.overloads and definition.kind in CALLABLE_KINDS:
            nodes = definition.match.get("parameters")
            own = own, self._parameters.types(nodes) if nodes else ()
        return inherited if own is None else (inherited, own)


def _joined(parent: DefinedSymbol | None, path: list[str]) -> str:
    return ".".join([parent.qualified, *path] if parent and parent.qualified else path)


def _qualifiers(before_name: bytes) -> list[str]:
    """`A` and `B` of `*const A<T>::B::`."""
    return _QUALIFIER.findall(_plain(before_name.decode(errors="replace")))


def _plain(path: str) -> str:
    path, count = path[:_NAME_CHARACTERS], 1
    while count:
        path, count = _TYPE_ARGUMENTS.subn("", path)
    return path
