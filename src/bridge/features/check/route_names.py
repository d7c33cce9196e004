"""Uses of a route's name that is gone, as in `reverse`, `url_for` and a template's `url` tag."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.features.check.links import documents_holding
from bridge.graph.http.requests.fitting import Destination
from bridge.graph.http.requests.senders import conventions
from bridge.graph.http.routes.table import route_families
from bridge.index.document import Document
from bridge.semantics.pacing import paced

_QUOTED = re.compile(rb"""(?=(["'])([\w.:/\x80-\xff-]+)\1)""")
_UNKNOWN = re.compile(r"\$\{[^}]*\}|(?:^|(?<=:))(?=-)")
"""A computed part, or the stem that a view set gets from its model."""
_COMMENTS = ((b"{#", b"#}"), (b"{% comment", b"{% endcomment"), (b"{{--", b"--}}"))


class _Names:
    """The names of one side's routes."""

    def __init__(self, side: Side, routes: Iterable[Destination]) -> None:
        self._snapshot = side.reader.snapshot
        self.known: dict[str, list[Destination]] = defaultdict(list)
        self.vague: dict[str, list[Destination]] = defaultdict(list)
        """By a regular expression, those with an unknown part."""
        self._by_last: dict[str, list[Destination]] = defaultdict(list)
        for one in routes:
            for name in one.full_names:
                if _UNKNOWN.search(name):
                    self.vague[".*".join(map(re.escape, _UNKNOWN.split(name)))].append(one)
                else:
                    self.known[name].append(one)
                self._by_last[_last_part(name)].append(one)

    def exactly(self, name: str, path: str) -> list[Destination]:
        """Those that have the name, for code in a file. With a leading dot it is relative to some blueprint."""
        if name.startswith("."):
            return [one for one in self.loosely(name, path) if any(own.endswith(name) for own in one.full_names)]
        return self._seen_from(path, self.known.get(name, ()))

    def loosely(self, name: str, path: str) -> list[Destination]:
        """Those that have it in some namespace."""
        return self._seen_from(path, self._by_last.get(_last_part(name), ()))

    def perhaps(self, name: str, path: str) -> list[tuple[str, Destination]]:
        fitting = ((regex, own) for regex, own in self.vague.items() if re.fullmatch(regex, name))
        return [(regex, one) for regex, own in fitting for one in self._seen_from(path, own)]

    def _seen_from(self, path: str, routes: Iterable[Destination]) -> list[Destination]:
        """A route that tests declare is known only in their folder."""
        homes = ((one, one.declared.path) for one in routes)
        return [one for one, home in homes if not self._snapshot.is_test(home) or _is_beside(path, home)]


async def route_name_findings(comparison: Comparison) -> list[Finding]:
    before, now = comparison.before, comparison.now
    old, new = [_Names(side, (await side.requests.destinations()).every) for side in (before, now)]
    gone = [
        name
        for name, own in (*old.known.items(), *old.vague.items())
        if not {one.declared.path for one in own} <= {one.declared.path for one in _namesakes(new, name)}
    ]
    words = {word for name in gone for word in re.findall(r"\w+", name)[-1:]}
    may_be_elsewhere = bool(words) and await _includes_more(comparison)
    uses: list[tuple[Document, int, str, Destination, bool]] = []
    async for document in paced(await documents_holding(now.reader, words) if words else ()):
        for offset, name in _quoted(document, words):
            if verdict := _verdict(old, new, document, offset, name):
                uses.append((document, offset, name, verdict[0], verdict[1] and not may_be_elsewhere))
    served = await before.requests.routes.handlers_of(list({route.declared: None for *_, route, _ in uses}))
    return [
        Finding(
            document,
            offset,
            "name",
            _message(name, route, new),
            served[route.declared].handler or before.reader.document(route.declared.path).module,
            is_sure,
        )
        for document, offset, name, route, is_sure in uses
    ]


def _namesakes(names: _Names, key: str) -> list[Destination]:
    return names.known.get(key) or names.vague.get(key) or []


def _quoted(document: Document, words: set[str]) -> Iterator[tuple[int, str]]:
    """The strings that are one name, and end in one of the words."""
    for found in _QUOTED.finditer(document.data):
        name, offset = found[2].decode(errors="replace"), found.start(2)
        if not words.isdisjoint(re.findall(r"\w+", name)[-1:]) and not _is_comment(document, offset):
            yield offset, name


def _is_comment(document: Document, offset: int) -> bool:
    if document.language:
        return document.prose_kind(offset) == "comment"
    opened = (document.data.rfind(start, 0, offset) > document.data.rfind(end, 0, offset) for start, end in _COMMENTS)
    return any(opened)


def _verdict(old: _Names, new: _Names, document: Document, offset: int, name: str) -> tuple[Destination, bool] | None:
    """The route that a string named and no longer does, and whether the framework will surely fail to find it."""
    path = document.path
    if new.exactly(name, path):
        return None
    line = document.line_of(offset)
    head = document.data[document.line_span(max(line - 1, 1))[0] : offset - 1]
    is_looked_up = bool(_look_up().search(head))
    vague_now = new.perhaps(name, path)
    if meant := old.exactly(name, path):
        # The same unknown names were there beside it before, so they did not take its place.
        is_taken = any(regex not in old.vague for regex, _ in vague_now)
        if is_looked_up:
            return meant[0], not is_taken
        is_telling = not name.isalpha() and bool(meant[0].declared.endpoint.name or not name.isidentifier())
        return (meant[0], False) if is_telling or _is_held_as_name(document, offset) else None
    if vague := [one for regex, one in old.perhaps(name, path) if regex != ".*"]:
        return (vague[0], False) if is_looked_up and not any(regex != ".*" for regex, _ in vague_now) else None
    # Its namespace is one that we did not see, or it has none, as when a view asks for its own route's name.
    if (meant := old.loosely(name, path)) and not new.loosely(name, path):
        return (meant[0], False) if is_looked_up or _is_held_as_name(document, offset) else None
    return None


def _is_held_as_name(document: Document, offset: int) -> bool:
    """As in `LOGIN_URL = "login"`, `pattern_name="home"` and `match.url_name == "home"`."""
    head = document.data[document.line_span(document.line_of(offset))[0] : offset - 1].decode(errors="replace")
    holder = re.search(r"(\w+)\W*$", head)
    return bool(holder and re.search(conventions().name_holders, holder[1]))


@cache
def _look_up() -> re.Pattern[bytes]:
    """Matches the text before the quote of a name that a framework is asked for."""
    known = conventions()
    calls, tags = "|".join(sorted(known.reversers | known.redirectors)), "|".join(sorted(known.reversing_tags))
    call = rf"\b(?:{calls})\(\s*(?:(?:viewname|endpoint|name|to)\s*[=:]\s*)?"
    return re.compile(rf"(?:{call}|\{{%-?\s*(?:{tags})\s+)\Z".encode())


async def _includes_more(comparison: Comparison) -> bool:
    """Whether the change mounts something that it did not, which may be a dependency's routes of the same names."""
    mounted: list[set[str]] = []
    for side in (comparison.before, comparison.now):
        every = [await side.requests.routes.prefixes(family) for family in route_families(side.reader.snapshot)]
        mounted.append({name for prefixes in every for name in prefixes.outside})
    return bool(mounted[1] - mounted[0])


def _message(name: str, route: Destination, new: _Names) -> str:
    heirs = (own for own, routes in new.known.items() if any(_is_same(one, route) for one in routes))
    heir = max(heirs, key=len, default="")
    return f"no route is named {name} now; {route.pattern.text} " + (f"is named {heir}" if heir else "had that name")


def _is_same(one: Destination, other: Destination) -> bool:
    return one.pattern == other.pattern and one.declared.endpoint.methods == other.declared.endpoint.methods


def _last_part(name: str) -> str:
    return re.split(r"[:.]", name)[-1]


def _is_beside(path: str, home: str) -> bool:
    folder = posixpath.dirname(home)
    return path.startswith(f"{folder}/") if folder else path == home
