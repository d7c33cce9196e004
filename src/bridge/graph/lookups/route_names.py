"""The names of routes, as `reverse`, `url_for` and a template's `url` tag take them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from bridge.base.facts import Declaration, Part
from bridge.graph.http.requests.fitting import Destination
from bridge.graph.http.requests.senders import conventions
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot

PREFIX = "route:"
_QUOTED = re.compile(rb"""(?=(["'])([\w.:/\x80-\xff-]+)\1)""")
_UNKNOWN = re.compile(r"\$\{[^}]*\}|(?:^|(?<=:))(?=-)")
"""A computed part, or the stem that a view set gets from its model."""
_COMMENTS = ((b"{#", b"#}"), (b"{% comment", b"{% endcomment"), (b"{{--", b"--}}"))
_GOES_ON = re.compile(rb"\s*(?:[+~|.]|%(?!\}))")


class NamedRoutes:
    def __init__(self, snapshot: Snapshot, routes: Iterable[Destination]) -> None:
        self._snapshot = snapshot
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
                self._by_last[last_part(name)].append(one)

    def exactly(self, name: str, path: str) -> list[Destination]:
        """Those that have the name, for code in a file. With a leading dot it is relative to some blueprint."""
        if name.startswith("."):
            fitting = [one for one in self.loosely(name, path) if any(own.endswith(name) for own in one.full_names)]
            return [one for one in fitting if one.declared.path == path] or fitting
        return self._seen_from(path, self.known.get(name, ()))

    def loosely(self, name: str, path: str) -> list[Destination]:
        """Those that have it in some namespace."""
        return self._seen_from(path, self._by_last.get(last_part(name), ()))

    def perhaps(self, name: str, path: str) -> list[tuple[str, Destination]]:
        fitting = ((regex, own) for regex, own in self.vague.items() if re.fullmatch(regex, name))
        return [(regex, one) for regex, own in fitting for one in self._seen_from(path, own)]

    def _seen_from(self, path: str, routes: Iterable[Destination]) -> list[Destination]:
        """A route that tests declare is known only in their folder."""
        homes = ((one, one.declared.path) for one in routes)
        return [one for one, home in homes if not self._snapshot.is_test(home) or _is_beside(path, home)]


def name_symbol(document: Document, route: Destination) -> Entity | None:
    """For a route that is given a name. One that the framework completes stands at the route, and is not written."""
    endpoint = route.declared.endpoint
    if not (endpoint.name and route.full_names):
        return None
    start, end = min(endpoint.span[0], endpoint.offset), endpoint.span[1]
    quoted = re.compile(rb"""(?<=["'])%b(?=["'])""" % re.escape(endpoint.name.encode()))
    written = (one.start() for one in quoted.finditer(document.near(start, end), start, end))
    offset = max((at for at in written if at != endpoint.offset + 1), default=endpoint.offset)
    line, name = document.line_of(offset), max(route.full_names, key=len)
    signature = f"{' '.join(endpoint.methods)} {route.pattern.text}"
    part = Part(offset, min(start, offset), max(end, offset))
    return Entity(document, Declaration(endpoint.name, PREFIX + name, "route", (part,), line, line, end, signature))


def quoted_names(document: Document, words: Collection[str] | None = None) -> Iterator[tuple[int, str]]:
    """The strings that are one name. With words, those that end in one of them."""
    for found in document.matches(_QUOTED) if words is None else _with_words(document, words):
        name, offset = found[2].decode(errors="replace"), found.start(2)
        if (words is None or last_word(name) in words) and not _is_comment(document, offset):
            yield offset, name


def _with_words(document: Document, words: Collection[str]) -> Iterator[re.Match[bytes]]:
    for line in sorted({document.line_of(offset) for offset, _ in document.offsets_of_each(words)}):
        start, end = document.line_span(line)
        yield from _QUOTED.finditer(document.near(start, end), start, end)


def _is_comment(document: Document, offset: int) -> bool:
    if document.language:
        return document.prose_kind(offset) == "comment"
    opened = (document.data.rfind(start, 0, offset) > document.data.rfind(end, 0, offset) for start, end in _COMMENTS)
    return any(opened)


def looked_up_by(document: Document, offset: int, name: str) -> str:
    """The function or tag that is given the whole of a quoted name, if it is one that takes a route's."""
    line, end = document.line_of(offset), offset + len(name.encode()) + 1
    start, data = document.line_span(max(line - 1, 1))[0], document.near(offset)
    found = _look_up().search(data, max(start, offset - 200), offset - 1)
    is_decorator = (
        data[document.line_span(line)[0] : offset].lstrip().startswith(b"@") and found and found[0].startswith(b"route")
    )
    return (found[1] or found[2]).decode() if found and not (is_decorator or _GOES_ON.match(data, end)) else ""


def is_held_as_name(document: Document, offset: int) -> bool:
    """As in `LOGIN_URL = "login"`, `pattern_name="home"` and `match.url_name == "home"`."""
    holder = re.search(r"(\w+)\W*$", document.text(document.line_span(document.line_of(offset))[0], offset - 1)[-200:])
    return bool(holder and re.search(conventions().name_holders, holder[1]))


@cache
def _look_up() -> re.Pattern[bytes]:
    """Matches the text before the quote of a name that a framework is asked for."""
    known = conventions()
    calls, tags = "|".join(sorted(known.reversers | known.redirectors)), "|".join(sorted(known.reversing_tags))
    call = rf"\b({calls})\(\s*(?:(?:viewname|endpoint|name|to)\s*[=:]\s*)?"
    return re.compile(rf"(?:{call}|\{{%-?\s*({tags})\s+)\Z".encode())


def last_part(name: str) -> str:
    return re.split(r"[:.]", name)[-1]


def last_word(name: str) -> str:
    return "".join(re.findall(r"\w+", name)[-1:])


def _is_beside(path: str, home: str) -> bool:
    folder = posixpath.dirname(home)
    return path.startswith(f"{folder}/") if folder else path == home
