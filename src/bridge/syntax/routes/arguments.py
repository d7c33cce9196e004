"""The texts that a call's arguments spell, in any grammar that has the usual names for its nodes and fields."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection
from typing import NamedTuple

from tree_sitter import Node, Parser

from bridge.model.source import Source
from bridge.syntax import grammars

_UNKNOWN = "\0"
_NAMED = "\1"
_FIELD = re.compile(r"%[sdvq]|\{(\w*)\}")
_PIECE = re.compile(r"content$|fragment$")
_NAME = re.compile(r"[$@]?\w+(?:(?:\.|::|->)\w+)*")
_ASSIGNMENTS = re.compile(
    r"assignment|declarator$|_spec$|^(?:let|short_var)_declaration$|^(?:const|static)_(?:item|element)$"
)
_WRAPPERS = ("argument", "parenthesized_expression", "reference_expression", "expression_list", "interpolation")
_DEEPEST = 12

Elsewhere = Callable[[str], str]
"""The text of a name that the file does not assign, or of a route's name after `\\1`."""


class WrittenArgument(NamedTuple):
    source: str
    text: str
    """With `\\0` for each part that is not known."""


class WrittenTexts:
    def __init__(self, language: str, source: Source, formatters: Collection[str], reversers: Collection[str]) -> None:
        """Of a file that the index has parsed in time, so this needs no budget of its own."""
        dialect = grammars.dialect_of(language, source.path, source.data) or language
        self._source = source
        self._root = Parser(grammars.language_of(dialect)).parse(source.data).root_node
        self._formatters = formatters
        self._reversers = reversers
        self._assigned: dict[str, list[Node]] = defaultdict(list)
        waiting = [self._root]
        while waiting:
            children = (node := waiting.pop()).named_children
            waiting += reversed(children)
            if children[1:] and _ASSIGNMENTS.search(node.type):
                target = next(filter(None, map(node.child_by_field_name, ("name", "left", "pattern"))), children[0])
                self._assigned[self._written(target)].append(children[-1])

    def arguments(self, offset: int, elsewhere: Elsewhere) -> list[WrittenArgument]:
        """Of the call whose name starts there."""
        node = self._root.descendant_for_byte_range(offset, offset + 1)
        while node and not ((listed := node.child_by_field_name("arguments")) and listed.start_byte > offset):
            node = node.parent
        return [WrittenArgument(self._written(one), self._text(one, elsewhere, 0)) for one in _given(node)[:3]]

    def variable(self, name: str, offset: int, elsewhere: Elsewhere, depth: int = 0) -> str:
        """Its last value before an offset in the same function, or else its only one outside any."""
        seen = [one for one in self._assigned.get(name, ()) if _is_visible(one, offset)]
        before = [one for one in seen if one.end_byte <= offset] or [one for one in seen if one.start_byte > offset]
        return self._text(before[-1], elsewhere, depth + 1) if before else elsewhere(name)

    def _written(self, node: Node) -> str:
        return self._source.text(*node.byte_range)

    def _text(self, node: Node, elsewhere: Elsewhere, depth: int) -> str:
        children, written = node.named_children, self._written(node)
        texts = (self._text(child, elsewhere, depth + 1) for child in children)
        if depth > _DEEPEST:
            return _UNKNOWN
        if _PIECE.search(node.type) or written.isdigit():
            return written
        if "string" in node.type or (node.type.startswith("binary") and len(children) == 2):
            return "".join(texts)
        if node.type in _WRAPPERS and len(children) == 1:
            return next(texts)
        if _NAME.fullmatch(written):
            return self.variable(re.split(r"\.|::|->", written)[-1], node.start_byte, elsewhere, depth)
        called = "".join(re.findall(r"\w+", written.partition("(")[0])[-1:])
        given = [self._text(one, elsewhere, depth + 1) for one in _given(node)]
        if given and called in self._reversers:
            return elsewhere(_NAMED + given[0])
        if given and called in self._formatters:
            rest = iter(given[1:])
            return _FIELD.sub(
                lambda field: (
                    self.variable(field[1], node.start_byte, elsewhere, depth) if field[1] else next(rest, _UNKNOWN)
                ),
                given[0],
            )
        return elsewhere(called) if called else _UNKNOWN


def _given(call: Node | None) -> list[Node]:
    if call is None:
        return []
    tokens = (child for child in call.named_children if child.type == "token_tree")
    listed = call.child_by_field_name("arguments") or next(tokens, None)
    if listed and listed.type == "token_tree":  # A macro's argument is known only if it is one token.
        alone = (one for one in listed.named_children if (before := one.prev_sibling) and before.type in "(,")
        return list(alone)
    return [one for one in listed.named_children if not one.is_extra] if listed else []


def _is_visible(value: Node, offset: int) -> bool:
    node = value.parent
    while node and not re.search(r"func|method", node.type):
        node = node.parent
    return not node or (node.start_byte <= offset < node.end_byte and value.end_byte <= offset)
