"""Reads Go's templates, and objects to what `text/template` would not parse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bridge.base.facts.templates import ROOT, Bound, HelperCall, Inclusion, Section, TemplateFacts, Term, Word
from bridge.syntax.templates.dialect import TemplateDialect

_NAME = rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*"
_OPENING = re.compile(rb"\{\{(?:-\s)?")
_COMMENT = re.compile(rb"/\*.*?\*/", re.DOTALL)
_CLOSING = re.compile(rb"(?:\s-)?\}\}")
_TOKEN = re.compile(
    rb"""(?P<space>\s)|(?P<text>"(?:[^"\\\n]|\\.)*"|`[^`]*`)"""
    rb"""|(?P<constant>'(?:[^'\\\n]|\\.)+'|[+-]?\.?\d(?:[eEpP][+-]|[\w.+-])*)"""
    rb"|(?P<field>\.%b)|(?P<dot>\.)|(?P<variable>\$[\w\x80-\xff]*)|(?P<name>%b)|(?P<mark>:=|[=,|()])" % (_NAME, _NAME)
)
_CONSTANTS = ("true", "false", "nil")
_UNKNOWN = Bound("unknown")


class _Malformed(Exception):
    def __init__(self, message: str, offset: int) -> None:
        self.word = Word(message, offset)


class _Lexeme(NamedTuple):
    kind: str
    text: str
    offset: int
    is_attached: bool
    """No space stands before it."""


@dataclass
class _Nesting:
    keyword: Word
    dot: Bound
    variables: dict[str, Bound]
    has_else: bool = False
    is_chained: bool = False
    """It was opened by `else if`, and ends with the one around it."""


def read_actions(data: bytes, dialect: TemplateDialect) -> TemplateFacts:
    reader = _ActionReader(data, dialect)
    try:
        reader.read()
    except _Malformed as error:
        reader.facts.error = error.word
    except RecursionError:
        reader.facts.error = Word("it is nested too deeply", 0)
    return reader.facts


def _actions(data: bytes) -> Iterator[tuple[int, list[_Lexeme]]]:
    at = 0
    while opening := _OPENING.search(data, at):
        start, at = opening.span()
        if data.startswith(b"/*", at):
            comment = _COMMENT.match(data, at)
            if not (comment and (closing := _CLOSING.match(data, comment.end()))):
                raise _Malformed("a comment must end with */}}", start)
            at = closing.end()
            continue
        lexemes, is_attached = list[_Lexeme](), False
        while not (closing := _CLOSING.match(data, at)):
            if not (found := _TOKEN.match(data, at)):
                raise _Malformed("this action is not closed, or has a character that cannot stand in one", start)
            if found.lastgroup != "space":
                lexemes.append(_Lexeme(found.lastgroup or "", found[0].decode(errors="replace"), at, is_attached))
            at, is_attached = found.end(), found.lastgroup != "space"
        at = closing.end()
        yield start, lexemes


class _ActionReader:
    def __init__(self, data: bytes, dialect: TemplateDialect) -> None:
        self.facts = TemplateFacts()
        self._data = data
        self._dialect = dialect
        root = Bound("given")
        self._open = [_Nesting(Word("", 0), root, {"$": root})]
        self._rest: list[_Lexeme] = []
        """What is left of the action, last first."""
        self._start = 0
        # A variable that is assigned again may hold anything by the time that a loop comes back to it.
        self._reassigned = {one.decode(errors="replace") for one in re.findall(rb"(\$\w+)\s*=", data)}

    def read(self) -> None:
        for start, lexemes in _actions(self._data):
            self._start, self._rest = start, lexemes[::-1]
            self._action()
            if self._rest:
                raise _Malformed(f"{self._rest[-1].text} cannot stand here", self._rest[-1].offset)
        if self._open[1:]:
            keyword = self._open[-1].keyword
            raise _Malformed(f"this {keyword.text} has no end", keyword.offset)

    def _take(self, *texts: str) -> _Lexeme | None:
        return self._rest.pop() if self._rest and self._rest[-1].text in texts else None

    def _action(self) -> None:
        if keyword := self._take("if", "with", "range"):
            self._branch(keyword)
        elif keyword := self._take("define", "block", "template"):
            self._named(keyword)
        elif self._take("else"):
            self._else()
        elif self._take("end"):
            self._end()
        elif keyword := self._take("break", "continue"):
            if not any(one.keyword.text == "range" and not one.has_else for one in self._open):
                raise _Malformed(f"{keyword.text} stands outside a range", keyword.offset)
        else:
            self._declaring()

    def _branch(self, keyword: _Lexeme, *, is_chained: bool = False) -> None:
        around = self._open[-1]
        own = _Nesting(Word(keyword.text, keyword.offset), around.dot, {**around.variables}, is_chained=is_chained)
        self._open.append(own)
        value = self._declaring(is_loop=keyword.text == "range")
        own.dot = around.dot if keyword.text == "if" else value

    def _else(self) -> None:
        own = self._open[-1]
        if own.keyword.text not in ("if", "with", "range") or own.has_else:
            raise _Malformed("this else belongs to no if, with or range", self._start)
        own.has_else, own.dot = True, self._open[-2].dot
        if own.keyword.text != "range" and (keyword := self._take(own.keyword.text)):
            self._branch(keyword, is_chained=True)

    def _end(self) -> None:
        if not self._open[1:]:
            raise _Malformed("this end has nothing to close", self._start)
        while self._open.pop().is_chained:
            pass

    def _named(self, keyword: _Lexeme) -> None:
        if not (self._rest and self._rest[-1].kind == "text"):
            raise _Malformed(f"{keyword.text} needs a name in quotes", keyword.offset)
        given = self._rest.pop()
        name = Word(given.text[1:-1], given.offset + 1)
        if keyword.text != "define":
            value = self._declaring() if self._rest or keyword.text == "block" else _UNKNOWN
            self.facts.inclusions.append(Inclusion(name, {ROOT: value}, is_isolated=True))
        elif self._open[1:]:
            raise _Malformed(f"define cannot stand inside {self._open[-1].keyword.text}", keyword.offset)
        if keyword.text != "template":
            self.facts.sections[name.text] = Section(name)
            root = Bound("given", template=name.text)
            self._open.append(_Nesting(Word(keyword.text, keyword.offset), root, {"$": root}))

    def _declaring(self, *, is_loop: bool = False) -> Bound:
        """A pipeline, with the variables that it sets. For a loop, its elements."""
        texts, names = [one.text for one in self._rest[:-5:-1]], list[_Lexeme]()
        count = 2 if is_loop and texts[1:2] == [","] else 1
        is_new = texts[2 * count - 1 : 2 * count] == [":="]
        if is_new or texts[2 * count - 1 : 2 * count] == ["="]:
            names = [self._rest.pop() for _ in range(2 * count)][::2]
        for name in names:
            if name.kind != "variable":
                raise _Malformed(f"{name.text} is no variable", name.offset)
        value = self._pipeline()
        value = Bound("element", Term((Word("", 0),), value)) if is_loop else value
        for name in names:
            is_known = name is names[-1] and name.text not in self._reassigned
            self._open[-1].variables[name.text] = value if is_known else _UNKNOWN
        return value

    def _pipeline(self) -> Bound:
        value = self._command(None)
        while self._take("|") and self._rest and self._rest[-1].text != ")":
            value = self._command(value)
        return value

    def _command(self, piped: Bound | None) -> Bound:
        operands: list[tuple[_Lexeme, Bound]] = []
        while self._rest and self._rest[-1].text not in ("|", ")"):
            if operands and self._rest[-1].is_attached:
                raise _Malformed(f"a space is missing before {self._rest[-1].text}", self._rest[-1].offset)
            operands.append((self._rest[-1], self._operand()))
        if not operands:
            raise _Malformed("a value is missing here", self._start)
        (first, value), *arguments = operands
        if first.kind != "name":
            return value
        values = [*(one for _, one in arguments), *([piped] if piped else ())]
        if first.text in self._dialect.keeping_filters and values:
            return values[0]
        if first.text in self._dialect.indexing and len(values) == 2:
            key = arguments[1][0] if arguments[1:] and arguments[1][0].kind == "text" else None
            is_key = key and key.text[1:-1].isidentifier()
            return _UNKNOWN if is_key else Bound("element", Term((Word("", 0),), values[0]))
        if first.text in self._dialect.keying:
            pairs = zip(arguments[::2], values[1::2], strict=False)
            return Bound("keyed", entries=tuple((key.text[1:-1], one) for (key, _), one in pairs if key.kind == "text"))
        return _UNKNOWN

    def _operand(self) -> Bound:
        first, own = self._rest.pop(), self._open[-1]
        words, value = [Word(first.text, first.offset)], _UNKNOWN
        if first.kind in ("dot", "field"):
            value = own.dot
            words += [Word(first.text[1:], first.offset + 1)] * (first.kind == "field")
        elif first.kind == "variable":
            if first.text not in own.variables:
                raise _Malformed(f"the variable {first.text} is not defined", first.offset)
            value = own.variables[first.text]
        elif first.text == "(":
            value = self._declaring()
            if not self._take(")"):
                raise _Malformed("this parenthesis is not closed", first.offset)
        elif first.kind == "mark" or first.text in self._dialect.keywords:
            raise _Malformed(f"{first.text} cannot stand here", first.offset)
        elif first.kind == "name" and first.text not in _CONSTANTS:
            self.facts.helpers.append(HelperCall("function", words[0], 0))
        while self._rest and self._rest[-1].kind == "field" and self._rest[-1].is_attached:
            field = self._rest.pop()
            words.append(Word(field.text[1:], field.offset + 1))
        if not words[1:]:
            return value
        self.facts.terms.append(term := Term(tuple(words), value))
        return Bound("value", term)
