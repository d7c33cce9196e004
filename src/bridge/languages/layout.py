"""A file as a refactoring sees it: its statements, its lists, and the scope of each name."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from bridge.base.spans import in_spans
from bridge.index.document import WORD, Document

_BLANK_LINES = re.compile(rb"(?:[ \t]*\n)*")


class Extent(NamedTuple):
    start: int
    end: int

    def holds(self, offset: int) -> bool:
        return self.start <= offset < self.end


class NameUse(NamedTuple):
    name: str
    offset: int

    @property
    def extent(self) -> Extent:
        return Extent(self.offset, self.offset + len(self.name.encode()))


class Layout:
    """By the captures of the language's layout query. Without one, a file has none."""

    def __init__(self, document: Document) -> None:
        from bridge.syntax.extract import extract_layout

        self.document = document
        self.data = document.data
        found = extract_layout(document.language, document.path, self.data)
        self._spans = {name: [Extent(*one) for one in own] for name, own in found.items()}
        self._merged: dict[str, list[int]] = {}

    def spans(self, capture: str, within: Extent | None = None) -> list[Extent]:
        """By their starts, the outer one first."""
        every = self._spans.get(capture, [])
        if not within:
            return every
        first, last = (bisect_left(every, at, key=lambda one: one.start) for at in within)
        return [one for one in every[first:last] if one.end <= within.end]

    def outermost(self, capture: str, within: Extent | None = None) -> list[Extent]:
        """Without comments, which a grammar may put anywhere."""
        found: list[Extent] = []
        for one in self.spans(capture, within):
            if not (found and one.start < found[-1].end) and not self.covers("comment", one.start):
                found.append(one)
        return found

    def covers(self, capture: str, offset: int) -> bool:
        if capture not in self._merged:
            flat = self._merged[capture] = []
            for one in self.spans(capture):
                if not flat or one.start > flat[-1]:
                    flat += one
                else:
                    flat[-1] = max(flat[-1], one.end)
        return in_spans(self._merged[capture], offset)

    def starting(self, capture: str, offset: int) -> Extent | None:
        every = self.spans(capture)
        place = bisect_left(every, offset, key=lambda one: one.start)
        return every[place] if place < len(every) and every[place].start == offset else None

    def text(self, extent: Extent) -> str:
        return self.document.text(*extent)

    def without_comments(self, extent: Extent) -> bytes:
        """Blanked, so that offsets stay."""
        text = bytearray(self.data[extent.start : extent.end])
        for one in self.spans("comment", extent):
            text[one.start - extent.start : one.end - extent.start] = b" " * (one.end - one.start)
        return bytes(text)

    # Statements and lines

    @cached_property
    def statements(self) -> list[Extent]:
        return self.outermost("statement")

    def statement_at(self, offset: int) -> Extent | None:
        """At the top of the file."""
        place = bisect_right(self.statements, offset, key=lambda one: one.start)
        return self.statements[place - 1] if place and self.statements[place - 1].holds(offset) else None

    def line_start(self, offset: int) -> int:
        return self.data.rfind(b"\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        """After its line break."""
        return self.data.find(b"\n", offset) + 1 or len(self.data)

    def indent(self, offset: int) -> str:
        line = self.data[self.line_start(offset) : offset]
        return line[: len(line) - len(line.lstrip())].decode()

    def lines_of(self, extent: Extent, separators: bytes = b";") -> Extent | None:
        """Its whole lines, if nothing but a separator and a comment shares them."""
        start, end = self.line_start(extent.start), self.line_end(max(extent.end - 1, extent.start))
        after = self.without_comments(Extent(extent.end, max(end, extent.end))).strip()
        is_alone = not self.data[start : extent.start].strip() and not after.strip(separators)
        return Extent(start, end) if is_alone else None

    def with_comments(self, extent: Extent) -> Extent:
        """Its whole lines, and the comments right above. Those that open the file are about the file."""
        if not (lines := self.lines_of(extent)):
            return extent
        start = lines.start
        while start and (above := self._comment_ending(start - 1)):
            start = above.start
        is_heading = not start and re.match(
            rb"#!|.*(?:coding[:=]|@ts-|go:build)|(?is:.{0,200}(?:copyright|licen[sc]e))", self.data[: lines.start]
        )
        return Extent(lines.start if is_heading else start, lines.end)

    def _comment_ending(self, line_break: int) -> Extent | None:
        comments = self.spans("comment")
        place = bisect_right(comments, line_break, key=lambda one: one.start)
        if (
            not place
            or self.data[comments[place - 1].end : line_break].strip()
            or comments[place - 1].end <= self.line_start(line_break)
        ):
            return None
        return self.lines_of(comments[place - 1])

    def head_of(self, block: Extent) -> int:
        """An offset in the line that opens a block."""
        start = self.with_comments(Extent(block.start, self.line_end(block.start) - 1)).start
        return len(self.data[:start].rstrip()) - 1

    def after_blank_lines(self, offset: int) -> int:
        return found.end() if (found := _BLANK_LINES.match(self.data, offset)) else offset

    def before_blank_lines(self, offset: int) -> int:
        while offset and not self.data[self.line_start(offset - 1) : offset].strip():
            offset = self.line_start(offset - 1)
        return offset

    # Names

    @cached_property
    def names(self) -> list[NameUse]:
        """Each variable and type that is written outside imports, quoted annotations included."""
        spans = (one for one in self.spans("name") if not self.starting("label", one.start))
        found = [NameUse(self.text(one), one.start) for one in spans if not self.covers("import", one.start)]
        types, document = self.document.facts.type_spans, self.document
        for start, end in zip(types[::2], types[1::2], strict=True):
            words = (one for one in WORD.finditer(self.data, start, end) if document.is_prose(one.start()))
            plain = (
                one for one in words if not (document.follows_dot(one.start()) or self.covers("comment", one.start()))
            )
            found += (NameUse(one[0].decode(), one.start()) for one in plain if self.covers("quoted_type", one.start()))
        return sorted(found, key=lambda one: one.offset)

    def names_in(self, extent: Extent) -> list[NameUse]:
        first, last = (bisect_left(self.names, at, key=lambda one: one.offset) for at in extent)
        return self.names[first:last]

    def scopes_around(self, offset: int) -> list[Extent]:
        """Those in which a name there is looked up, the innermost first."""
        scopes, found = self.spans("scope"), list[Extent]()
        place: int | None = bisect_right(scopes, offset, key=lambda one: one.start) - 1
        while place is not None and place >= 0:
            found += [scopes[place]] * scopes[place].holds(offset)
            place = self._parents[place]
        skipped = {self._innermost(found, one) for one in self._outer_around(offset, found)}
        return [one for one in found if one not in skipped]

    def _outer_around(self, offset: int, scopes: list[Extent]) -> list[Extent]:
        if not (scopes and self.covers("outer", offset)):
            return []
        return [one for one in self.spans("outer", scopes[-1]) if one.holds(offset)]

    def _innermost(self, scopes: list[Extent], inner: Extent) -> Extent | None:
        return next((one for one in scopes if one != inner and one.start <= inner.start and inner.end <= one.end), None)

    @cached_property
    def _parents(self) -> list[int | None]:
        scopes, parents, opened = self.spans("scope"), list[int | None](), list[int]()
        for place, one in enumerate(scopes):
            while opened and scopes[opened[-1]].end <= one.start:
                opened.pop()
            parents.append(opened[-1] if opened else None)
            opened.append(place)
        return parents

    def declare(self, names: list[NameUse]) -> None:
        """Those that imports bring, which only the language can read."""
        for one in names:
            self._bindings[next(iter(self.scopes_around(one.offset)), None), one.name].append(one.offset)

    @cached_property
    def _bindings(self) -> defaultdict[tuple[Extent | None, str], list[int]]:
        found: defaultdict[tuple[Extent | None, str], list[int]] = defaultdict(list)
        passed = {(*self.scopes_around(one.start)[:1], self.text(one)) for one in self.spans("passed_up")}
        for one in (one for one in self.spans("binding") if not self.covers("import", one.start)):
            key = next(iter(self.scopes_around(one.start)), None), self.text(one)
            if key not in passed:
                found[key].append(one.start)
        return found

    def bindings(self, name: str, scope: Extent | None = None) -> list[int]:
        """Where a scope, or else the file, gives a name a value."""
        return sorted(self._bindings.get((scope, name), ()))

    @property
    def top_names(self) -> set[str]:
        return {name for scope, name in self._bindings if scope is None}

    def scope_of(self, use: NameUse) -> Extent | None:
        """None for a name of the file, or one from outside it."""
        for depth, scope in enumerate(self.scopes_around(use.offset)):
            own = self.bindings(use.name, scope)
            if own and scope in self.spans("class_scope"):
                # A class's names are seen only by its own later statements.
                is_earlier = use.offset in own or own[0] < self.line_start(use.offset)
                own = own if is_earlier and not depth else []
            if own:
                return scope
        return None

    def free_in(self, extent: Extent) -> list[NameUse]:
        return [one for one in self.names_in(extent) if not self.scope_of(one)]

    def uses_of(self, name: str) -> list[NameUse]:
        """Those that mean the file's name, its declarations included."""
        return [one for one in self.names if one.name == name and not self.scope_of(one)]
