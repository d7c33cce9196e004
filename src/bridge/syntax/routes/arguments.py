"""The texts that a call's arguments spell, in any grammar that has the usual names for its nodes and fields."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import NamedTuple

from tree_sitter import Node, Parser

from bridge.base import limits
from bridge.base.source import Source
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
_MOST_STEPS = 2000

Elsewhere = Callable[[str], str]
"""The text of a name that the file does not assign, or of a route's name after `\\1`."""


class TextWork:
    """The work on one call's arguments, in whatever files."""

    def __init__(self) -> None:
        self.steps = 0
        self.is_cut = False
        self.open: set[Hashable] = set()
        """What is being read. A value that rests on itself is unknown."""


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

    def arguments(
        self, offset: int, places: Collection[str], elsewhere: Elsewhere, work: TextWork
    ) -> dict[str, WrittenArgument]:
        """Of the call whose name starts there, by position."""
        given = ((str(place), one) for place, one in enumerate(_given(self._call_at(offset))))
        return {
            place: WrittenArgument(self._written(one), self._text(one, elsewhere, work))
            for place, one in given
            if place in places
        }

    def variable(self, name: str, offset: int, elsewhere: Elsewhere, work: TextWork) -> str:
        """Its last value before an offset in the same function, or else its only one outside any."""
        seen = [one for one in self._assigned.get(name, ()) if _is_visible(one, offset)]
        before = [one for one in seen if one.end_byte <= offset] or [one for one in seen if one.start_byte > offset]
        return self._text(before[-1], elsewhere, work) if before else elsewhere(name)

    def takers(self, offset: int, copies: str) -> Iterator[str]:
        """The names of the functions that get the result of the call there, and an empty one for any other way out.

        A method whose name matches `copies` gives its receiver again.
        """
        waiting = list(filter(None, [self._call_at(offset)]))
        for node in waiting:
            while node.parent and node.parent.type in _WRAPPERS:
                node = node.parent
            user = node.parent
            if not user or user.type == "expression_statement":
                continue
            if user.parent and user == user.parent.child_by_field_name("arguments"):
                yield _called(self._source.text(user.parent.start_byte, user.start_byte))
            elif _ASSIGNMENTS.search(user.type) and node != user.named_children[0]:
                name = self._written(user.named_children[0]).partition(",")[0].strip()
                uses = self._later_uses(name, user) if name.isidentifier() else None
                yield from [""] * (uses is None)
                waiting += [one for one in uses or () if one not in waiting]
            elif self._source.data.startswith(b".", node.end_byte):
                is_copy = user.parent and re.search(copies, _called(self._written(user)))
                waiting += [user.parent] if user.parent and is_copy else []
            elif not (_ASSIGNMENTS.search(user.type) or user.type.startswith("binary")):
                yield ""

    def _later_uses(self, name: str, assignment: Node) -> list[Node] | None:
        """None outside a function."""
        if not (function := _function_around(assignment)):
            return None
        word = re.compile(rb"(?<![\w.])%b\b" % re.escape(name.encode()))
        spans = (one.span() for one in word.finditer(self._source.data, assignment.end_byte, function.end_byte))
        nodes = (self._root.descendant_for_byte_range(*span) for span in spans)
        return [node for node in nodes if node and node.type == "identifier"]

    def _call_at(self, offset: int) -> Node | None:
        node = self._root.descendant_for_byte_range(offset, offset + 1)
        while node and not ((listed := node.child_by_field_name("arguments")) and listed.start_byte > offset):
            node = node.parent
        return node

    def _written(self, node: Node) -> str:
        return self._source.text(*node.byte_range)

    def _text(self, node: Node, elsewhere: Elsewhere, work: TextWork) -> str:
        work.steps += 1
        if work.steps > _MOST_STEPS or len(work.open) >= limits.NESTING_DEPTH:
            work.is_cut = True
            return _UNKNOWN
        if node in work.open:
            return _UNKNOWN
        work.open.add(node)
        text = self._spelled(node, elsewhere, work)
        work.open.remove(node)
        return text

    def _spelled(self, node: Node, elsewhere: Elsewhere, work: TextWork) -> str:
        children, written = node.named_children, self._written(node)
        if _PIECE.search(node.type) or written.isdigit():
            return written
        is_sum = "string" in node.type or (node.type.startswith("binary") and len(children) == 2)
        if is_sum or (node.type in _WRAPPERS and len(children) == 1):
            return "".join([self._text(child, elsewhere, work) for child in children])
        if _NAME.fullmatch(written):
            return self.variable(re.split(r"\.|::|->", written)[-1], node.start_byte, elsewhere, work)
        called = _called(written.partition("(")[0])
        is_read = called in self._reversers or called in self._formatters
        given = [self._text(one, elsewhere, work) for one in _given(node)] if is_read else []
        if given and called in self._reversers:
            return elsewhere(_NAMED + given[0])
        if given:
            rest = iter(given[1:])
            return _FIELD.sub(
                lambda field: (
                    self.variable(field[1], node.start_byte, elsewhere, work) if field[1] else next(rest, _UNKNOWN)
                ),
                given[0],
            )
        return elsewhere(called) if called else _UNKNOWN


def _called(head: str) -> str:
    return "".join(re.findall(r"\w+", head)[-1:])


def _given(call: Node | None) -> list[Node]:
    if call is None:
        return []
    tokens = (child for child in call.named_children if child.type == "token_tree")
    listed = call.child_by_field_name("arguments") or next(tokens, None)
    if listed and listed.type == "token_tree":  # A macro's argument is known only if it is one token.
        alone = (one for one in listed.named_children if (before := one.prev_sibling) and before.type in "(,")
        return list(alone)
    return [one for one in listed.named_children if not one.is_extra] if listed else []


def _function_around(inner: Node) -> Node | None:
    node = inner.parent
    while node and not re.search(r"func|method", node.type):
        node = node.parent
    return node


def _is_visible(value: Node, offset: int) -> bool:
    node = _function_around(value)
    return not node or (node.start_byte <= offset < node.end_byte and value.end_byte <= offset)
