"""Paths and globs as users write them in `--within`, `--exclude` and `--include`."""

import re
from collections.abc import Iterable

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def is_glob(text: str) -> bool:
    """Brackets are no wildcards, so that `app/[id]/page.tsx` needs no escaping."""
    return "*" in text or "?" in text


def glob_expression(glob: str) -> str:
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", glob))
    return "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)


def path_matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches a path that is, or lies under, one of the patterns. A glob without a slash matches at any depth."""
    choices = [
        ("(?:.*/)?" if is_glob(pattern) and "/" not in pattern else "") + (glob_expression(pattern) or ".*")
        for pattern in patterns
    ]
    return re.compile(f"(?:{'|'.join(choices) or '(?!)'})(?:/|$)", re.DOTALL)
