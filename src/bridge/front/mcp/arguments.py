"""Reads a tool call as the model meant it: lists and numbers come as strings, and one name where a list is due."""

import ast
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

from bridge.base.verbs import Verb
from bridge.front.options import Option, options_of

_NAMES_FOR_THE_SUBJECT = ("symbol", "symbols", "path", "paths", "query")
_TRUTHS = {"true": True, "false": False}


def understood(verb: type[Verb[Any]], arguments: Mapping[str, Any]) -> dict[str, Any]:
    """What makes no sense is passed on as it is, for `options.build` to refuse."""
    options = {option.name: option for option in options_of(verb)}
    subject = next((option.name for option in options.values() if option.positional), None)
    values: dict[str, Any] = {}
    for name, value in arguments.items():
        if value is None or value == "":
            continue
        if subject and subject not in arguments and name in _NAMES_FOR_THE_SUBJECT and name not in options:
            name = subject if subject not in values else name
        values[name] = _coerced(options[name], value) if name in options else value
    return values


def as_list(value: object) -> list[object]:
    """`app/[id]/page.tsx` and `[id].tsx` stay the names that they are."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                if isinstance(parsed := parse(value.strip()), list):
                    return cast("list[object]", parsed)
    return cast("list[object]", value) if isinstance(value, list) else [value]


def _coerced(option: Option, value: Any) -> Any:
    match option.shape, value:
        case "texts", _:
            return as_list(value)
        case "text", [str() as only]:
            return only
        case "text", str() if option.choices:
            return value.strip().lower()
        case "flag" | "flag_or_text", str():
            return _TRUTHS.get(value.strip().lower(), value)
        case "flag", 0 | 1:
            return bool(value)
        case "integer" | "number", str() | float():
            with suppress(ValueError):
                return int(float(value)) if float(value).is_integer() else float(value)
            return value
        case _:
            return value
