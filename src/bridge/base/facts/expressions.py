"""Code as value flow reads it: what is assigned, passed and returned, in no order. The index does not hold it.

These records are compared by identity, and point both down to their parts and up to what uses them.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

EXPORTED = "export "
"""Before a name that a module exports, where that is not simply its variable of that name."""


class Code(Struct, eq=False):
    def __repr__(self) -> str:
        return f"{type(self).__name__}@{getattr(self, 'offset', '')}"


class Parameter(Code):
    name: str
    offset: int
    position: int | None
    """None if it is passed by keyword only."""
    takes: Literal["one", "rest", "keywords"] = "one"
    default: "Expression | None" = None
    annotation: "Expression | None" = None


class Reach(NamedTuple):
    """An assignment replaces the earlier ones from `start`, where it is done, to `end`, where its block ends."""

    start: int
    end: int


ANYWHERE = Reach(-1, -1)
"""Of a value that a variable may have at any point, as one that another function gives it."""


class CodeScope(Code):
    path: str
    kind: Literal["module", "class", "function"]
    parent: "CodeScope | None"
    start: int
    end: int
    body: int
    offset: int
    """Of its name, or else its start."""
    has_own_receiver: bool = True
    """False for an arrow function, whose `this` is that of the code around it."""
    parameters: dict[str, Parameter] = {}
    assigned: dict[str, list["Expression"]] = {}
    reach: dict[str, list[Reach]] = {}
    """For each value in `assigned`."""
    loops: list[tuple[int, int]] = []
    returns: list["Expression"] = []
    yields: list["Expression"] = []
    returns_annotation: "Expression | None" = None
    decorators: list["Expression"] = []
    definition: "Expression | None" = None


class Held(Code):
    """Where a value ends up."""

    how: Literal["variable", "attribute", "returned", "inserted"]
    scope: CodeScope
    name: str = ""


class Expression(Code):
    """One of no known form, whose value is unknown."""

    scope: CodeScope
    offset: int
    """Of its name, if it has one, or else its start."""
    users: list["Expression | Held"]

    def parts(self) -> "list[Expression]":
        return []

    @property
    def call(self) -> "Applied | None":
        """The one of which it is the callee."""
        return next((one for one in self.users if isinstance(one, Applied) and one.callee is self), None)


class Variable(Expression):
    name: str


class Constant(Expression):
    value: str | int | bool | None
    """A text, a whole number, None for nothing, or True for any other literal."""


class Imported(Expression):
    module: str
    name: str
    """Empty for the module itself."""


class Defined(Expression):
    """A function or a class."""

    inner: CodeScope


class Member(Expression):
    of: Expression
    name: str

    def parts(self) -> list[Expression]:
        return [self.of]


class Item(Expression):
    of: Expression
    key: Expression | None
    """None for a slice, which is the container again."""

    def parts(self) -> list[Expression]:
        return [self.of, *([self.key] if self.key else [])]


class Derived(Expression):
    how: Literal["element", "entered", "declared"]
    """What a loop takes from it, what `with` gives, or an object of the type that it names."""
    of: Expression

    def parts(self) -> list[Expression]:
        return [self.of]


class Combined(Expression):
    how: str
    """`either` of them, the `text` that they make, or an operator."""
    operands: list[Expression]

    def parts(self) -> list[Expression]:
        return self.operands


class Slot(Code):
    """An argument, or an entry of a container."""

    value: Expression
    key: str | Expression | None = None
    spread: Literal["", "items", "keys"] = ""
    key_offset: int = -1


class Display(Expression):
    """A container or an object that is written out."""

    slots: list[Slot]
    is_mapping: bool
    is_ordered: bool
    """Each slot is one element, at its own position."""

    def parts(self) -> list[Expression]:
        return [slot.value for slot in self.slots]


class Applied(Expression):
    callee: Expression
    arguments: list[Slot]

    def parts(self) -> list[Expression]:
        return [self.callee, *(slot.value for slot in self.arguments)]


class Insertion(Code):
    container: Expression
    slot: Slot


class CodeUnit(Code):
    """A file, or one function of it. Each table goes by the offset of a name."""

    top: CodeScope
    scopes: dict[int, CodeScope] = {}
    """By where the body starts."""
    named: dict[int, Expression] = {}
    stores: dict[int, tuple[Member, Expression]] = {}
    insertions: dict[int, list[Insertion]] = {}
    """Under the name of the variable or attribute that leads to the container."""
    expressions: list[Expression] = []
    """The names, and all that have parts."""

    def take_apart(self) -> None:
        """The scopes lose their attributes, so that a later use is an error and not a wrong answer."""
        for expression in self.expressions:
            for part in expression.parts():
                part.users.clear()
        for one in (self.top, *self.scopes.values()):
            del one.parameters, one.assigned, one.returns, one.yields
            del one.returns_annotation, one.decorators, one.definition
