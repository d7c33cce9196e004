"""Reads a repository's manifests, which may be half-typed or of any shape."""

import tomllib
from typing import Any

from bridge.base.lenient_json import loaded, without_comments
from bridge.servers import disk


def read_json(file: str) -> Any:
    return loaded(disk.read_text(file))


def parses(file: str) -> bool:
    """A tsconfig.json may hold nothing but comments."""
    text = disk.read_text(file)
    return loaded(text) is not None or not without_comments(text).strip()


def read_toml(file: str) -> dict[str, Any]:
    return toml_table(disk.read_text(file))


def toml_table(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError):
        return {}
