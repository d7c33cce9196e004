"""What an evaluated text says as a URL."""

import re
from typing import NamedTuple

from bridge.graph.http.requests.senders import conventions
from bridge.semantics.flow.values import ANYTHING

NAMED = "\1"
"""On both sides of a route's name, in place of its path."""

_ORIGIN = re.compile(r"(?:[\w\0]+:)?//(?:[^/@]*@)?(\[[^\]]*\]|[^/:]*)[^/]*")
_PLACEHOLDER = re.compile(r"\{[^{}/]*\}|(?<=/):[A-Za-z_]\w*")
_REPEATS = re.compile(r"([/\0])\1+")


class Url(NamedTuple):
    path: str
    """It starts with a slash. `ANYTHING` stands for each part that is not known."""
    is_open: bool = False
    """Something unknown stands before it."""
    name: str = ""
    """Of a route, if the URL was made from that. The path is then what is appended to it, after a slash of its own."""
    base: str = ""
    """The start of the path, if the client puts that there."""

    def __str__(self) -> str:
        path = self.path.replace(ANYTHING, "*")
        return f"<{self.name}>{path[1:]}" if self.name else "*" * self.is_open + path

    @property
    def says_something(self) -> bool:
        return bool(self.name or self.path.strip("/" + ANYTHING) or (self.path == "/" and not self.is_open))


def is_absolute(text: str) -> bool:
    return bool(_ORIGIN.match(text))


def without_origin(text: str) -> str:
    return text[origin.end() :] if (origin := _ORIGIN.match(text)) else text


def under(base: str, text: str) -> str:
    """As a client joins its base URL and a request's."""
    if not base or is_absolute(text):
        return text
    return f"{base.rstrip('/')}/{text.lstrip('/')}" if text else base


def url_of(text: str, *, in_test: bool) -> Url | None:
    """None for what is no URL, or another site's."""
    if text.count(NAMED) > 1:
        _, name, rest = text.split(NAMED, 2)
        rest = re.split(r"[?#]", rest)[0]
        # What is wholly unknown is most often a query string.
        return Url("/" + rest * bool(rest.strip(ANYTHING)), name=name) if name and ANYTHING not in name else None
    text = re.split(r"[?#]", _PLACEHOLDER.sub(ANYTHING, text))[0]
    is_open = text.startswith(ANYTHING)
    if origin := _ORIGIN.match(text):
        host, known = origin[1], conventions()
        is_open = not host.strip(ANYTHING)
        if not (is_open or re.fullmatch(known.own_hosts, host) or (in_test and re.fullmatch(known.test_hosts, host))):
            return None
        text = text[origin.end() :] or "/"
    elif is_open:
        text = "/" + text.lstrip(ANYTHING)
    if not text.startswith("/") or " " in text:
        return None
    return Url(_REPEATS.sub(r"\1", text), is_open)
