"""Reads and writes other programs' files, as they were saved."""

import codecs
from pathlib import Path
from typing import NamedTuple

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Saved(NamedTuple):
    """A file's text with LF line ends, and how to save it again."""

    text: str | None
    """None if there is no such file."""
    mark: bytes = b""
    newline: str = "\n"

    def encode(self, text: str) -> bytes:
        return self.mark + text.replace("\n", self.newline).encode(_MARKS.get(self.mark, "utf-8"), "surrogateescape")


def read(path: Path) -> Saved:
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        return Saved(None)
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    text = data.removeprefix(mark).decode(_MARKS.get(mark, "utf-8"), "surrogateescape")
    # Mixed line ends stay as they are.
    newline = "\n" if "\r" not in text else "\r" if "\n" not in text else "\r\n"
    if newline == "\r\n" and text.count("\n") != text.count(newline):
        newline = "\n"
    return Saved(text.replace(newline, "\n"), mark, newline)
