"""Reaches into JSON and TOML values whose shape is not guaranteed."""

from collections.abc import Iterator
from typing import Any, cast


def dig(value: Any, *keys: str) -> Any:
    """The value under nested keys, or None."""
    for key in keys:
        value = cast("dict[str, Any]", value).get(key) if isinstance(value, dict) else None
    return value


def table(value: Any, *keys: str) -> dict[str, Any]:
    found = dig(value, *keys)
    return cast("dict[str, Any]", found) if isinstance(found, dict) else {}


def strings(value: Any) -> Iterator[str]:
    """Every string in a value, whatever keys it stands under."""
    if isinstance(value, str):
        yield value
    for each in cast("list[Any]", value) if isinstance(value, list) else table(value).values():
        yield from strings(each)
