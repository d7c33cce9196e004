"""Code that the grammar leaves as bare tokens, such as the body of a macro. It is read as text."""

import re
from collections.abc import Container, Iterator

from bridge.base.facts import Call
from bridge.base.spans import in_spans
from bridge.syntax import spans
from bridge.syntax.calls import RECEIVER_BYTES
from bridge.syntax.grammars import Settings
from bridge.syntax.patterns import Span

_CALL = re.compile(
    rb"(?<![\w$\x80-\xff])(?P<name>[A-Za-z_\x80-\xff][\w\x80-\xff]*+)"
    rb"(?:(?P<macro>!)[(\[{]|(?:::<[^;{}]{0,80}?>)?[ \t]*\()"
)
_BRACKET = re.compile(rb"[(\[{}\])]")
_RECEIVER = re.compile(rb"((?:[\w$]+|\([^()]*\)|\[[^\[\]]*\]|\??\.|::|->|\?)++)\s*+$")
_SEPARATOR = re.compile(rb"(?:\??\.(?<!\.\.)|::|->)\s*$")
_LAST_WORD = re.compile(rb"(?<![\w$#@:])(\w+)[ \t]+$")
_STATEMENTS = frozenset({"catch", "elif", "else", "for", "if", "in", "return", "switch", "while"})
_BEFORE_EXPRESSIONS = _STATEMENTS | {
    "and", "assert", "await", "case", "defer", "do", "go", "match", "mut", "new", "not", "of", "or", "raise",
    "sizeof", "then", "throw", "try", "typeof", "yield",
}  # fmt: skip
"""After any other word, such as `fn` or the name of a type, `name(` starts a declaration."""


def prose_in(data: bytes, regions: list[Span], settings: Settings) -> list[Span]:
    if not settings.token_prose:
        return []
    pattern = re.compile(settings.token_prose.encode())
    return [found.span() for start, end in regions for found in pattern.finditer(data, start, end)]


def calls_in(
    data: bytes, regions: list[Span], prose: list[int], known: Container[int], settings: Settings
) -> Iterator[Call]:
    """Each `name(` that is not at a `known` offset, and not after a word that makes it a declaration."""
    flat = spans.merged(regions)
    for start, end in zip(flat[::2], flat[1::2], strict=True):
        closers = _closers(data, start, end, prose)
        for found in _CALL.finditer(data, start, end):
            offset = found.start()
            if offset in known or in_spans(prose, offset):
                continue
            name = found["name"].decode(errors="replace")
            before = data[max(start, offset - RECEIVER_BYTES) : offset]
            receiver = _receiver(before)
            is_keyword = not receiver and (name in _STATEMENTS or name in settings.keywords)
            word = _LAST_WORD.search(before[-20:])
            if not is_keyword and (not word or word[1].decode() in _BEFORE_EXPRESSIONS or found["macro"]):
                form, opens = "macro" if found["macro"] else "call", found.end() - 1
                first = offset - len(receiver.encode()) - bool(receiver)
                yield Call(offset, name, receiver, 0, (), True, form, first, opens, closers.get(opens, end))


def _closers(data: bytes, start: int, end: int, prose: list[int]) -> dict[int, int]:
    """By opening bracket, the offset after the one that closes it."""
    opened, found = list[int](), dict[int, int]()
    for bracket in (one for one in _BRACKET.finditer(data, start, end) if not in_spans(prose, one.start())):
        if bracket[0] in b"([{":
            opened.append(bracket.start())
        elif opened:
            found[opened.pop()] = bracket.end()
    return found


def _receiver(before: bytes) -> str:
    separator = _SEPARATOR.search(before)
    if not separator:
        return ""
    receiver = _RECEIVER.search(before[: separator.start()])
    return receiver[1].decode(errors="ignore") if receiver else "_"
