"""Imports and aliases."""

import re

from tree_sitter import Node

from bridge.base.facts import Alias, Import
from bridge.base.spans import in_spans
from bridge.syntax.patterns import Match, Matches, Properties

_QUOTES = b"\"'`<>"
_LAST_COMPONENT = re.compile(rb"[^./\\:]+[./\\:]*$")


def imports(found: Matches) -> list[Import]:
    by_place: dict[tuple[int, int], Import] = {}
    for properties, match in found.each("module"):
        fact = _import(found, properties, match)
        by_place.setdefault((fact.module_offset, fact.offset), fact)
    named = {fact.module_offset for fact in by_place.values() if fact.offset >= 0}
    return [
        fact
        for _, fact in sorted(by_place.items())
        if fact.name or fact.module_offset not in named  # A module is listed whole only if no name is taken from it.
    ]


def _import(found: Matches, properties: Properties, match: Match) -> Import:
    module, module_offset = _module(found.data, match["module"])
    if "imported" in match:
        name = match["imported"][0]
        return Import(module, module_offset, found.text(name), name.start_byte)
    return Import(module, module_offset, properties.get("imported") or "")


def _module(data: bytes, nodes: list[Node]) -> tuple[str, int]:
    start, end = nodes[0].start_byte, nodes[-1].end_byte
    written = data[start:end]
    name = written.strip(_QUOTES)
    last = _LAST_COMPONENT.search(name, max(0, len(name) - 200))
    inside = last.start() if last else max(0, len(name) - 1)
    return name.decode(errors="replace"), start + written.find(name) + inside


def aliases(found: Matches, functions: list[int]) -> list[Alias]:
    by_offset: dict[int, Alias] = {}
    for properties, match in found.each("alias"):
        alias = match["alias"][0]
        if "outside_functions" in properties and in_spans(functions, alias.start_byte):
            continue
        target = match.get("target", match.get("imported", match["alias"]))[0]
        name = properties.get("alias") or found.text(alias)
        target_name = properties.get("imported") or found.text(target)
        if name != target_name:
            by_offset.setdefault(alias.start_byte, Alias(name, alias.start_byte, target_name, target.start_byte))
    return [by_offset[offset] for offset in sorted(by_offset)]
