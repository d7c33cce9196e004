"""Code in a typed language, as far as it tells the type of an expression. The index does not hold it."""

from dataclasses import dataclass, field
from typing import Literal

from bridge.base.facts.expressions import Code

PhraseForm = Literal[
    "other", "text", "name", "call", "made", "pair", "either", "joined", "item", "list", "map", "record"
]


class Phrase(Code):
    """An expression or a written type.

    | Form | `of` | `parts` |
    | `name`, `call` | its receiver | its type arguments; its arguments |
    | `made` | the type of what is made or cast | its arguments or entries |
    | `item` | the container | the key |
    | `list`, `map` | | the types of its keys and elements |
    | `record` | a type that it embeds | the names of its fields |
    """

    path: str
    form: PhraseForm
    offset: int
    """Of its name or its text, or else its start."""
    text: str = ""
    of: "Phrase | None" = None
    parts: "tuple[Phrase, ...]" = ()


class Typing(Code):
    """What the declaration of a name says. A function's type is that of its first result."""

    name: Phrase
    type: Phrase | None = None
    value: Phrase | None = None
    each: Phrase | None = None
    """It is given each element of this."""
    marks: tuple[Phrase, ...] = ()
    parameters: tuple[Phrase, ...] = ()
    bases: tuple[Phrase, ...] = ()


@dataclass
class TypedFacts:
    declared: dict[int, Typing] = field(default_factory=dict[int, Typing])
    """By the offset of the name."""
    calls: list[Phrase] = field(default_factory=list[Phrase])
    """With all that is made."""
    returned: list[Phrase] = field(default_factory=list[Phrase])
    """By functions that have a name."""
    stores: list[tuple[Phrase, Phrase]] = field(default_factory=list[tuple[Phrase, Phrase]])
    """What is assigned to, and the value."""
