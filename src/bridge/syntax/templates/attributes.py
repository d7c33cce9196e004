"""Reads Thymeleaf's templates: HTML whose `th:` attributes and inlined texts hold expressions."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_html
from tree_sitter import Language, Node

from bridge.base.facts.templates import ROOT, SELECTED, Bound, Inclusion, Section, TemplateFacts, Term, Word
from bridge.syntax.parsing import Budget, OutOfTime, parse
from bridge.syntax.templates.dialect import TemplateDialect
from bridge.syntax.templates.properties import closing_of, paths_in

_ATTRIBUTE = re.compile(r"(?:th:|data-th-|layout:|data-layout-)(.+)")
_EXPRESSION = re.compile(rb"'(?:[^'\\]|\\.)*'|\||(?P<mark>[$*#~])\{")
_INLINED = re.compile(rb"\[[\[(](\s*[$*#|].*?)[\])]\]")
_PIECE = re.compile(rb"'(?:[^'\\]|\\.)*'|[(\[{,]")
_LOOP = re.compile(rb"\s*(\w+)\s*(?:,\s*(\w+)\s*)?:")
_ASSIGNMENT = re.compile(rb"\s*(\w+)\s*=(?!=)")
_QUOTED_NAME = re.compile(rb"\s*'([A-Za-z]\w*)'\s*")
_KEY = re.compile(rb"\s*([\w.-]+)\s*(?:\(|$)")
_SIGNATURE = re.compile(rb"\s*([\w-]+)\s*(?:\(([^)]*)\))?\s*$")
_FRAGMENT = re.compile(rb"\s*(?P<file>[\w/.-]*)\s*(?:::\s*(?P<part>[^\s(]+)\s*)?(?P<arguments>\(.*)?$", re.DOTALL)
_INCLUDING = ("insert", "replace", "include", "substituteby", "decorate", "decorator")
_BINDING = ("fragment", "each", "object", "with")
"""In the order in which Thymeleaf applies them."""
_UNKNOWN = Bound("unknown")

_Span = tuple[int, int]


class _Surroundings(NamedTuple):
    root: Bound
    variables: dict[str, Bound]
    inlines: bool = True

    def binding(self, name: str, value: Bound) -> "_Surroundings":
        return self._replace(variables=self.variables | {name: value})


@cache
def _html() -> Language:
    return Language(tree_sitter_html.language())


def read_attributes(data: bytes, dialect: TemplateDialect) -> TemplateFacts:
    reader = _AttributeReader(data, dialect)
    try:
        reader.read(parse(_html(), data, Budget(len(data))))
    except (OutOfTime, RecursionError):
        reader.facts.error = Word("it is too large or too deeply nested to be read", 0)
    return reader.facts


class _AttributeReader:
    def __init__(self, data: bytes, dialect: TemplateDialect) -> None:
        self.facts = TemplateFacts()
        self._data = data
        self._keywords = dialect.keywords

    def read(self, top: Node) -> None:
        inlined = list(_INLINED.finditer(self._data))
        starts = [one.start() for one in inlined]
        waiting = [(top, _Surroundings(Bound("given"), {}))]
        while waiting:
            node, around = waiting.pop()
            if node.type in ("text", "raw_text") and around.inlines:
                first, last = bisect_right(starts, node.start_byte - 1), bisect_right(starts, node.end_byte - 1)
                for one in inlined[first:last]:
                    self._value(one.span(1), around)
            elif node.type not in ("start_tag", "self_closing_tag"):
                tags = (one for one in node.children[:1] if one.type in ("start_tag", "self_closing_tag"))
                inside = self._tag(tag, around) if (tag := next(tags, None)) else around
                waiting += [(child, inside) for child in reversed(node.named_children)]

    def _attributes(self, tag: Node) -> Iterator[tuple[str, _Span]]:
        for attribute in (one for one in tag.named_children if one.type == "attribute" and one.named_child_count > 1):
            name, value = attribute.named_children[:2]
            margin = int(value.type == "quoted_attribute_value")
            if found := _ATTRIBUTE.fullmatch(self._text(name.byte_range).lower()):
                yield found[1], (value.start_byte + margin, value.end_byte - margin)

    def _tag(self, tag: Node, around: _Surroundings) -> _Surroundings:
        attributes = list(self._attributes(tag))
        for name, span in ((name, span) for wanted in _BINDING for name, span in attributes if name == wanted):
            binders = {"fragment": self._fragment, "each": self._each, "object": self._object, "with": self._with}
            around = binders[name](span, around)
        for name, span in attributes:
            if name in _INCLUDING and _FRAGMENT.match(self._data, *span):
                self._inclusion(span, around)
            elif name == "inline":
                around = around._replace(inlines=self._text(span) != "none")
            elif name not in _BINDING:
                self._value(span, around, is_bound=name == "field")
        return around

    def _fragment(self, span: _Span, around: _Surroundings) -> _Surroundings:
        if not (found := _SIGNATURE.match(self._data, *span)):
            return around
        name = Word(found[1].decode(), found.start(1))
        parameters = tuple(one.decode() for one in re.findall(rb"\w+", found[2] or b""))
        self.facts.sections[name.text] = Section(name, parameters=parameters)
        self.facts.defined.update(parameters)
        variables = {key: one for key, one in around.variables.items() if key not in parameters}
        return around._replace(root=Bound("given", template=name.text), variables=variables)

    def _each(self, span: _Span, around: _Surroundings) -> _Surroundings:
        found = _LOOP.match(self._data, *span)
        value = self._value((found.end() if found else span[0], span[1]), around)
        if not found:
            return around
        name = found[1].decode()
        status = found[2].decode() if found[2] else f"{name}Stat"
        self.facts.defined.update((name, status))
        return around.binding(name, Bound("element", Term((Word("", 0),), value))).binding(status, _UNKNOWN)

    def _object(self, span: _Span, around: _Surroundings) -> _Surroundings:
        return around.binding(SELECTED, self._value(span, around))

    def _with(self, span: _Span, around: _Surroundings) -> _Surroundings:
        for start, end in self._pieces(span):
            found = _ASSIGNMENT.match(self._data, start, end)
            value = self._value((found.end() if found else start, end), around)
            if found:
                self.facts.defined.add(found[1].decode())
                around = around.binding(found[1].decode(), value)
        return around

    def _inclusion(self, span: _Span, around: _Surroundings) -> None:
        if not (found := _FRAGMENT.match(self._data, *span)):
            self._value(span, around)
            return
        variables = {**around.variables, ROOT: around.root}
        if found["arguments"]:
            opening = found.start("arguments")
            pieces = self._pieces((opening + 1, closing_of(self._data, opening, span[1]) - 1))
            for number, (start, end) in enumerate(pieces):
                named = _ASSIGNMENT.match(self._data, start, end)
                key = named[1].decode() if named else str(number)
                variables[key] = self._value((named.end() if named else start, end), around)
                self.facts.defined.add(key)
                if quoted := _QUOTED_NAME.fullmatch(self._data, named.end() if named else start, end):
                    # The fragment may make a property of it: `*{__${name}__}`.
                    words = Word("", start), Word(quoted[1].decode(), quoted.start(1))
                    self.facts.terms.append(Term(words, _UNKNOWN, "both", is_lenient=True))
        file, part = (Word(self._text(found.span(one)), found.start(one)) for one in ("file", "part"))
        file = file._replace(text="") if file.text == "this" else file
        # Any other selector picks elements by their attributes.
        parts = (part,) if found["part"] and re.fullmatch(r"[\w-]+", part.text) else ()
        if file.text != "_" and (file.text or parts):
            self.facts.inclusions.append(Inclusion(file, variables, macros=parts))

    def _value(self, span: _Span, around: _Surroundings, *, is_bound: bool = False) -> Bound:
        """Notes the expressions in a span. Its value is known if it is one path and nothing else."""
        data, (at, end) = self._data, span
        value, is_in_bars = _UNKNOWN, False
        while found := _EXPRESSION.search(data, at, end):
            if not found["mark"]:
                is_in_bars ^= found[0] == b"|"
                # Between bars a quote is only text, and in any text `__${…}__` is read first.
                at = found.start() + 1 if is_in_bars or b"__" in found[0] else found.end()
                continue
            at = closing_of(data, found.end() - 1, end)
            if not data.endswith(b"}", 0, at):
                self.facts.error = self.facts.error or Word("this expression is not closed", found.start())
                break
            inner = self._expression(found["mark"], (found.end(), at - 1), around, is_bound=is_bound)
            value = _UNKNOWN if data[span[0] : found.start()].strip() or data[at:end].strip() else inner
        return value

    def _expression(self, mark: bytes, span: _Span, around: _Surroundings, *, is_bound: bool) -> Bound:
        data, value = self._data, _UNKNOWN
        if mark == b"~":
            self._inclusion(span, around)
            return value
        if mark == b"#":
            if (key := _KEY.match(data, *span)) and b"__" not in key[1]:
                self.facts.messages.append(Word(key[1].decode(), key.start(1)))
            self._value(span, around)
            return value
        for computed in re.compile(rb"__(.+?)__").finditer(data, *span):
            self._value(computed.span(1), around)
        margin = int(data.startswith(b"{", span[0]) and data.endswith(b"}", 0, span[1]))
        for path in paths_in(data, span[0] + margin, span[1] - margin, self._keywords):
            term = path.term({}, self._selected(around)) if mark == b"*" else path.term(around.variables, around.root)
            self.facts.terms.append(term._replace(access="both") if is_bound and path.is_whole else term)
            value = Bound("value", term) if path.is_whole else value
        return value

    def _selected(self, around: _Surroundings) -> Bound:
        """Without a selection of its own it has that of the template which includes it."""
        inherited = Bound("value", Term((Word("", 0), Word(SELECTED, 0)), around.root))
        return around.variables.get(SELECTED, inherited)

    def _pieces(self, span: _Span) -> Iterator[_Span]:
        """What stands between the commas that no bracket holds."""
        start = at = span[0]
        while found := _PIECE.search(self._data, at, span[1]):
            at = closing_of(self._data, found.start(), span[1]) if found[0] in (b"(", b"[", b"{") else found.end()
            if found[0] == b",":
                yield start, found.start()
                start = at
        yield start, span[1]

    def _text(self, span: _Span) -> str:
        return self._data[span[0] : span[1]].decode(errors="replace")
