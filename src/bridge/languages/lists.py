"""Takes items out of a list in code and puts others in. All else in it stays as it is written."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from bridge.languages.layout import Extent, Layout

_COMMA = re.compile(rb"\s*,")


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class CodeList(NamedTuple):
    layout: Layout
    inside: Extent
    """Between its brackets."""
    items: Sequence[Extent]

    @classmethod
    def of(cls, layout: Layout, bracketed: Extent, capture: str) -> "CodeList":
        inside = Extent(bracketed.start + 1, bracketed.end - 1)
        return cls(layout, inside, layout.outermost(capture, inside))

    def edited(self, dropped: Collection[int] = (), added: Mapping[int, Sequence[str]] | None = None) -> list[Splice]:
        """`added` has the texts that go before the item of each number. Any higher number is the end."""
        kept = [number for number in range(len(self.items)) if number not in dropped]
        before: dict[int | None, list[str]] = {}
        for number, texts in sorted((added or {}).items()):
            before.setdefault(next((one for one in kept if one >= number), None), []).extend(texts)
        last = before.pop(None, [])
        if not kept:
            is_only_replaced = last and self.items
            whole = Extent(self.items[0].start, self.items[-1].end) if is_only_replaced else self.inside
            has_comments = not self.items and self.layout.spans("comment", self.inside)
            return [Splice(whole.start, whole.start if has_comments else whole.end, self._separator.join(last))]
        splices = [*self._without(kept), *self._appended(self.items[kept[-1]], last)]
        for number, texts in before.items():
            start = self.items[number or 0].start
            splices.append(Splice(start, start, "".join(text + self._separator for text in texts)))
        return splices

    @property
    def _is_tall(self) -> bool:
        """It has one item on each line."""
        return bool(self.items) and all(self.layout.lines_of(one, b",") for one in self.items)

    @property
    def _separator(self) -> str:
        return f",\n{self.layout.indent(self.items[0].start)}" if self._is_tall else ", "

    def _comma_after(self, item: Extent) -> int | None:
        """Where it ends."""
        found = _COMMA.match(self.layout.without_comments(Extent(item.end, max(item.end, self.inside.end))))
        return item.end + found.end() if found else None

    def _without(self, kept: list[int]) -> Iterator[Splice]:
        items, last = self.items, self.items[kept[-1]]
        if self._is_tall:
            gone = (self.layout.lines_of(one, b",") for number, one in enumerate(items) if number not in kept)
            yield from (Splice(*lines) for lines in gone if lines)
            if last != items[-1] and not self._comma_after(items[-1]) and (comma := self._comma_after(last)):
                yield Splice(comma - 1, comma)
            return
        for earlier, number in zip([-1, *kept], kept, strict=False):
            if number > earlier + 1:
                start, end = items[earlier + 1].start, items[number].start
                # What ended a line leaves the break to the item before it.
                is_at_end = (
                    earlier >= 0
                    and b"\n" in self.layout.data[start:end]
                    and b"\n" not in self.layout.data[items[earlier].end : start]
                )
                yield Splice(items[earlier].end, items[number - 1].end) if is_at_end else Splice(start, end)
        if last != items[-1]:
            yield Splice(last.end, items[-1].end)

    def _appended(self, last: Extent, texts: list[str]) -> Iterator[Splice]:
        if not texts:
            return
        if not self._is_tall:
            yield Splice(last.end, last.end, "".join(f", {text}" for text in texts))
            return
        ends_with_comma, indent = bool(self._comma_after(self.items[-1])), self.layout.indent(last.start)
        if not ends_with_comma:
            yield Splice(last.end, last.end, ",")
        end = self.layout.line_end(last.end)
        yield Splice(end, end, indent + f",\n{indent}".join(texts) + "," * ends_with_comma + "\n")
