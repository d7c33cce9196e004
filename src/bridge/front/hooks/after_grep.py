"""What a grep for a name leaves open: whose hits they are, and which uses are missing."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from bridge.base.records import Site, Symbol
from bridge.base.results.symbols import ReferencesResult
from bridge.base.verbs import Find, References
from bridge.front.hooks.asking import ask, is_unfinished
from bridge.front.hooks.remarks import Subject, remark
from bridge.front.hooks.searches import TextSearch
from bridge.front.text.rows import counted, joined

_MOST_DECLARATIONS = 12
"""The uses of more cannot be told apart in a hook's time, nor listed in its space."""
_PLACES_SHOWN = 4

Covers = Callable[[str], bool]


def beyond_grep(subject: Subject, search: TextSearch, deadline: float) -> str:
    """Empty where grep's answer was right."""
    root = subject.root
    search = search._replace(places=[os.path.realpath(place) for place in search.places])
    covers = cache(partial(search.covers, root))
    found = ask(Find(search.names, limit=0), root, deadline)
    declared = [
        symbol
        for result in (found.results if found else ())
        for symbol in result.symbols
        # A constructor that is named after its class is no namesake of it.
        if symbol.name == result.query and not (symbol.kind == "constructor" and f"{symbol.name}." in symbol.id)
    ]
    if not declared:
        return ""
    answer = None
    if len(declared) <= _MOST_DECLARATIONS:
        answer = ask(References([symbol.id for symbol in declared], limit=0), root, deadline)
    if answer is None or is_unfinished(answer):
        return _unsorted(subject, [symbol for symbol in declared if covers(symbol.path)])
    is_everywhere = search.places == [root] and not (search.globs or search.types)
    uses = [_Uses(one.symbol, one, covers) for one in answer.results if one.symbol]
    return _sorted(subject, uses, is_everywhere=is_everywhere, complete=answer.complete)


class _Uses:
    """Of one declaration, by what grep made of them."""

    def __init__(self, symbol: Symbol, result: ReferencesResult, covers: Covers) -> None:
        self.symbol = symbol
        self.is_declared_there = covers(symbol.path)
        self.excluded = result.excluded
        hits = [site for site in result.references if _shows(site, symbol.name) and covers(site.path)]
        self.sure = [site for site in hits if site.confidence != "possible"]
        self.possible = [site for site in hits if site.confidence == "possible"]
        self.missed = [
            site for site in result.references if not _shows(site, symbol.name) and site.confidence != "possible"
        ]

    def hits_line(self) -> str:
        sure = f"{counted(len(self.sure), 'use')} ({_places(self.sure)})" if self.sure else ""
        possible = f"{len(self.possible)} possible" if self.possible else ""
        return f"{self.symbol.id}: {joined(sure, possible) or 'only its declaration'}"

    def missed_line(self) -> str:
        ways = joined(*dict.fromkeys(site.through or "another name" for site in self.missed))
        count = counted(len(self.missed), "use")
        return f"grep cannot see {count} of {self.symbol.id} (through {ways}): {_places(self.missed)}"


def _sorted(subject: Subject, uses: list[_Uses], *, is_everywhere: bool, complete: bool) -> str:
    met = sorted((one for one in uses if one.sure or one.is_declared_there), key=lambda one: -len(one.sure))
    names = [one.symbol.name for one in uses]
    shared = [one for one in met if _is_in_doubt(one, met, names)]
    rows = [one.missed_line() for one in met if one.missed] + [one.hits_line() for one in shared]
    # The count of namesakes is for the whole tree.
    for one in met if is_everywhere else ():
        if one.excluded and names.count(one.symbol.name) == 1:
            rows.append(f"{one.hits_line()}; {counted(one.excluded, 'other hit')} shown to be something else")
    if not rows:
        return ""
    heading = f"these hits belong to {len(met)} declarations" if len(met) > 1 else "what this grep does not show"
    heading += " (not all could be checked)" * (not complete)
    return remark(heading, rows, _closing(subject, next((one for one in met if one.missed), met[0]).symbol))


def _is_in_doubt(one: _Uses, met: list[_Uses], names: list[str]) -> bool:
    """Whether the hits leave open which declaration they mean."""
    name = one.symbol.name
    return sum(other.symbol.name == name for other in met) > 1 or (names.count(name) > 1 and not one.is_declared_there)


def _unsorted(subject: Subject, declared: list[Symbol]) -> str:
    names = [symbol.name for symbol in declared]
    if not (shared := [symbol for symbol in declared if names.count(symbol.name) > 1]):
        return ""
    heading = f"these hits mix {len(shared)} declarations; their uses were not told apart"
    return remark(heading, [symbol.id for symbol in shared], _closing(subject, shared[0]))


def _closing(subject: Subject, symbol: Symbol) -> str:
    if symbol.kind in ("function", "method", "constructor"):
        return f"{subject.command('callers', symbol.id)} lists the calls of one, and `references` every use."
    return f"{subject.command('references', symbol.id)} lists the uses of one."


def _shows(site: Site, name: str) -> bool:
    return name in site.text


def _places(sites: Iterable[Site]) -> str:
    places: Sequence[tuple[str, int]] = list(dict.fromkeys((site.path, site.line) for site in sites))
    lines: dict[str, list[str]] = {}
    for path, line in places[:_PLACES_SHOWN]:
        lines.setdefault(path, []).append(str(line))
    return joined(*(f"{path}:{','.join(own)}" for path, own in lines.items()), "…" * (len(places) > _PLACES_SHOWN))
