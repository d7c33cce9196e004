"""Files as people save them, turned into one form: UTF-8, no byte order mark, LF."""

import codecs
import re

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_DECLARED = re.compile(rb"(?:[^\r\n]*(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


def sniff(raw: bytes) -> tuple[bytes, str | None]:
    """The byte order mark, if any, and the encoding of the rest. A binary file has none."""
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return mark, encoding
    if b"\0" in raw and (wide := _unmarked_utf16(raw[:2000])):
        return b"", wide
    if raw.isascii():
        return b"", "utf-8"
    declared = _DECLARED.match(raw[:500])
    guesses = ["utf-8", *([declared[1].decode()] if declared else [])]
    if b"\0" not in raw:
        guesses += ["cp1252", "latin-1"]
    return b"", next((encoding for encoding in guesses if _decodes(raw, encoding)), None)


def normalize(raw: bytes) -> tuple[bytes, bool]:
    """The text, and whether that took more than turning CRLF into LF. A binary file has no text."""
    mark, encoding = sniff(raw)
    if encoding is None:
        return b"", False
    reencoded = bool(mark) or encoding != "utf-8"
    data = raw[len(mark) :].decode(encoding, errors="replace").encode(errors="replace") if reencoded else raw
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n")
        reencoded = reencoded or b"\r" in data
        data = data.replace(b"\r", b"\n")
    return data, reencoded


def _unmarked_utf16(start: bytes) -> str | None:
    """Source code is mostly ASCII, so in UTF-16 every other byte is zero."""
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) < len(start) * 0.3 or min(even, odd) > len(start) * 0.05:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _decodes(raw: bytes, encoding: str) -> bool:
    try:
        raw.decode(encoding)
    except (UnicodeError, LookupError):
        return False
    return True
