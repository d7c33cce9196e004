"""Remembers how to undo an install exactly.

The file alone cannot tell whether an empty `"mcpServers": {}`, or the file itself, was there before. A receipt holds
only the lines that were replaced, never a copy of the settings, which often hold secrets.
"""

import hashlib
import json
from difflib import SequenceMatcher
from pathlib import Path

import msgspec
from msgspec import Struct

from bridge.base import system, writing
from bridge.base.folders import data_folder


class Receipt(Struct, frozen=True):
    digest: str
    """Of the text as we left it."""
    splices: list[tuple[int, int, str]] | None
    """Spans of that text, last first, and what stood there before. None if we made the file."""
    folders: list[str]
    """Those that we made for it, deepest first."""

    def original(self, text: str) -> str | None:
        if self.splices is None:
            return None
        for start, end, replaced in self.splices:
            text = text[:start] + replaced + text[end:]
        return text


def keep(path: Path, before: str | None, after: str, folders: list[str]) -> None:
    receipt = Receipt(_digest(after), None if before is None else _splices(after, before), folders)
    system.make_private_folder(str(_file(path).parent))
    writing.write(_file(path), json.dumps(msgspec.structs.asdict(receipt)).encode())


def find(path: Path, text: str | None) -> Receipt | None:
    """None if there is none, or the file has been edited since."""
    receipt = _read(path)
    return receipt if receipt and text is not None and receipt.digest == _digest(text) else None


def folders_made_for(path: Path) -> list[str]:
    receipt = _read(path)
    return receipt.folders if receipt else []


def discard(path: Path) -> None:
    _file(path).unlink(missing_ok=True)


def _read(path: Path) -> Receipt | None:
    try:
        return msgspec.convert(json.loads(_file(path).read_bytes()), Receipt)
    except (OSError, ValueError):
        return None


def _splices(text: str, wanted: str) -> list[tuple[int, int, str]]:
    # Comparing lines is quadratic, and some clients keep megabytes of history in their settings.
    head = _shared_length(text, wanted)
    tail = _shared_length(text[head:][::-1], wanted[head:][::-1])
    ours, theirs = (side[head : len(side) - tail].splitlines(keepends=True) for side in (text, wanted))
    return [
        (head + len("".join(ours[:start])), head + len("".join(ours[:end])), "".join(theirs[first:last]))
        for kind, start, end, first, last in reversed(SequenceMatcher(None, ours, theirs).get_opcodes())
        if kind != "equal"
    ]


def _shared_length(one: str, other: str) -> int:
    differing = (index for index, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))


def _file(path: Path) -> Path:
    return Path(data_folder(), "receipts", f"{_digest(str(path))[:32]}.json")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogateescape")).hexdigest()
