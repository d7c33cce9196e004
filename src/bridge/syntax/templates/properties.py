"""The paths of properties in an expression of SpEL or OGNL, as `owner.pets[0].name`."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from bridge.base.facts.templates import CALLED, Bound, Term, Word

_NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*"
_TEXT = rb"""'(?:[^'\\]|\\.)*'|"[^"]*"|&quot;.*?&quot;"""
# A name after one of these marks is a bean, a helper or a class, and a path that it starts is not followed.
_START = re.compile(
    rb"%b|&#?\w+;|\d[\w.]*|(?P<inner>[?!^$]\[)|\bT\([^)]*\)|\b(?:new|instanceof)\s+[\w.]+|@[\w.]+@\w+|[#@.]\s*%b|(?P<name>%b)"
    % (_TEXT, _NAME, _NAME)
)
_MEMBER = re.compile(rb"\s*\??\.\s*(%b)|\[\s*'(%b)'\s*\]" % (_NAME, _NAME))
_BRACKET = re.compile(rb"%b|[(\[{}\])]" % _TEXT)
_CALL = re.compile(rb"\s*\(")
_COMPUTED = re.compile(rb"__.+?__")


class PropertyPath(NamedTuple):
    words: tuple[Word, ...]
    is_whole: bool
    """The expression is nothing else."""

    def term(self, variables: Mapping[str, Bound], root: Bound) -> Term:
        """A name that is no variable of the template is a member of what it is given."""
        first = self.words[0]
        if first.text in variables:
            return Term(self.words, variables[first.text])
        return Term((Word("", first.offset), *self.words), root)


def closing_of(data: bytes, opening: int, end: int) -> int:
    """The offset after the bracket that closes one, or else `end`."""
    depth = 0
    for found in _BRACKET.finditer(data, opening, end):
        depth += (found[0] in (b"(", b"[", b"{")) - (found[0] in (b")", b"]", b"}"))
        if not depth:
            return found.end()
    return end


def paths_in(data: bytes, start: int, end: int, keywords: Collection[str]) -> list[PropertyPath]:
    # What is put into the expression before it is read becomes digits, so that a name beside it is no whole one.
    written = data[start:end]
    text = _COMPUTED.sub(lambda found: b"0" * len(found[0]), written)
    paths: list[PropertyPath] = []
    at = 0
    while found := _START.search(text, at):
        at = closing_of(text, found.end() - 1, len(text)) if found["inner"] else found.end()
        if not found["name"] or found["name"].decode(errors="replace") in keywords or _CALL.match(text, at):
            continue
        spans, stop = _steps(text, found.span())
        words: list[Word] = []
        for first, last, suffix in spans:
            if text[first:last] != written[first:last]:
                break
            words.append(Word(text[first:last].decode(errors="replace") + suffix, start + first))
        is_whole = len(words) == len(spans) and not (text[: found.start()].strip() or text[stop:].strip())
        paths += [PropertyPath(tuple(words), is_whole)] if words else []
    return paths


def _steps(text: bytes, head: tuple[int, int]) -> tuple[list[tuple[int, int, str]], int]:
    """The span of each name, which is empty for an index, with the mark of a call. And where the path ends."""
    spans, at = [(*head, "")], head[1]
    while True:
        if member := _MEMBER.match(text, at):
            call = _CALL.match(text, member.end())
            spans.append((*member.span(member.lastindex or 0), CALLED if call else ""))
            at = closing_of(text, call.end() - 1, len(text)) if call else member.end()
        elif text.startswith(b"[", at):
            spans.append((at, at, ""))
            at = closing_of(text, at, len(text))
        else:
            return spans, at
