"""How git converts a working file before it applies a patch to it."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from bridge.base.errors import UsageError
from bridge.index.git.process import GitError, GitTimeout, run_git

_ATTRIBUTES = ("text", "eol", "working-tree-encoding")
_PATHS_AT_ONCE = 200


class Conversion(NamedTuple):
    encoding: str
    """Its `working-tree-encoding`, if any."""
    crlf: bool
    """Git stores LF and checks out CRLF."""

    def stored(self, path: str, raw: bytes) -> bytes:
        if self.encoding:
            codec = "utf-16" if self.encoding.upper() == "UTF-16LE-BOM" else self.encoding
            try:
                raw = raw.decode(codec).encode()
            except (LookupError, UnicodeError) as error:
                cause = f"{path} cannot be read as {self.encoding}, its working-tree-encoding"
                raise UsageError(f"{cause}; correct .gitattributes or the file") from error
        return raw.replace(b"\r\n", b"\n") if self.crlf and b"\0" not in raw else raw


def conversions_of(folder: str, paths: Sequence[str]) -> dict[str, Conversion]:
    """Empty outside a repository."""
    try:
        fields = _fields(folder, "check-attr", "-z", "--stdin", *_ATTRIBUTES, stdin="\0".join(paths))
    except GitTimeout:
        raise
    except GitError:
        return {}
    values = dict(zip(zip(fields[::3], fields[1::3], strict=True), fields[2::3], strict=True))
    settings = _fields(folder, "config", "-z", "--get-regexp", r"^core\.(autocrlf|eol)$")
    core = {key: value.lower() for key, _, value in (setting.partition("\n") for setting in settings)}
    autocrlf = core.get("core.autocrlf") in ("true", "yes", "on", "1", "")
    native = "crlf" if os.linesep == "\r\n" else "lf"
    default = "lf" if core.get("core.autocrlf") == "input" else core.get("core.eol", native).replace("native", native)

    def conversion(path: str) -> Conversion:
        text, eol, encoding = (values.get((path, name), "unspecified") for name in _ATTRIBUTES)
        is_crlf = eol == "crlf" or (eol != "lf" and (autocrlf or (text != "unspecified" and default == "crlf")))
        has_encoding = encoding not in ("unspecified", "unset", "set")
        return Conversion(encoding if has_encoding else "", is_crlf and text != "unset")

    found = {path: conversion(path) for path in paths}
    for path in _stored_with_crlf(folder, [path for path in paths if found[path].crlf]):
        found[path] = found[path]._replace(crlf=False)
    return found


def _stored_with_crlf(folder: str, paths: list[str]) -> list[str]:
    rows: list[str] = []
    for start in range(0, len(paths), _PATHS_AT_ONCE):
        names = (f":(literal){path}" for path in paths[start : start + _PATHS_AT_ONCE])
        rows += _fields(folder, "ls-files", "-z", "--eol", "--", *names)
    return [row.partition("\t")[2] for row in rows if row.startswith(("i/crlf", "i/mixed"))]


def _fields(folder: str, *arguments: str, stdin: str = "") -> list[str]:
    return os.fsdecode(run_git(folder, *arguments, stdin=os.fsencode(stdin), accept=(0, 1))).split("\0")[:-1]
