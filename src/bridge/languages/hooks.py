"""The names by which a language calls an object's own code, for value flow. An empty one means that it has none."""

from collections.abc import Mapping
from typing import NamedTuple


class Hooks(NamedTuple):
    receiver: str = ""
    """The keyword for a method's receiver. Without one, that is the first parameter."""
    constructor: str = ""
    class_of: str = ""
    prototype: str = ""
    item: str = ""
    """Without one, `a["b"]` is `a.b`, and a mapping's keys are its members."""
    iterate: str = ""
    describe: str = ""
    enter: tuple[str, ...] = ()
    operators: Mapping[str, str] = {}
    calls_with_receiver: tuple[str, ...] = ()
    """Members of a function that call it, with the first argument as its receiver."""
    property_marks: tuple[str, ...] = ()
    """The ends of the names of decorators that make a property."""
    plain_marks: frozenset[str] = frozenset()
    """Decorators that hand a function to no other caller."""
    only_looks: frozenset[str] = frozenset()
    """Functions that neither call nor keep their arguments."""
