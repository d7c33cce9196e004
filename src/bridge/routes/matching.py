"""Matches a URL against a route's regular expression, in bounded time."""

import json
import re
import sys
import warnings

import anyio

_REPEATED_GROUP = re.compile(r"\)[+*{]")
_FIXED_START = re.compile(r"(?:\(\?i\))?(?:(?:[\w/~-]|\\[^\w\s])(?![?*+{]))*")
_SECONDS = 3
_PROGRAM = (
    "import json,re,sys; p,*urls=json.load(sys.stdin); print(json.dumps([bool(re.fullmatch(p,u)) for u in urls]))"
)


def compiled_or_none(regex: str) -> re.Pattern[str] | None:
    """None if it is not a regular expression of Python's, or was put together wrongly."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(regex)
    except (re.error, OverflowError, RecursionError):
        return None


def fixed_start(regex: str) -> re.Pattern[str]:
    """Stands in for one that cannot be run: it matches whatever starts as that does."""
    start = _FIXED_START.match(regex)
    return re.compile(f"{start[0] if start else ''}.*")


async def full_matches(regex: str, urls: list[str]) -> list[bool]:
    """A repeated group can backtrack for ever, and only a process can be stopped. That raises `TimeoutError`."""
    compiled = compiled_or_none(regex) or fixed_start(regex)
    regex = compiled.pattern
    if not _REPEATED_GROUP.search(regex):
        return [bool(compiled.fullmatch(url)) for url in urls]
    with anyio.fail_after(_SECONDS):
        command = [sys.executable, "-I", "-S", "-c", _PROGRAM]
        return json.loads((await anyio.run_process(command, input=json.dumps([regex, *urls]).encode())).stdout)
