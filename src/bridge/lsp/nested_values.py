"""Reaches into JSON and TOML values whose shape is not guaranteed."""

from typing import Any, cast


def dig(value: Any, *keys: str) -> Any:
    """The value under nested keys, or None."""
    for key in keys:
        value = cast("dict[str, Any]", value).get(key) if isinstance(value, dict) else None
    return value


def table(value: Any, *keys: str) -> dict[str, Any]:
    found = dig(value, *keys)
    return cast("dict[str, Any]", found) if isinstance(found, dict) else {}
