"""Matches a URL against a route's regular expression, in bounded time."""

import json
import re
import sys

import anyio

_REPEATED_GROUP = re.compile(r"\)[+*{]")
_SECONDS = 3
_PROGRAM = (
    "import json,re,sys; p,*urls=json.load(sys.stdin); print(json.dumps([bool(re.fullmatch(p,u)) for u in urls]))"
)


async def full_matches(regex: str, urls: list[str]) -> list[bool]:
    """A repeated group can backtrack for ever, and only a process can be stopped. That raises `TimeoutError`."""
    try:
        compiled = re.compile(regex)
    except re.error:  # Not a regular expression of Python's, or put together wrongly.
        return [False] * len(urls)
    if not _REPEATED_GROUP.search(regex):
        return [bool(compiled.fullmatch(url)) for url in urls]
    with anyio.fail_after(_SECONDS):
        command = [sys.executable, "-I", "-S", "-c", _PROGRAM]
        return json.loads((await anyio.run_process(command, input=json.dumps([regex, *urls]).encode())).stdout)
