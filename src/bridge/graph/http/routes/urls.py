"""Route patterns as text, and the URLs that they match."""

import json
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import anyio

from bridge.base.facts.routing import Segment
from bridge.syntax.routes.frameworks import Framework, rewritten

_LAST_PARAMETER = re.compile(r"/:\w+$")
_TOKEN = re.compile(
    r"""(?P<rest> /?\$\{[^}]*\} | /?\{(?:\*+\w* | \w+\.\.\. | \w+:(?:path|\.[*+]))\} | <path:\w+> | /?\*+\w* )
      | (?P<colon> \\: ) | (?P<end> \{\$\} )
      | (?P<optional> /\{\w+(?::\w+)?(?:\?|=[^}]*)\} | /:\w+(?:\([^)]*\))?\? )
      | (?P<number> <int:\w+> | \{\w+:(?:int|long|\[0-9\]\+|\\d\+)\} | :\w+\(\\d\+\) )
      | (?P<one> \{(?:[^{}]|\{[^{}]*\})*\} | <[^>]+> | :\w+(?:\((?![/.])[^)]*\))? )
      | (?P<open> \((?=[/.]) ) | (?P<close> \) ) | .""",
    re.VERBOSE | re.DOTALL,
)
_REGEXES = {
    "rest": ".*",
    "colon": ":",
    "end": "",
    "optional": "(?:/[^/]+)?",
    "number": r"\d+",
    "one": "[^/]+",
    "open": "(?:",
}
_NAMED_GROUP = re.compile(r"\(\?P<\w+>")
_UNKNOWN = re.compile(r"\$\{[^}]*\}")
_UNKNOWN_START = re.compile(r"\^?/?(\$\{[^}]*\})/?")
_NOTHING = "(?!)"

_REPEATED_GROUP = re.compile(r"\)[+*{]")
_FIXED_START = re.compile(r"(?:\(\?i\))?(?:(?:[\w/~-]|\\[^\w\s])(?![?*+{]))*")
_SECONDS = 3
_PROGRAM = (
    "import json,re,sys; p,*urls=json.load(sys.stdin); print(json.dumps([bool(re.fullmatch(p,u)) for u in urls]))"
)


class Pattern(NamedTuple):
    text: str
    regex: str
    looseness: tuple[int, int]
    """How many parts match any number of segments, and how many match one."""
    prefix: str = ""
    """An unknown part that it starts with. Often that is a setting for a site that may be served below the root."""
    at_root: "Pattern | None" = None
    """What it is if that prefix is empty, and all else is known."""

    @property
    def is_known(self) -> bool:
        return "${" not in self.text

    @property
    def has_word(self) -> bool:
        return any(not token.lastgroup and token[0].isalnum() for token in _TOKEN.finditer(self.text))


def pattern_of(segments: Sequence[Segment], framework: Framework) -> Pattern:
    pattern = _joined(segments, framework)
    if pattern.is_known:
        return pattern
    first, *rest = [one for one in segments if one.text.strip("/^")] or [Segment("")]
    if start := _UNKNOWN_START.match(first.text):
        rooted = _joined([Segment(first.text[start.end() :], first.joins), *rest], framework)
        pattern = pattern._replace(prefix=start[1], at_root=rooted if rooted.is_known else None)
    if pattern.has_word:
        return pattern
    # With no word of its own it would match every URL.
    is_top = pattern.at_root and not any(pattern.at_root.looseness)
    return pattern._replace(regex=pattern.at_root.regex if pattern.at_root and is_top else _NOTHING)


def _joined(segments: Sequence[Segment], framework: Framework) -> Pattern:
    if framework.concatenates:
        return _concatenated(segments)
    text = ""
    for segment in segments:
        if segment.joins == "for_parameter":
            text = _LAST_PARAMETER.sub(segment.text, text)
        elif segment.joins == "alone":
            text = segment.text
        elif segment.text.startswith("("):  # An optional part takes its slash with it.
            text = f"{text.rstrip('/')}(/{segment.text[1:].lstrip('/')}"
        elif segment.text:
            text = f"{text.rstrip('/')}/{segment.text.lstrip('/')}"
    text = text if framework.keeps_trailing_slash else text.rstrip("/")
    text = text if text.startswith("(") else "/" + text.lstrip("/")
    regex, looseness = _translated(
        rewritten(text, framework.url_rewrites) + "*" * (framework.subtrees and text.endswith("/"))
    )
    return Pattern(text, "(?i)" * framework.ignores_case + regex, looseness)


def _concatenated(segments: Sequence[Segment]) -> Pattern:
    text, regex, many, one = "/", "/", 0, 0
    for segment in segments:
        if segment.joins == "regex":
            piece = segment.text.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
            translated, counts = (
                _NAMED_GROUP.sub("(?:", known := _UNKNOWN.sub(".*", piece)),
                (known.count(".*") + known.count(".+"), known.count("(")),
            )
            is_open = segment is segments[-1] and not segment.text.endswith(("$", r"\Z"))
            translated, many = translated + ".*" * is_open, many + is_open
        else:
            # A view set that is registered under no prefix adds no slash of its own.
            piece = segment.text.removeprefix("/") if text.endswith("/") else segment.text
            translated, counts = _translated(piece)
        text, regex, many, one = text + piece, regex + translated, many + counts[0], one + counts[1]
    return Pattern(text, regex, (many, one))


def _translated(text: str) -> tuple[str, tuple[int, int]]:
    regex, many, one, depth = "", 0, 0, 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        if kind == "close" and depth:
            regex, depth = regex + ")?", depth - 1
        elif kind == "rest" and token[0].startswith("/"):
            regex += "(?:/.*)?"
        else:
            regex += _REGEXES.get(kind, re.escape(token[0]))
        many, one, depth = (
            many + (kind == "rest"),
            one + (kind in ("one", "optional", "number")),
            depth + (kind == "open"),
        )
    return regex, (many, one)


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
