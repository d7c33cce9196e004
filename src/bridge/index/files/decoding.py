"""Files as people save them, turned into one form: UTF-8, no byte order mark, LF."""

import io
import json
import tokenize
from contextlib import suppress


def sniff(raw: bytes) -> tuple[bytes, str | None]:
    """The byte order mark, if any, and the encoding of the rest. A binary file has none."""
    encoding = json.detect_encoding(raw)
    if encoding in ("utf-8-sig", "utf-16", "utf-32"):
        encoding = "utf-8" if encoding == "utf-8-sig" else f"{encoding}-{'le' if raw[0] == 0xFF else 'be'}"
        return "\ufeff".encode(encoding), encoding
    if raw.isascii() and encoding == "utf-8":
        return b"", encoding
    encodings = [encoding]
    with suppress(SyntaxError):
        encodings.append(tokenize.detect_encoding(io.BytesIO(raw).readline)[0])
    # Latin-1 has the five bytes that Windows leaves out.
    for encoding in encodings if b"\0" in raw else (*encodings, "cp1252", "latin-1"):
        with suppress(UnicodeError):
            raw.decode(encoding)
            return b"", encoding
    return b"", None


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
