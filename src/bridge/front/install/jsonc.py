"""Edits JSON that may have comments and trailing commas, leaving every other character where it is."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*[\s\S]*?\*/")
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[}}\]])")
_NEXT = re.compile(r"[^\s:,]")


class _Member(NamedTuple):
    key: str
    start: int
    value: int
    end: int


def load(text: str) -> Any:
    plain = _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))
    return json.loads(plain) if plain.strip() else {}


def add(text: str, keys: Sequence[str], value: object) -> str:
    """All but the last of `keys` exist, and lead to an object, or to an array that `value` is appended to."""
    if not _blanked(_COMMENT, text).strip():
        text += "{}\n" if not text or text.endswith("\n") else "\n{}\n"
    bare = _blanked(_COMMENT, text)
    opening, members, closing = _object(bare, keys[:-1])
    step = indented[1] if (indented := re.search(r'^([ \t]+)"', bare, re.MULTILINE)) else "  "
    outer = _indent(text, opening)
    inner = _indent(text, members[-1].start) if members and "\n" in text[opening : members[-1].start] else outer + step
    label = f"{json.dumps(keys[-1])}: " if bare[opening] == "{" else ""
    member = f"\n{label}{json.dumps(value, indent=step, ensure_ascii=False)}".replace("\n", "\n" + inner)
    spot = len(text[:closing].rstrip())
    if not members:
        return text[:spot] + member + ("" if "\n" in text[spot:closing] else "\n" + outer) + text[spot:]
    last = members[-1].end
    if "," in bare[last:closing]:
        return text[:spot] + member + "," + text[spot:]
    return text[:last] + "," + text[last:spot] + member + text[spot:]


def remove(text: str, keys: Sequence[str]) -> str:
    bare = _blanked(_COMMENT, text)
    _, members, _ = _object(bare, keys[:-1])
    member = _named(members, keys[-1])
    following = re.compile(r"\s*,").match(bare, member.end)
    before, after = text[: member.start], text[member.end :]
    if following:
        after = text[member.end : following.end() - 1] + text[following.end() :]
    elif len(members) > 1:
        comma = bare.rindex(",", 0, member.start)
        before = before[:comma] + before[comma + 1 :]
    # The line end before the member may be what ends a comment.
    keeps_line = not after.startswith("\n") and not bare[: len(before.rstrip())].endswith(before.rstrip()[-1])
    return (before if keeps_line else before.rstrip()) + after


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Matches outside strings become spaces, so offsets and line numbers still hold."""
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


def _object(bare: str, keys: Sequence[str]) -> tuple[int, list[_Member], int]:
    """The offset of its opening brace, its members, and the offset of its closing brace."""
    plain = _blanked(_TRAILING_COMMA, bare)
    opening = plain.index("{")
    for key in keys:
        opening = _named(_members(plain, opening), key).value
    members = _members(plain, opening)
    return opening, members, _next(plain, members[-1].end if members else opening + 1)


def _members(plain: str, opening: int) -> list[_Member]:
    """The key of an array's element is its number."""
    decode = json.JSONDecoder().raw_decode
    members: list[_Member] = []
    start = _next(plain, opening + 1)
    while plain[start] not in "}]":
        key, after_key = decode(plain, start) if plain[opening] == "{" else (str(len(members)), start)
        value = _next(plain, after_key)
        members.append(_Member(key, start, value, decode(plain, value)[1]))
        start = _next(plain, members[-1].end)
    return members


def _named(members: list[_Member], key: str) -> _Member:
    """Of keys that are repeated, parsers keep the last."""
    return next(member for member in reversed(members) if member.key == key)


def _next(plain: str, offset: int) -> int:
    return next(_NEXT.finditer(plain, offset)).start()


def _indent(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip())]
