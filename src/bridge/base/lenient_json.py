"""JSON with the comments and trailing commas of a tsconfig.json."""

import json
import re
from typing import Any

_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STRING_OR_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])')


def loaded(text: str) -> Any:
    """None if it does not parse."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        text = _STRING_OR_LAST_COMMA.sub(r"\1", without_comments(text))
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(r"\1", text)
