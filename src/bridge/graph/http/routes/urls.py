"""Route patterns as text, and the URLs that they match."""

import json
import re
import sys
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import anyio

from bridge.base.facts.routing import Segment
from bridge.graph.http.routes.tokens import TOKEN, Translation, translated
from bridge.semantics.flow.values import ANYTHING
from bridge.syntax.routes.frameworks import Framework, rewritten

_LAST_PARAMETER = re.compile(r"/:\w+$")
_NAMED_GROUP = re.compile(r"\(\?P<\w+>")
_UNKNOWN = re.compile(r"\$\{[^}]*\}")
_UNKNOWN_START = re.compile(r"\^?/?(\$\{[^}]*\})/?")
_NARROW = re.compile(r"<(?:int|float)\b")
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
    is_exact: bool = True
    """False if it has a converter that is not known, which may refuse a URL that it matches."""

    @property
    def is_known(self) -> bool:
        return "${" not in self.text

    @property
    def weights(self) -> tuple[int, ...]:
        """For each segment, how much it takes: from 0 for a fixed word to 4 for any number of segments."""
        return tuple(map(_weight, self.text.rstrip("/").split("/")[1:]))

    @property
    def vagueness(self) -> tuple[int, ...]:
        """Whether it takes any number of segments, its stars, its parameters, and how short its fixed text is."""
        bare = re.sub(r"\{(?:[^{}]|\{[^{}]*\})*\}", "?", self.text)
        return (1, -len(bare)) if self.looseness[0] else (0, bare.count("*"), bare.count("?"), -len(bare))

    @property
    def example(self) -> str:
        """A URL of it, with an unknown part for each parameter."""
        text = self.at_root.text if self.at_root else self.text
        return "".join(ANYTHING if token.lastgroup else token[0] for token in TOKEN.finditer(text))

    @property
    def has_word(self) -> bool:
        return any(not token.lastgroup and token[0].isalnum() for token in TOKEN.finditer(self.text))


def _weight(segment: str) -> int:
    kinds = [token.lastgroup for token in TOKEN.finditer(segment)]
    if "rest" in kinds or not any(kinds):
        return 4 * any(kinds)
    return 1 if not all(kinds) else 2 if _NARROW.match(segment) else 3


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
        return _concatenated(segments, framework)
    text = ""
    for segment in segments:
        if segment.joins == "for_parameter":
            text = _LAST_PARAMETER.sub(segment.text, text)
        elif segment.joins == "alone":
            text = segment.text
        elif segment.joins == "regex":  # Another framework's mount.
            text = f"{text.rstrip('/')}/{segment.text.lstrip('^/')}"
        elif segment.text.startswith("("):  # An optional part takes its slash with it.
            text = f"{text.rstrip('/')}(/{segment.text[1:].lstrip('/')}"
        elif segment.text:
            text = f"{text.rstrip('/')}/{segment.text.lstrip('/')}"
    text = text if framework.keeps_trailing_slash else text.rstrip("/")
    text = text if text.startswith("(") else "/" + text.lstrip("/")
    below = "*" * (framework.subtrees and text.endswith("/"))
    regex, many, one, is_exact = translated(rewritten(text, framework.url_rewrites) + below, framework)
    return Pattern(text, "(?i)" * framework.ignores_case + regex, (many, one), is_exact=is_exact)


def _concatenated(segments: Sequence[Segment], framework: Framework) -> Pattern:
    text, pieces = "/", list[Translation]()
    for segment in segments:
        if segment.joins == "regex":
            piece = segment.text.removeprefix("^").removesuffix("$").removesuffix(r"\Z")
            is_open = segment is segments[-1] and not segment.text.endswith(("$", r"\Z"))
            known = _UNKNOWN.sub(".*", piece) + ".*" * is_open
            many = known.count(".*") + known.count(".+")
            pieces.append(Translation(_NAMED_GROUP.sub("(?:", known), many, known.count("("), is_exact=True))
        else:
            # A view set that is registered under no prefix adds no slash of its own.
            piece = segment.text.removeprefix("/") if text.endswith("/") else segment.text
            pieces.append(translated(piece, framework))
        text += piece
    looseness = sum(one.many for one in pieces), sum(one.one for one in pieces)
    regex = "/" + "".join(one.regex for one in pieces)
    return Pattern(text, regex, looseness, is_exact=all(one.is_exact for one in pieces))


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
