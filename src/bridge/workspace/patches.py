"""Patches that `git apply` takes, however the files were saved."""

import base64
import difflib
import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator

from bridge.model.analysis import Edit
from bridge.model.errors import UsageError
from bridge.workspace.decoding import sniff
from bridge.workspace.git import GitError, GitTimeout, run_git

_LINE_END = re.compile(r"\r\n?|\n")
_BINARY_LINE_BYTES = 52
_LENGTH_MARKS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


def edited(raw: bytes, edits: Iterable[Edit]) -> bytes:
    """The file with edits that do not overlap, in its own encoding and line ends."""
    mark, encoding = sniff(raw)
    encoding = encoding or "latin-1"
    errors = "surrogatepass" if encoding.startswith(("utf-16", "utf-32")) else "surrogateescape"
    text = raw[len(mark) :].decode(encoding, errors)
    ends = list(_LINE_END.finditer(text))
    starts = [0, *(end.end() for end in ends), len(text)]
    pieces: list[str] = []
    position = 0
    for edit in sorted(edits):
        start, end = (starts[place.line - 1] + place.column - 1 for place in (edit.start, edit.end))
        pieces += [text[position:start], _LINE_END.sub(ends[0][0] if ends else "\n", edit.text)]
        position = end
        if not _fits(edit.text, encoding):
            raise UsageError(
                f"{edit.start.path} is saved as {encoding}, which cannot hold {edit.text!r}; choose another name"
            )
    return mark + "".join([*pieces, text[position:]]).encode(encoding, errors)


def placement(folder: str) -> tuple[str, str]:
    """What comes before a path in a patch for this folder, and the hash that names its blobs.

    Git reads a patch's paths from the top of the repository, and silently skips those outside the working folder.
    """
    try:
        algorithm, prefix, _ = os.fsdecode(run_git(folder, "rev-parse", "--show-object-format", "--show-prefix")).split(
            "\n"
        )
    except GitTimeout:
        raise
    except GitError:
        return "", "sha1"
    return prefix, algorithm


def file_patch(old_path: str, new_path: str, old: bytes, new: bytes, algorithm: str) -> str:
    """A patch is text, so a change that is not UTF-8 is written in git's binary form."""
    lines = [f"diff --git {_quoted('a/' + old_path)} {_quoted('b/' + new_path)}\n"]
    if old_path != new_path:
        lines += [f"rename from {_quoted(old_path)}\n", f"rename to {_quoted(new_path)}\n"]
    try:
        hunks = b"".join(_hunks(old, new)).decode()
    except UnicodeDecodeError:
        hunks = "\0"
    if "\0" in hunks:
        before, after = (hashlib.new(algorithm, b"blob %d\0%b" % (len(raw), raw)).hexdigest() for raw in (old, new))
        return "".join([*lines, f"index {before}..{after}\n", "GIT binary patch\n", *_literal(new), *_literal(old)])
    # A tab tells where a name with spaces ends.
    names = (_quoted(name) + "\t" * (" " in name) for name in ("a/" + old_path, "b/" + new_path))
    return "".join([*lines, "--- {}\n+++ {}\n".format(*names), hunks])


def _fits(text: str, encoding: str) -> bool:
    return text.encode(encoding, errors="replace").decode(encoding) == text


def _hunks(old: bytes, new: bytes) -> Iterator[bytes]:
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", raw) for raw in (old, new))
    for line in list(difflib.diff_bytes(difflib.unified_diff, before, after))[2:]:
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _literal(raw: bytes) -> Iterator[str]:
    packed = zlib.compress(raw)
    yield f"literal {len(raw)}\n"
    for start in range(0, len(packed), _BINARY_LINE_BYTES):
        piece = packed[start : start + _BINARY_LINE_BYTES]
        yield f"{_LENGTH_MARKS[len(piece) - 1]}{base64.b85encode(piece, pad=True).decode()}\n"
    yield "\n"


def _quoted(path: str) -> str:
    if path.isprintable() and not re.search(r'["\\]', path):
        return path
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in os.fsencode(path)) + '"'
