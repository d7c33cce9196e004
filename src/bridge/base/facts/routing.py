"""What the syntax of one file says about URLs.

A route's pattern is the segments of its router and of that router's ancestors. A router hangs under every mount that
names it, in any file, and under its `parent` if there is none. Routers are referred to by their index in the file.
"""

from typing import Literal, NamedTuple

from bridge.base.facts import Fact

ANY_METHOD = "ANY"
FILE_ROUTER = 0
"""Holds whatever no other router does. Including the file as a module mounts it."""


class Segment(Fact, frozen=True):
    text: str
    """In the framework's own syntax. `${name}` stands for a value that the file does not give."""
    joins: Literal["after", "regex", "alone", "for_parameter"] = "after"
    """`alone` drops what is before it, and `for_parameter` replaces a parameter that ends it."""


class Name(Fact, frozen=True):
    """A name that the file does not bind, such as `views.detail`, or a module."""

    text: str
    offset: int
    """Of its last component."""
    is_module: bool = False


class Router(Fact, frozen=True):
    """Anything that routes can be in: a router object, a group, a block, a function or the file."""

    parent: int | None
    segments: tuple[Segment, ...] = ()
    """Alternatives, if there are several."""
    imported: Name | None = None
    """It may be another file's router."""
    name_prefix: str = ""
    """What it puts before the names of its routes, with the separator: `shop:`."""
    aliases: tuple[str, ...] = ()
    """Prefixes of names that a mount gives to what it mounts."""
    renames: bool = False
    """The aliases replace the mounted router's own prefix."""
    is_handed: bool = False
    """It is a function whose routes get their prefix from its caller: it takes a router, or returns routes."""


class RouterKey(NamedTuple):
    path: str
    router: int


class Mount(Fact, frozen=True):
    parent: int
    target: int | Name | None
    """None for every file of the framework in this file's folder and below."""
    framework: str
    offset: int
    replaces: bool = False
    """The target's own segments give way."""


class Handler(Fact, frozen=True):
    offset: int = -1
    """Of the name of a decorated function, or inside a function that is written in place."""
    inline: tuple[int, int] | None = None
    names: tuple[Name, ...] = ()
    """The names that could be it, likeliest first: `view`, then `wrap`, for `wrap(view)`."""
    controller: str = ""
    """A class that a string or a convention names, after any namespaces: `Admin.UsersController`."""
    action: str = ""
    """The method of the class that `controller` or `names` gives."""


class Endpoint(Fact, frozen=True):
    framework: str
    methods: tuple[str, ...]
    router: int
    offset: int
    handler: Handler
    name: str = ""
    """What code calls it by, where that is not its handler's name."""
    span: tuple[int, int] = (0, 0)
    """Of its declaration, with any middleware and dependencies that are written there."""


class Middleware(Fact, frozen=True):
    """Whatever is named or declared in the span runs for each request under a router."""

    span: tuple[int, int]
    router: int | None
    """None for every route of the framework."""
    framework: str
    may_be_router: bool = False
    """It is a mount, which is middleware of the router above only if no route is under it."""


class ComputedParts(Fact, frozen=True):
    """A route, a mount or a group that has a part which is not written out. Each part is a span of code."""

    framework: str
    router: int
    """The one that has its path. A route is in it, and a mount has it for its parent."""
    on: tuple[int, int] | None = None
    """The router that it is added to."""
    path: tuple[int, int] | None = None
    target: tuple[int, int] | None = None
    """Its handler, or what it mounts."""
    methods: tuple[int, int] | None = None
    name: tuple[int, int] | None = None
    is_regex: bool = False
    replaces: bool = False
    """If it has a path, that replaces the mounted router's own."""
    resource: int | None = None
    """The offset that the routes of a resource share. Each has a router of its own, beside the one with the path."""


class RouteFacts(Fact, frozen=True):
    routers: tuple[Router, ...] = (Router(None),)
    named: tuple[tuple[int, int], ...] = ()
    """The offset of a variable's or function's name, and its router."""
    mounts: tuple[Mount, ...] = ()
    endpoints: tuple[Endpoint, ...] = ()
    refused: str = ""
    middleware: tuple[Middleware, ...] = ()
    computed: tuple[ComputedParts, ...] = ()
    values: tuple[tuple[int, int, int], ...] = ()
    """The start and the end of an expression or a parameter, and the router that it gives."""
    blocks: tuple[tuple[int, int], ...] = ()
    """Each router that is a mount around the routes in it, with its offset."""
    requests: tuple[Endpoint, ...] = ()
    """What is declared as a route is, but by a client, whose method sends that request."""
