"""Paths and globs as users write them in `--within`, `--exclude` and `--include`."""

import re
from collections.abc import Iterable

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_SHELL_TOKEN = re.compile(r"\*\*/|\*\*|[?*+@]\(|\[[^\]]+\]|.", re.DOTALL)


def is_glob(text: str) -> bool:
    """Brackets are no wildcards, so that `app/[id]/page.tsx` needs no escaping."""
    return "*" in text or "?" in text


def glob_expression(glob: str) -> str:
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", re.sub(r"\*{3,}", "**", glob))
    return "".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces)


def shell_glob_expression(glob: str) -> str:
    """As other tools read a glob: with brackets, braces and the groups of extglob."""
    regex, closers = "", list[str]()
    for token in _SHELL_TOKEN.findall(glob):
        if token in ("{", "(") or token.endswith("("):
            regex += "(?:"
            closers.append(")" + token[:-1].strip("@"))
        elif token in ("}", ")") and closers:
            regex += closers.pop()
        elif token in (",", "|") and closers:
            regex += "|"
        else:
            regex += token if token[1:] and token[0] == "[" else _WILDCARDS.get(token, re.escape(token))
    return regex + ")" * len(closers)


def path_matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """Matches a path that is, or lies under, one of the patterns. A glob without a slash matches at any depth."""
    choices = [
        ("(?:.*/)?" if is_glob(pattern) and "/" not in pattern else "") + (glob_expression(pattern) or ".*")
        for pattern in patterns
    ]
    return re.compile(f"(?:{'|'.join(choices) or '(?!)'})(?:/|$)", re.DOTALL)
