"""What an expression can evaluate to, and the contexts that it is evaluated in."""

from msgspec import Struct

from bridge.base.facts.expressions import Applied, CodeScope, Display, Parameter
from bridge.index.document import Entity

ANYTHING = "\0"
"""Stands in a text for a part that is not known."""


class Value(Struct, frozen=True, cache_hash=True):
    pass


class Plain(Value, frozen=True):
    what: str


UNKNOWN = Plain("unknown")
"""Whatever cannot be followed yields this, so a site is set aside only if it never arrives."""
CUT = Plain("cut")
"""A limit yields this in place of what it left out. No cell holds it: one that is given it `is_cut`."""
OTHER = Plain("other")
"""Something that is no symbol of the tree and has none of their members, such as a number."""


class Text(Value, frozen=True):
    text: str


class Number(Value, frozen=True):
    number: int


class Instance(Value, frozen=True):
    type: Entity
    is_open: bool = False
    """It may be of a subclass."""


class Class(Value, frozen=True):
    type: Entity
    is_open: bool = False


class Super(Value, frozen=True):
    after: Entity
    receiver: Instance | Class


class Module(Value, frozen=True):
    path: str


class Foreign(Value, frozen=True):
    """Something of a dependency or of the language, by the way to it: `re.compile().match`."""

    name: str
    made_by: "Application | None" = None
    """The last call on that way."""


class Function(Value, frozen=True):
    path: str
    body: int
    closure: "Frame | None" = None
    receiver: Value | None = None
    given: "Application | None" = None
    """The call that bound some of its arguments, as `partial` does."""
    drops_first: bool = False
    """The first argument is its receiver, as for `f.call(…)`."""


class Getter(Value, frozen=True):
    """A property that was made by a call."""

    function: Function


class Container(Value, frozen=True):
    display: Display
    frame: "Frame | None"


class Generator(Value, frozen=True):
    scope: CodeScope
    frame: "Frame | None"


class Rest(Value, frozen=True):
    """What `*args` or `**kwargs` holds."""

    scope: CodeScope
    parameter: Parameter
    frame: "Frame | None"


class Application(Value, frozen=True):
    """One call: a written one in its caller's frame, or one that the language makes with some values."""

    call: Applied | None
    frame: "Frame | None" = None
    values: tuple[Value, ...] = ()


class Arrival(Value, frozen=True):
    """A call that reaches a function, with the form that the function has there."""

    application: Application
    function: Function


class Frame(Struct, frozen=True, cache_hash=True):
    """One run of a function. Without an arrival, its parameters are those of every call."""

    scope: CodeScope
    receiver: Value | None
    arrival: Arrival | None
    closure: "Frame | None"
    depth: int


ANY_TEXT = Text(ANYTHING)
Collection = Container | Generator | Rest


def frame_of(scope: CodeScope, frame: Frame | None) -> Frame | None:
    """The frame of a scope around the running one, or else the nearest one outside that."""
    while frame and not (frame.scope.start <= scope.start and scope.end <= frame.scope.end and scope.kind != "module"):
        frame = frame.closure
    return frame


def is_mapping(value: Value) -> bool:
    if isinstance(value, Container):
        return value.display.is_mapping
    return isinstance(value, Rest) and value.parameter.takes == "keywords"
