"""The routes that serve a method and a URL of which parts may be unknown."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from bridge.base.facts.routing import ANY_METHOD, Endpoint, Handler
from bridge.graph.http.requests.senders import conventions
from bridge.graph.http.requests.urls import Url
from bridge.graph.http.routes.prefixes import Turn
from bridge.graph.http.routes.table import DeclaredRoute
from bridge.graph.http.routes.urls import Pattern, compiled_or_none, fixed_start
from bridge.semantics.flow.values import ANYTHING
from bridge.syntax.routes.frameworks import Framework, frameworks

_LITERAL = re.compile(r"[\w.~-]+")
_NESTED_REPEAT = re.compile(r"[+*]\??\)[+*{]")
_STAND_INS = ("7", "x7", "00000000-0000-0000-0000-000000000007", "7777", "77", "7.7")
_PARAMETER_NAME = re.compile(r"(?:string:)?\w+(?=>)")
_GLUED = re.compile(r"(?<=[^/])\0$")
_UNKNOWN_START = re.compile(r"^/\$\{[^}]*\}")
"""A prefix that a setting gives, for a site that may be served below the root."""


class Destination(NamedTuple):
    """One pattern of a route."""

    declared: DeclaredRoute
    pattern: Pattern
    name: str
    full_names: tuple[str, ...]
    order: tuple[Turn, ...] = ()
    """The mounts that lead to it, and its own place."""
    view: str = ""
    """The last name of its handler, as the route writes it. A URL may be asked for by its class."""

    @property
    def framework(self) -> Framework:
        return frameworks()[self.declared.endpoint.framework]

    def allows(self, method: str) -> bool:
        methods = self.declared.endpoint.methods
        if method == "HEAD" and self.framework.head_is_get and "GET" in methods:
            return True
        return method == ANY_METHOD or method in methods or ANY_METHOD in methods

    @property
    def literals(self) -> list[str]:
        parts = _UNKNOWN_START.sub("/", self.pattern.text).split("/")
        return [each.lower() for each in parts if _LITERAL.fullmatch(each)]

    def may_take(self, url: Url) -> bool:
        """Whether it may serve a URL that starts and ends as this one does, whatever its unknown parts are."""
        if url.is_open or not self.pattern.is_known:
            return True
        known = url.path.partition(ANYTHING)[0].lower().split("/")[1:-1]
        own = self.pattern.text.lower().split("/")[1:]
        pairs = takewhile(lambda pair: _LITERAL.fullmatch(pair[1]), zip(known, own, strict=False))
        is_long_enough = len(own) > len(known) or bool(self.pattern.looseness[0])
        return all(word == part for word, part in pairs) and is_long_enough and self._may_end_as(url)

    def _may_end_as(self, url: Url) -> bool:
        given, own = (text.lower().rstrip("/").split("/") for text in (url.path, self.pattern.text))
        is_plain = not (self.pattern.looseness[0] or re.search(r"[(?*]", self.pattern.text))
        if not (is_plain and _LITERAL.fullmatch(given[-1])):
            return True
        return len(own) >= len(given) and (own[-1] == given[-1] or not _LITERAL.fullmatch(own[-1]))


class Fit(NamedTuple):
    destination: Destination
    is_sure: bool


class Closeness(NamedTuple):
    """How a route fits a URL. Lower is closer."""

    is_catch_all: int
    skipped: int
    """How many of its first segments an unknown start of the URL stands for."""
    is_doubted: bool
    """It fits only without its last slash, which the framework may refuse."""
    weights: tuple[int, ...]
    is_redirected: bool
    """It fits with a last slash added or taken off."""
    looseness: tuple[int, int]


class Matched(NamedTuple):
    best: list[Destination]
    is_sure: bool
    others: Sequence[Destination] = ()
    """They take the request if a converter of the best refuses a part that is not known."""


class Destinations:
    def __init__(self, every: Iterable[Destination]) -> None:
        self.every = list(every)
        self.files = {one.declared.path for one in self.every}
        self._by_literal: dict[str, list[Destination]] = defaultdict(list)
        self._by_name: dict[str, list[Destination]] = defaultdict(list)
        self._by_full_name: dict[str, list[Destination]] = defaultdict(list)
        self._by_view: dict[str, list[Destination]] = defaultdict(list)
        self._regexes: dict[str, tuple[re.Pattern[str], bool]] = {}
        self._found: dict[tuple[str, Url], Matched] = {}
        for one in self.every:
            self._by_literal["".join(one.literals[-1:])].append(one)
            self._by_name[one.name].append(one)
            self._by_view[one.view].append(one)
            for name in one.full_names:
                self._by_full_name[name].append(one)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Destinations) and self.every == other.every

    def __hash__(self) -> int:
        return len(self.every)

    def unplaced(self) -> "Destinations":
        """With only their order for places, so they are equal for as long as they serve the same URLs."""
        declared = {(path, endpoint.offset) for path, endpoint in (one.declared for one in self.every)}
        places = sorted(declared | {turn[:2] for one in self.every for turn in one.order})
        ranks = {place: rank for rank, place in enumerate(places)}

        def blank(path: str, one: Endpoint) -> DeclaredRoute:
            rank = ranks[path, one.offset]
            return DeclaredRoute(path, Endpoint(one.framework, one.methods, one.router, rank, Handler(rank)))

        def ranked(order: Iterable[Turn]) -> tuple[Turn, ...]:
            return tuple((path, ranks[path, offset], time) for path, offset, time in order)

        return Destinations(one._replace(declared=blank(*one.declared), order=ranked(one.order)) for one in self.every)

    def fits(self, method: str, url: Url, path: str = "") -> list[Fit]:
        """Those that serve it whatever its unknown parts are. Of equals, those nearest to the file `path`."""
        if (method, url) not in self._found:
            self._found[method, url] = self._named(method, url) if url.name else self._matching(method, url)
        best, is_sure, others = self._found[method, url]
        if url.base and not best:  # An interceptor may put more between the base and the rest.
            later = self.fits(method, Url(url.path.removeprefix(url.base), is_open=True), path)
            return [Fit(one, False) for one, _ in later if re.match(re.escape(url.base) + "/[{<:]", one.pattern.text)]
        if len(best) > 1:
            nearness = [len(posixpath.commonpath([one.declared.path, path])) for one in best]
            best = _first_declared([one for one, near in zip(best, nearness, strict=True) if near == max(nearness)])
        is_sure = is_sure and len({(one.declared.path, one.declared.endpoint.handler) for one in best}) == 1
        return [Fit(one, is_sure and one.pattern.is_known) for one in best] + [Fit(one, False) for one in others]

    def serves(self, method: str, url: Url, path: str) -> bool:
        """By more than a catch-all, and by more than what an unknown prefix may hold."""
        fits = self.fits(method, url, path)
        return any(is_sure or not one.pattern.looseness[0] or self.is_at_root(one, url) for one, is_sure in fits)

    def is_at_root(self, one: Destination, url: Url) -> bool:
        """Whether a route that fits a URL does so with its unknown prefix left empty, and is no catch-all."""
        rooted = one.pattern.at_root
        return bool(rooted and not rooted.looseness[0] and (url.name or self._rank_as(one, rooted, url)))

    def rivals(self, method: str, url: Url) -> list[Destination]:
        """Those that serve it for some values of its unknown parts."""
        if url.name or ANYTHING not in url.path or not url.says_something:
            return []
        wanted = re.compile(".*" * url.is_open + ".+".join(map(re.escape, url.path.rstrip("/").split(ANYTHING))) + "/?")
        return [one for one in self.every if wanted.fullmatch(one.pattern.text) and one.allows(method)]

    def guesses(self, method: str, url: Url) -> list[Fit]:
        """For a URL that nothing fits: the routes that have a word where it has an unknown part."""
        alike = [one for one in self.rivals(method, url) if one.pattern.text.count("/") <= url.path.count("/")]
        if (
            not (alike or url.name) and url.path.endswith(f"/{ANYTHING}") and url.says_something
        ):  # It may be a query string.
            alike = [one for one, _ in self.fits(method, url._replace(path=url.path.removesuffix(ANYTHING)))]
        return [Fit(one, False) for one in alike]

    def endings(self, method: str, url: Url, path: str) -> list[Fit]:
        """For a URL that nothing fits: the routes that fit its end, as if they had a prefix that we do not see."""
        parts = [] if url.name else url.path.split("/")
        for count in range(2, len(parts)):
            fits = self.fits(method, Url("/".join(["", *parts[count:]])), path)
            if worded := [Fit(one, False) for one, _ in fits if one.literals]:
                return worded
        return []

    def _named(self, method: str, url: Url) -> Matched:
        if url.path != "/":
            return self._below_named(method, url)
        if exact := [one for one in self._by_full_name.get(url.name, ()) if one.allows(method)]:
            return Matched(exact, is_sure=True)
        if url.name[:1].isupper() and (
            served := [one for one in self._by_view.get(url.name, ()) if one.allows(method)]
        ):
            return Matched(served, is_sure=len({one.declared.path for one in served}) == 1)
        *spaces, last = url.name.split(":")
        # A dot is part of the name, or else it follows the name of a blueprint.
        if last not in self._by_name:
            *spaces, last = re.split(r"[:.]", url.name)
        named = self._by_name.get(url.name) or self._by_name.get(last)
        # A view set's routes, whose base name may come from its model.
        stem, _, action = last.rpartition("-")
        named = named or [one for one in self._by_name.get(f"-{action}", ()) if stem[:-1] in one.pattern.text]
        named = [one for one in named if one.allows(method)]
        inside = [one for one in named if all(space in f"{one.declared.path} {one.pattern.text}" for space in spaces)]
        return Matched(inside or named, bool(inside) or len(named) == 1)

    def _below_named(self, method: str, url: Url) -> Matched:
        """As for `reverse("order-list") + "7/"`."""
        starts, is_sure, _ = self._named(ANY_METHOD, Url("/", name=url.name))
        paths = sorted({one.pattern.example + url.path[1:] for one in starts})
        every = [self._matching(method, Url(path.replace("//", "/"))) for path in paths]
        best = list(dict.fromkeys(one for own in every for one in own.best))
        return Matched(best, is_sure and all(own.is_sure for own in every))

    def _matching(self, method: str, url: Url) -> Matched:
        if not url.says_something:
            return Matched([], is_sure=False)
        words = {"", *url.path.lower().replace(ANYTHING, "").split("/")}
        near = (one for word in sorted(words) for one in self._by_literal.get(word, ()) if one.allows(method))
        ranked = [(rank, one) for one in near if (rank := self._rank(one, url))]
        if not ranked:
            return Matched([], is_sure=False)
        least = min(rank for rank, _ in ranked)
        best = [one for rank, one in ranked if rank == least]
        # A route that is declared earlier takes the request, though a later one fits more closely.
        alike = [one for rank, one in ranked if _is_comparable(rank, least, one)]
        earlier = [one for one in alike if one.pattern.is_exact and _is_tried_in_order(one) and _precedes(one, best[0])]
        best = _first_declared(earlier) or best
        is_only = all(rank[:2] == least[:2] or rank.is_catch_all for rank, _ in ranked)
        is_sure = not (least.is_catch_all or least.is_doubted) and (not least.skipped or is_only)
        if least.is_doubted and (exact := [one for rank, one in ranked if not rank.is_doubted]):
            return Matched(best, is_sure=False, others=exact)
        if tied := [one for rank, one in ranked if rank[:3] == least[:3] and _is_tied(best[0], one, url)]:
            return Matched(best, is_sure=False, others=[one for one in tied if one not in best])
        return Matched(best, is_sure, self._if_refused(_first_declared(best), alike, url))

    def _if_refused(self, best: list[Destination], alike: list[Destination], url: Url) -> list[Destination]:
        """Those that take it for some other value of an unknown part, or because a converter refuses it."""
        exact = [one for one in best if one.pattern.is_exact]
        spellings = [path for is_other, path in _spellings(url.path) if not is_other]
        refused = [
            path for path in spellings if not any(self._regex(one.pattern.regex)[0].fullmatch(path) for one in exact)
        ]
        if url.is_open or (exact and ANYTHING not in url.path):
            return []
        handlers = {(one.declared.path, one.declared.endpoint.handler) for one in best}
        rest = (one for one in alike if (one.declared.path, one.declared.endpoint.handler) not in handlers)
        return [one for one in rest if any(map(self._regex(one.pattern.regex)[0].fullmatch, refused))]

    def _rank(self, one: Destination, url: Url) -> Closeness | None:
        rooted = one.pattern.at_root
        is_tried = rooted and (one.literals or not any(rooted.looseness))
        rank = self._rank_as(one, rooted, url) if rooted and is_tried else None
        return rank or self._rank_as(one, one.pattern, url)

    def _rank_as(self, one: Destination, pattern: Pattern, url: Url) -> Closeness | None:
        regex, is_exact = self._regex(pattern.regex)
        # Of two that take anything, the one with a fixed word is closer.
        is_catch_all = max(2 - len(one.literals), 0) if pattern.looseness[0] else 0
        is_catch_all = is_catch_all or int(not is_exact)
        if not one.literals and url.is_open:
            return None
        for skipped, start in enumerate(_starts(pattern.text) if url.is_open else [""]):
            if skipped and not _LITERAL.fullmatch("".join(pattern.text[len(start) :].split("/")[1:2])):
                continue
            for is_other, path in _spellings(url.path):
                has_extra_slash = is_other and not path.endswith("/")
                slash = one.framework.extra_slash
                is_refused = slash == "refused" if has_extra_slash else is_other and not one.framework.adds_slash
                if regex.fullmatch(start + path) and not is_refused:
                    weights = () if skipped else _weights(pattern, one.framework)
                    is_redirected, is_doubted = is_other and slash != "ignored", has_extra_slash and slash == "doubted"
                    return Closeness(is_catch_all, skipped, is_doubted, weights, is_redirected, pattern.looseness)
        return None

    def _regex(self, text: str) -> tuple[re.Pattern[str], bool]:
        """With whether it is the route's own. A nested repeat may take exponential time."""
        if text not in self._regexes:
            own = None if _NESTED_REPEAT.search(text) else compiled_or_none(text)
            self._regexes[text] = own or fixed_start(text), bool(own)
        return self._regexes[text]


def _weights(pattern: Pattern, framework: Framework) -> tuple[int, ...]:
    return pattern.weights if framework.leftmost_wins else pattern.vagueness if framework.longest_wins else ()


def _starts(pattern: str) -> list[str]:
    parts = pattern.split("/")
    return ["/".join(parts[:count]) for count in range(1, len(parts))]


def _spellings(path: str) -> Iterator[tuple[bool, str]]:
    """With stand-ins for the unknown parts, and then with the last slash added or taken off."""
    # What is unknown right after the last word is most often a query string.
    paths = dict.fromkeys(each.replace(ANYTHING, one) for each in (_GLUED.sub("", path), path) for one in _STAND_INS)
    yield from ((False, each) for each in paths)
    yield from ((True, each.removesuffix("/") if each.endswith("/") else f"{each}/") for each in paths)


def _is_tried_in_order(one: Destination) -> bool:
    return one.declared.endpoint.framework in conventions().first_wins


def _precedes(one: Destination, other: Destination) -> bool:
    """Whether the framework tries it first: where their ways from the root part, its own is written earlier."""
    parting = ((own, others) for own, others in zip(one.order, other.order, strict=False) if own != others)
    return any(own[0] == others[0] and own < others for own, others in islice(parting, 1))


def _is_comparable(rank: Closeness, least: Closeness, one: Destination) -> bool:
    """A catch-all that comes first takes all, but one whose pattern is in doubt says nothing."""
    if (rank.skipped, rank.is_doubted, rank.is_redirected) != (least.skipped, least.is_doubted, least.is_redirected):
        return False
    is_read = one.pattern.is_known and not _NESTED_REPEAT.search(one.pattern.regex)
    return rank.is_catch_all == least.is_catch_all or is_read


def _is_tied(one: Destination, other: Destination, url: Url) -> bool:
    """They part at two converters that both take the URL, and the order of all routes says which is tried first."""
    if not (one.framework.leftmost_wins and one.framework.converters) or ANYTHING in url.path:
        return False
    own, others = (_PARAMETER_NAME.sub("", each.pattern.text).split("/")[1:] for each in (one, other))
    steps = zip(own, others, one.pattern.weights, other.pattern.weights, strict=False)
    parting = (weight == other_weight for part, other_part, weight, other_weight in steps if part != other_part)
    return next(parting, False)


def _first_declared(some: Sequence[Destination]) -> list[Destination]:
    """Of routes that fit equally well."""
    ordered = [one for one in some if _is_tried_in_order(one) or one.framework.leftmost_wins]
    return [one for one in some if not any(_precedes(other, one) for other in ordered)]
