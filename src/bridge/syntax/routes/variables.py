"""Which assignment or parameter a name in a file means."""

from bisect import bisect_right
from collections import defaultdict
from typing import NamedTuple

from bridge.syntax.patterns import Matches, Span
from bridge.syntax.routes import values
from bridge.syntax.routes.constants import Constants, WrittenValue


class Assignment(NamedTuple):
    name: Span
    value: Span | None
    scope: Span


class Nesting:
    """Spans that nest, to find the innermost around an offset."""

    def __init__(self, spans: list[Span]) -> None:
        self._spans = sorted(set(spans), key=lambda span: (span[0], -span[1]))
        self._starts = [start for start, _ in self._spans]
        self._parents: dict[Span, Span | None] = {}
        stack: list[Span] = []
        for span in self._spans:
            while stack and stack[-1][1] <= span[0]:
                stack.pop()
            self._parents[span] = stack[-1] if stack else None
            stack.append(span)

    def around(self, offset: int) -> Span | None:
        index = bisect_right(self._starts, offset)
        span = self._spans[index - 1] if index else None
        while span and span[1] <= offset:
            span = self._parents[span]
        return span

    def parent(self, span: Span) -> Span | None:
        return self._parents[span]

    def first_within(self, outer: Span) -> Span | None:
        index = bisect_right(self._starts, outer[0] - 1)
        return self._spans[index] if index < len(self._spans) and self._spans[index][1] <= outer[1] else None


class Variables:
    def __init__(self, found: Matches) -> None:
        self.data = found.data
        self.scopes = Nesting(found.spans("scope"))
        self.functions = {
            match["scope"][0].byte_range: match["name"][0].start_byte
            for _, match in found.each("scope")
            if "name" in match
        }
        """The offset of each named function's name, by its span."""
        self.looped = {found.text(node) for node in found.nodes("looped")}
        """The variables of loops."""
        self._constants = Constants(self._value)
        self.bindings: list[Assignment] = []
        self._by_name: dict[str, list[Assignment]] = defaultdict(list)
        for _, match in sorted(found.each("binding"), key=lambda pair: pair[1]["binding"][0].start_byte):
            node = match["binding"][0]
            name = ".".join(values.components(found.text(node)))
            # A member such as `this.router` outlives the function that sets it.
            scope = None if "." in name else self.scopes.around(node.start_byte)
            value = match["value"][0].byte_range if "value" in match else None
            self.bindings.append(Assignment(node.byte_range, value, scope or (0, len(found.data))))
            self._by_name[name].append(self.bindings[-1])

    def lookup(self, name: str, offset: int) -> Assignment | None:
        """The last binding in the innermost scope that is complete at `offset`, else a later one of an outer scope."""
        visible = [each for each in self._by_name.get(name, ()) if each.scope[0] <= offset < each.scope[1]]
        if earlier := [each for each in visible if (each.value or each.name)[1] <= offset]:
            return max(earlier, key=lambda each: (each.scope[0], each.name))
        here = self.scopes.around(offset)
        return next((each for each in visible if here and each.scope != here and each.name[0] > offset), None)

    def source(self, span: Span) -> str:
        return self.data[span[0] : span[1]].decode(errors="replace")

    def text(self, span: Span) -> str:
        return self._constants.text(WrittenValue("", self.data, span))

    def _value(self, path: str, name: str, offset: int) -> WrittenValue | None:
        binding = self.lookup(name, offset)
        return WrittenValue(path, self.data, binding.value) if binding and binding.value else None
