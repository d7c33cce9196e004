"""Reads a repository's manifests, which may be half-typed or of any shape."""

import json
import re
import tomllib
from typing import Any

from bridge.lsp import disk

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])')


def read_json(file: str) -> Any:
    """Allows the comments and trailing commas of a tsconfig.json."""
    text = disk.read_text(file)
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        text = _STRING_OR_LAST_COMMA.sub(r"\1", _STRING_OR_COMMENT.sub(r"\1", text))
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def parses(file: str) -> bool:
    """A tsconfig.json may hold nothing but comments."""
    return read_json(file) is not None or not _STRING_OR_COMMENT.sub(r"\1", disk.read_text(file)).strip()


def read_toml(file: str) -> dict[str, Any]:
    try:
        return tomllib.loads(disk.read_text(file))
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}
