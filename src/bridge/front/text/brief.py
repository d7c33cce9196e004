"""The short form of a long list of calls: doubtful ones by receiver or as a count, and tests' by their arguments."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from bridge.base.records import Site
from bridge.front.text.rows import counted, one_line, short, site_line, site_rows

_FEW_ROWS = 3
_FEW_TEST_ROWS = 3
_CALLS_OF_A_TEST_FILE = 6
_LONGEST_LISTED_TAIL = 8
_SAMPLES_OF_A_TAIL = 2
_LINES_NAMED = 4
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'""")

_Key = tuple[str, int, int, str | None]


def has_tail(sites: Sequence[Site]) -> bool:
    return sum(site.faint for site in sites) > _LONGEST_LISTED_TAIL


def brief_rows(sites: Sequence[Site], name: str, way_to_all: str, beyond: int) -> Iterator[str]:
    """`beyond` counts the faint rows that follow these."""
    tail = [site for site in sites if site.faint][_SAMPLES_OF_A_TAIL:] if has_tail(sites) else []
    left_out = set(map(_place, tail))
    sites = [site for site in sites if _place(site) not in left_out]
    if sum(site.test for site in sites) > _FEW_TEST_ROWS:
        sites = [_without_class(site) if site.test else site for site in sites]
    others, tests = _by_receiver(sites), _in_crowded_tests(sites, name)
    bare = {
        _place(own[_CALLS_OF_A_TEST_FILE - 1]): own[_CALLS_OF_A_TEST_FILE:]
        for own in tests
        if own[_CALLS_OF_A_TEST_FILE:]
    }
    firsts, later = {_place(own[0]) for own in tests}, {_place(b): a for own in tests for a, b in pairwise(own)}
    folded = {_place(site) for rest in (*others.values(), *bare.values()) for site in rest}

    def line(site: Site) -> str:
        lines = ", ".join(str(one.line) for one in bare.get(_place(site), ()))
        return own_line(site) + f"\n  and {lines}" * bool(lines)

    def own_line(site: Site) -> str:
        if above := later.get(_place(site)):
            call = _call_in(site.text, name)
            is_new = call not in (_call_in(above.text, name), f"{name}(")
            return f"{site.line}: {one_line(call)}" if is_new else str(site.line)
        if _place(site) in firsts:
            return site_line(replace(site, text=_call_in(site.text, name)))
        rest = others.get(_place(site))
        return site_line(site) + (f"\n    +{len(rest)} on {site.receiver}{_where(site, rest)}" if rest else "")

    yield from site_rows((site for site in sites if _place(site) not in folded), line)
    if tail:
        receivers = [
            word for word, _ in Counter(site.receiver for site in tail if site.receiver).most_common(_LINES_NAMED)
        ]
        where = f", as on {', '.join(receivers)}" * bool(receivers)
        yield f"+{len(tail) + beyond} that only the name points to{where}" + f": {way_to_all} lists them" * bool(
            way_to_all
        )
    elif way_to_all and others:
        yield f"(shortened: {way_to_all} for all)"


def _without_class(site: Site) -> Site:
    """A test's file and name say enough."""
    name = short(site.caller).rpartition(".")[2]
    return replace(site, caller=f"{site.path}::{name}") if name.startswith("test") else site


def _by_receiver(sites: Sequence[Site]) -> dict[_Key, list[Site]]:
    """The rows that each sample stands for. Who has judged one call on a receiver has mostly judged the others."""
    groups: dict[tuple[str, int | None], list[Site]] = {}
    for site in sites:
        if site.receiver and site.confidence == "possible" and not site.reason:
            groups.setdefault((site.receiver, site.depth), []).append(site)
    is_long = sum(map(len, groups.values())) > _FEW_ROWS
    return {_place(first): rest for first, *rest in groups.values() if rest and is_long}


def _in_crowded_tests(sites: Sequence[Site], name: str) -> list[list[Site]]:
    """By file. Each keeps only the call, and after the first not its caller, nor a call that says nothing new."""
    files: dict[tuple[str, str], list[Site]] = {}
    for site in sites:
        if site.test and site.confidence != "possible" and (site.depth or 1) == 1 and _call_in(site.text, name):
            files.setdefault((site.path, site.confidence), []).append(site)
    return list(files.values()) if sum(map(len, files.values())) > _FEW_TEST_ROWS else []


def _call_in(text: str, name: str) -> str:
    """Empty unless the line calls the name just once."""
    starts = [found.start() for found in re.finditer(rf"(?<![\w$]){re.escape(name)}\(", text)]
    opened = 0
    blanked = _QUOTED.sub(lambda found: " " * len(found[0]), text)
    for end in range(starts[0] + len(name), len(text)) if len(starts) == 1 else ():
        opened += (blanked[end] == "(") - (blanked[end] == ")")
        if not opened or end == len(text) - 1:
            return text[starts[0] : end + 1]
    return ""


def _place(site: Site) -> _Key:
    return site.path, site.line, site.column, site.callee


def _where(sample: Site, rest: Sequence[Site]) -> str:
    paths = {site.path for site in rest}
    if paths == {sample.path} and len(rest) <= _LINES_NAMED:
        return ": " + ", ".join(str(site.line) for site in rest)
    return " here" if paths == {sample.path} else f" in {counted(len(paths), 'file')}"
