"""Patches that `git apply` takes, however the files were saved."""

import base64
import difflib
import hashlib
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bridge.base.analysis import Edit
from bridge.base.errors import UsageError
from bridge.index.files.decoding import sniff
from bridge.index.git.process import GitError, GitTimeout, run_git

_LINE_END = re.compile(r"\r\n?|\n")
_CONTEXT_LINES = 3
_MOST_LINES_ALIGNED = 10_000
_BINARY_LINE_BYTES = 52
_LENGTH_MARKS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"


class _Change(NamedTuple):
    """Lines that go, and those that take their place. Counted from 0."""

    old: range
    new: range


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
            cause = f"{edit.start.path} is saved as {encoding}, which cannot hold {edit.text!r}"
            raise UsageError(f"{cause}; save it as UTF-8, or choose another name")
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
    # Before 2.25 git prints back the option that it does not know.
    return prefix, "sha1" if algorithm.startswith("-") else algorithm


def file_patch(
    old_path: str, new_path: str, old: bytes | None, new: bytes | None, algorithm: str, *, is_program: bool = False
) -> str:
    """A patch is text, so a change that is not UTF-8 is written in git's binary form.

    A file that is new has no `old`, one that is deleted no `new`, and one that only moves neither.
    """
    lines = [f"diff --git {_quoted('a/' + old_path)} {_quoted('b/' + new_path)}\n"]
    if old_path != new_path:
        lines += ["similarity index 100%\n"] * (old == new)
        lines += [f"rename from {_quoted(old_path)}\n", f"rename to {_quoted(new_path)}\n"]
    elif old is None or new is None:
        lines.append(f"{'new' if old is None else 'deleted'} file mode {'100755' if is_program else '100644'}\n")
    if (old or b"") == (new or b""):
        return "".join(lines) if lines[1:] else ""
    is_there, old, new = (old is not None, new is not None), old or b"", new or b""
    try:
        hunks = b"".join(_hunks(old, new)).decode()
    except UnicodeDecodeError:
        hunks = "\0"
    if "\0" in hunks:
        before, after = (hashlib.new(algorithm, b"blob %d\0%b" % (len(raw), raw)).hexdigest() for raw in (old, new))
        before, after = (one if there else "0" * len(one) for one, there in zip((before, after), is_there, strict=True))
        return "".join([*lines, f"index {before}..{after}\n", "GIT binary patch\n", *_literal(new), *_literal(old)])
    # A tab tells where a name with spaces ends.
    names = (_quoted(name) + "\t" * (" " in name) for name in ("a/" + old_path, "b/" + new_path))
    names = (name if there else "/dev/null" for name, there in zip(names, is_there, strict=True))
    return "".join([*lines, "--- {}\n+++ {}\n".format(*names), hunks])


def _fits(text: str, encoding: str) -> bool:
    return text.encode(encoding, errors="replace").decode(encoding) == text


def _hunks(old: bytes, new: bytes) -> Iterator[bytes]:
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", raw) for raw in (old, new))
    hunks: list[list[_Change]] = []
    for change in _changes(before, after):
        if not hunks or change.old.start - hunks[-1][-1].old.stop > 2 * _CONTEXT_LINES:
            hunks.append([])
        hunks[-1].append(change)
    for changes in hunks:
        for line in _hunk(before, after, changes):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _changes(before: list[bytes], after: list[bytes]) -> Iterator[_Change]:
    """Edits that change lines where they stand need one pass. Lines that come or go are worth a search."""
    if len(before) != len(after) and len(before) < _MOST_LINES_ALIGNED:
        steps = difflib.SequenceMatcher(None, before, after).get_opcodes()
        yield from (_Change(range(a, b), range(c, d)) for tag, a, b, c, d in steps if tag != "equal")
        return
    old = new = 0
    while old < len(before) or new < len(after):
        old_end, new_end = _next_shared(before, after, old, new)
        if (old_end, new_end) != (old, new):
            yield _Change(range(old, old_end), range(new, new_end))
        old, new = old_end + 1, new_end + 1


def _next_shared(before: list[bytes], after: list[bytes], old: int, new: int) -> tuple[int, int]:
    """Where the nearest line that both sides have is, or else their ends. It reads no further than that."""
    old_lines: dict[bytes, int] = {}
    new_lines: dict[bytes, int] = {}
    while old < len(before) or new < len(after):
        if old < len(before) and new < len(after) and before[old] == after[new]:
            return old, new
        if old < len(before):
            if before[old] in new_lines:
                return old, new_lines[before[old]]
            old_lines.setdefault(before[old], old)
        if new < len(after):
            if after[new] in old_lines:
                return old_lines[after[new]], new
            new_lines.setdefault(after[new], new)
        old, new = old + 1, new + 1
    return len(before), len(after)


def _hunk(before: list[bytes], after: list[bytes], changes: list[_Change]) -> Iterator[bytes]:
    first, last = changes[0], changes[-1]
    above, below = min(_CONTEXT_LINES, first.old.start), min(_CONTEXT_LINES, len(before) - last.old.stop)
    old = range(first.old.start - above, last.old.stop + below)
    new = range(first.new.start - above, last.new.stop + below)
    yield b"@@ -%b +%b @@\n" % (_span(old), _span(new))
    position = old.start
    for change in changes:
        yield from (b" " + line for line in before[position : change.old.start])
        yield from (b"-" + before[number] for number in change.old)
        yield from (b"+" + after[number] for number in change.new)
        position = change.old.stop
    yield from (b" " + line for line in before[position : old.stop])


def _span(lines: range) -> bytes:
    """An empty span is named by the line before it."""
    return b"%d" % lines.stop if len(lines) == 1 else b"%d,%d" % (lines.start + bool(lines), len(lines))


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
