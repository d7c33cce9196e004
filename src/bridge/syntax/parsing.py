"""Parses a file, and the code embedded in it, within a budget of processor time."""

import gc
import re
import time
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Language, Node, Parser, Point, Range

from bridge.base.spans import in_spans
from bridge.syntax import grammars, spans
from bridge.syntax.conflicts import conflicts_in
from bridge.syntax.excision import excised
from bridge.syntax.grammars import Grammar, Settings
from bridge.syntax.patterns import Matches, Span
from bridge.syntax.repair import Repair, is_balanced, repaired, wide_errors

_SECONDS_PER_FILE = 1.0
_SECONDS_PER_BYTE = 5e-6
"""Over ten times what real code takes. Deep nesting and long recoveries from errors take quadratic time."""
_CHUNK_BYTES = 512
"""Small, because a predicate reads a whole chunk for the text of each node that it tests."""
_EMBEDDING_DEPTH = 3
_NOT_LINE_END = re.compile(rb"[^\n]")
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*el(?:se|if)", re.MULTILINE)
"""Each branch may open the same bracket."""
_MAY_DECLARE = re.compile(rb"\{|=>|\blambda\b")


class OutOfTime(Exception):
    pass


class Budget:
    def __init__(self, size: int) -> None:
        self._seconds = _SECONDS_PER_FILE + size * _SECONDS_PER_BYTE
        self._collections: int | None = _full_collections()
        self._start()

    def _start(self) -> None:
        self._deadline = time.thread_time() + self._seconds
        self._earliest = time.monotonic() + self._seconds

    def is_spent(self, *_: object) -> bool:
        # Reading the processor time is a system call, and it cannot run ahead of the clock.
        if time.monotonic() <= self._earliest or time.thread_time() <= self._deadline:
            return False
        # A full collection of a large heap takes a second of this thread's time, through no fault of the file.
        is_excused, self._collections = self._collections not in (None, _full_collections()), None
        if is_excused:
            self._start()
        return not is_excused

    def check(self) -> None:
        if self.is_spent():
            raise OutOfTime(f"it is too deeply nested or too garbled to parse in {self._seconds:.0f} s")


def _full_collections() -> int:
    return gc.get_stats()[-1]["collections"]


class ParsedTree(NamedTuple):
    found: Matches
    settings: Settings
    """Those of the embedded language, if the file is markup around a script."""
    interpolations: list[Span]
    has_errors: bool
    repair: Repair
    scripts: list[Span]
    """Code that stands in markup with no tag around it."""


def parse_file(grammar: Grammar, data: bytes, load: Callable[[str], Grammar] = grammars.load) -> ParsedTree:
    """`load` gives the grammar of an embedded language."""
    budget = Budget(len(data))
    settings = grammar.settings
    scripts, markup = _scripts(data, settings)
    interpolations = _interpolations(markup, settings)
    masked = _masked(markup, settings, interpolations)
    found, has_errors, repair = _read(grammar, data, masked, budget)
    if scripts:
        inner = load(settings.script_language)
        inner_root = parse(inner.language, _blanked(data, _between(scripts, len(data))), budget)
        found.search(inner.patterns, inner_root, budget.is_spent)
        settings, has_errors = inner.settings, inner_root.has_error
    seen: set[Span] = set()
    lost: list[Span] = []
    for depth in range(_EMBEDDING_DEPTH + 1):
        for properties, match in found.each("embedded"):
            node = match["embedded"][0]
            if node.byte_range in seen:
                continue
            seen.add(node.byte_range)
            is_guess = "language" not in properties
            if depth == _EMBEDDING_DEPTH:  # What is only guessed to be code is still read as tokens.
                lost += [] if is_guess else [node.byte_range]
                continue
            inner = grammar if is_guess else load(properties["language"] or "")
            inner_root = parse(inner.language, data, budget, _range(node, margin=int(is_guess)))
            if not (is_guess and inner_root.has_error):
                found.search(inner.patterns, inner_root, budget.is_spent)
                settings, has_errors = inner.settings, has_errors or inner_root.has_error
                lost += wide_errors(inner_root, data) if inner_root.has_error else []
    budget.check()
    return ParsedTree(found, settings, interpolations, has_errors, repair.losing(lost), scripts)


def _read(grammar: Grammar, data: bytes, masked: bytes, budget: Budget) -> tuple[Matches, bool, Repair]:
    """Both sides of a merge conflict are read where they make sense together, and else the first."""
    conflicts = conflicts_in(masked)
    marks, skipped = [mark for one in conflicts for mark in one.marks], list[Span]()
    text = _blanked(masked, marks) if conflicts else masked
    root = parse(grammar.language, text, budget)
    if conflicts and root.has_error:
        skipped = [one.theirs for one in conflicts]
        root = parse(grammar.language, text := _blanked(text, skipped), budget)
    found = _searched(grammar, data, root, budget)
    has_errors = root.has_error and not grammar.settings.interpolation
    repair = _repair(grammar, text, root, found, budget) if has_errors else Repair()
    found = _searched(grammar, data, repair.root, budget) if repair.root else found
    prose = _prose(found) if conflicts else []
    # A string may only quote the marks.
    if real := [one.whole for one in conflicts if not in_spans(prose, one.whole[0])]:
        repair = repair.losing(real)._replace(hidden=[*repair.hidden, *skipped], prose=[*repair.prose, *marks])
    return found, has_errors or bool(real), repair


def _searched(grammar: Grammar, data: bytes, root: Node, budget: Budget) -> Matches:
    found = Matches(data)
    found.search(grammar.patterns, root, budget.is_spent)
    return found


def _prose(found: Matches) -> list[int]:
    return spans.without(found.spans("prose") + found.spans("comment"), found.spans("code"))


def _repair(grammar: Grammar, data: bytes, root: Node, found: Matches, budget: Budget) -> Repair:
    """Macros give sound C many errors, so there only a bracket that is plainly open counts."""
    is_preprocessed = grammar.settings.preprocessed
    if is_preprocessed and (is_balanced(data) or _CONDITIONAL.search(data)):
        return Repair()

    def parse_again(text: bytes) -> Node:
        return parse(grammar.language, text, budget)

    repair = repaired(data, _prose(found), parse_again)
    repair = repair.losing([] if is_preprocessed else wide_errors(repair.root or root, data))
    if not repair.garbled or not (local := excised(data, root, parse_again)):
        return repair
    # Parameters and imports are facts, and a block may declare something. Anything else holds only uses.
    rest = _searched(grammar, data, local.root, budget)
    facts = spans.merged(rest.spans("parameters") + rest.spans("import"))
    unsafe = [(a, b) for a, b in local.holes if in_spans(facts, a - 1) or _MAY_DECLARE.search(data, a - 1, b)]
    return Repair(local.root, local.holes, unsafe, local.strings)


def parse_plainly(grammar: Grammar, data: bytes) -> Node:
    """The tree alone, with no repair and no embedded code."""
    return parse(grammar.language, _masked(data, grammar.settings, []), Budget(len(data)))


def parse(language: Language, data: bytes, budget: Budget, only: Range | None = None) -> Node:
    parser = Parser(language, included_ranges=[only] if only else [])
    try:
        # Only a parse that reads through a function can be stopped.
        tree = parser.parse(lambda offset, _: data[offset : offset + _CHUNK_BYTES], progress_callback=budget.is_spent)
    except ValueError:
        budget.check()
        raise
    return tree.root_node


def _range(node: Node, margin: int) -> Range:
    """A margin of 1 leaves out the brackets."""
    (first_row, first_column), (last_row, last_column) = node.start_point, node.end_point
    end = max(node.start_byte + margin, node.end_byte - margin)
    start_point, end_point = Point(first_row, first_column + margin), Point(last_row, max(0, last_column - margin))
    return Range(start_point, max(start_point, end_point), node.start_byte + margin, end)


def _scripts(data: bytes, settings: Settings) -> tuple[list[Span], bytes]:
    """With the markup that is left without them, and without what it only quotes."""
    if not settings.script:
        return [], data
    quoted = [found.span() for found in re.finditer(settings.quoted.encode(), data)] if settings.quoted else []
    markup = _blanked(data, quoted)
    scripts = [found.span(1) for found in re.finditer(settings.script.encode(), markup)]
    return scripts, _blanked(markup, scripts)


def _blanked(data: bytes, hidden: list[Span]) -> bytes:
    text = bytearray(data)
    for start, end in hidden:
        text[start:end] = _NOT_LINE_END.sub(b" ", data[start:end])
    return bytes(text)


def _between(kept: list[Span], size: int) -> list[Span]:
    edges = [0, *(edge for span in kept for edge in span), size]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _masked(data: bytes, settings: Settings, interpolations: list[Span]) -> bytes:
    """Hides what would mislead the grammar, and keeps every offset."""
    if not (settings.hide or settings.pull_up or interpolations):
        return data
    masked = bytearray(data)
    for start, end in interpolations:
        masked[start:end] = _NOT_LINE_END.sub(b"_", data[start:end])
    for pattern in settings.hide:
        for found in re.finditer(pattern.encode(), data, re.MULTILINE):
            masked[found.start(1) : found.end(1)] = _NOT_LINE_END.sub(b" ", found[1])
    for found in re.finditer(settings.pull_up.encode(), data) if settings.pull_up else ():
        masked[found.start(1) : found.end(1)] = found[1][1:] + found[1][:1]
    return bytes(masked)


def _interpolations(data: bytes, settings: Settings) -> list[Span]:
    """The expressions in braces of a template, outside its scripts, styles and comments."""
    if not settings.interpolation:
        return []
    opening = re.escape(settings.interpolation.encode())
    starts = re.compile(rb"<(script|style)\b.*?(?:</\1|\Z)|<!--.*?(?:-->|\Z)|(" + opening + rb")", re.DOTALL)
    found: list[Span] = []
    position = 0
    while start := starts.search(data, position):
        position = start.end()
        if start[2]:
            position = _after_closing_brace(data, start.start())
            found.append((start.start(), position))
    return found


def _after_closing_brace(data: bytes, start: int) -> int:
    depth = 0
    for brace in re.compile(rb"[{}]").finditer(data, start):
        depth += 1 if brace[0] == b"{" else -1
        if depth == 0:
            return brace.end()
    return len(data)
