"""The titles of JavaScript's test blocks, as the regular expressions that runners filter by."""

import re

from bridge.index.document import Entity

_ESCAPE = re.compile(r"\\(?:u\{([\da-fA-F]+)\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_SPECIAL = re.compile(r"[\\^$.*+?()[\]{}|]|([\x00-\x1f\u2028\u2029\ud800-\udfff])")
_PLACEHOLDER = re.compile(r"\$[\w.#]+|%[a-z#$%]")


def escaped(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"\\u{ord(found[1]):04x}" if found[1] else f"\\{found[0]}", text)


def blocks_of(test: Entity) -> list[Entity]:
    """From the outermost to the test itself."""
    return [one for one in test.document.around(test.part.offset) if one.is_title][::-1]


def title_pattern(block: Entity) -> str | None:
    """None for a title that is computed."""
    document, offset = block.document, block.part.offset
    end = next((end for start, end in document.spans_of("title") if start == offset), None)
    if end is None or (
        document.near(offset)[offset - 1 : offset] == b"`" and b"${" in document.near(offset)[offset:end]
    ):
        return None
    title = _ESCAPE.sub(_character, document.text(offset, end))
    head = document.near(offset)[block.part.start : offset]
    is_table = b".each" in head or b".for" in head
    return ".*".join(map(escaped, _PLACEHOLDER.split(title) if is_table else [title]))


def is_in_helper(test: Entity) -> bool:
    """Whether a function declares it, whose callers may put it in any suite."""
    return any(one.is_callable and not one.is_title for one in test.document.around(test.part.offset))


def _character(escape: re.Match[str]) -> str:
    digits = escape[1] or escape[2] or escape[3]
    return chr(min(int(digits, 16), 0x10FFFF)) if digits else _ESCAPED.get(escape[4], escape[4])
