"""Reads MyBatis's mappers: XML whose statements are templates of SQL."""

import re
from typing import NamedTuple
from xml.parsers import expat

from bridge.base.facts.templates import ROOT, Bound, Inclusion, Section, TemplateFacts, Term, Word
from bridge.syntax.templates.dialect import TemplateDialect
from bridge.syntax.templates.properties import paths_in

_TAG = re.compile(rb"<[^\s/>]+")
_ATTRIBUTE = re.compile(rb"""\s+([\w:.-]+)\s*=\s*(["'])(.*?)\2""", re.DOTALL)
_PLACEHOLDER = re.compile(rb"#\{([^,:}]*)[^}]*\}|\$\{([^}]*)\}")
_STATEMENTS = ("select", "insert", "update", "delete")
_RESULT_TYPES = ("type", "ofType", "javaType", "resultType")
_CLASSES = (*_RESULT_TYPES, "parameterType", "typeHandler")
_REFERENCES = ("resultMap", "extends", "select", "refid")
_UNKNOWN = Bound("unknown")


class _Element(NamedTuple):
    root: Bound
    variables: dict[str, Bound]
    """A `bind` adds to those of its statement."""
    result: Bound = _UNKNOWN
    """What a `property` inside it belongs to."""


def read_statements(data: bytes, dialect: TemplateDialect) -> TemplateFacts:
    return _MapperReader(data, dialect).read()


class _MapperReader:
    def __init__(self, data: bytes, dialect: TemplateDialect) -> None:
        self._facts = TemplateFacts()
        self._data = data
        self._keywords = dialect.keywords
        self._open = [_Element(_UNKNOWN, {})]
        self._text_start: int | None = None
        # The text is UTF-8 by now, whatever it says of itself. Expat fetches no DTD.
        self._parser = expat.ParserCreate("utf-8")

    def read(self) -> TemplateFacts:
        parser = self._parser
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        parser.CommentHandler = self._end_text
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            at = min(max(parser.ErrorByteIndex, 0), len(self._data) - 1)
            self._facts.error = Word(f"it is not XML: {expat.ErrorString(error.code)}", at)
        return self._facts

    def _characters(self, _: str) -> None:
        if self._text_start is None:
            self._text_start = self._parser.CurrentByteIndex

    def _end_text(self, _: str) -> None:
        start, self._text_start = self._text_start, None
        for found in () if start is None else _PLACEHOLDER.finditer(self._data, start, self._parser.CurrentByteIndex):
            # `${…}` may also be a property of the configuration.
            self._paths(*found.span(found.lastindex or 0), is_lenient=found[2] is not None)

    def _end(self, tag: str) -> None:
        self._end_text(tag)
        self._open.pop()

    def _start(self, tag: str, _: dict[str, str]) -> None:
        self._end_text(tag)
        facts, around, attributes = self._facts, self._open[-1], self._attributes()
        if tag == "mapper":
            facts.namespace = attributes.get("namespace")
        elif len(self._open) == 2 and (name := attributes.get("id")):
            given = attributes["parameterType"].text if "parameterType" in attributes else ""
            section = Section(name, is_statement=tag in _STATEMENTS, given=given)
            facts.sections.setdefault(name.text, section)
            facts.declared.append(section)
            around = _Element(Bound("given", template=name.text), {})
        self._open.append(around)
        facts.classes += [attributes[key] for key in _CLASSES if key in attributes]
        for word in (one for key in _REFERENCES if key in attributes for one in _listed(attributes[key])):
            self._refer(word)
        if word := attributes.get("test"):
            self._paths(word.offset, word.offset + len(word.text.encode()))
        for word in _listed(attributes["keyProperty"]) if "keyProperty" in attributes else ():
            self._property(word, around.root, is_lenient=True)
        self._bind(tag, attributes)

    def _bind(self, tag: str, attributes: dict[str, Word]) -> None:
        own = self._open[-1]
        if tag == "foreach" and (word := attributes.get("collection")):
            listed = self._paths(word.offset, word.offset + len(word.text.encode()))
            values = {"index": _UNKNOWN, "item": Bound("element", Term((Word("", 0),), listed))}
            variables = {attributes[key].text: value for key, value in values.items() if key in attributes}
            self._facts.defined.update(variables)
            self._open[-1] = own._replace(variables=own.variables | variables)
        elif tag in ("bind", "property") and "name" in attributes:
            if tag == "bind" and (word := attributes.get("value")):
                self._paths(word.offset, word.offset + len(word.text.encode()))
            self._facts.defined.add(attributes["name"].text)
            own.variables[attributes["name"].text] = _UNKNOWN
        elif tag not in _STATEMENTS:
            held = self._property(attributes["property"], own.result) if "property" in attributes else None
            written = next((attributes[key].text for key in _RESULT_TYPES if key in attributes), "")
            if tag == "collection":
                written = attributes["ofType"].text if "ofType" in attributes else ""
                held = held and Bound("element", Term((Word("", 0),), held))
            if tag in ("resultMap", "association", "collection", "case"):
                result = Bound("typed", template=written) if written else held or own.result
                self._open[-1] = own._replace(result=result)

    def _refer(self, word: Word) -> None:
        namespace, _, name = word.text.rpartition(".")
        part = Word(name, word.offset + len(word.text.encode()) - len(name.encode()))
        if "$" not in word.text:
            own = self._open[-1]
            variables = {**own.variables, ROOT: own.root}
            self._facts.inclusions.append(Inclusion(Word(namespace, word.offset), variables, macros=(part,)))

    def _property(self, word: Word, owner: Bound, *, is_lenient: bool = False) -> Bound:
        paths = paths_in(self._data, word.offset, word.offset + len(word.text.encode()), ())
        if not (paths and paths[0].is_whole):
            return _UNKNOWN
        term = paths[0].term({}, owner)
        self._facts.terms.append(term._replace(access="write", is_lenient=is_lenient))
        return Bound("value", term)

    def _paths(self, start: int, end: int, *, is_lenient: bool = False) -> Bound:
        own, value = self._open[-1], _UNKNOWN
        for path in paths_in(self._data, start, end, self._keywords):
            term = path.term(own.variables, own.root)
            self._facts.terms.append(term._replace(is_lenient=is_lenient))
            value = Bound("value", term) if path.is_whole else value
        return value

    def _attributes(self) -> dict[str, Word]:
        """Expat does not say where they stand."""
        attributes: dict[str, Word] = {}
        found = _TAG.match(self._data, self._parser.CurrentByteIndex)
        while found and (found := _ATTRIBUTE.match(self._data, found.end())):
            attributes[found[1].decode()] = Word(found[3].decode(errors="replace"), found.start(3))
        return attributes


def _listed(word: Word) -> list[Word]:
    names = re.finditer(rb"[^\s,]+", word.text.encode())
    return [Word(one[0].decode(), word.offset + one.start()) for one in names]
