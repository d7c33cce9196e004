"""A verb's fields, as the command line and MCP need to see them, and the one place where their values are checked."""

import os
import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import asdict

from bridge.base.errors import UsageError
from bridge.base.verbs import Verb

VerbT = TypeVar("VerbT", bound=Verb[Any])
Shape = Literal["text", "texts", "integer", "number", "flag", "flag_or_text"]
_SHAPES: dict[type[inspect.Type], Shape] = {
    inspect.StrType: "text",
    inspect.LiteralType: "text",
    inspect.IntType: "integer",
    inspect.FloatType: "number",
    inspect.BoolType: "flag",
}


class Option(NamedTuple):
    name: str
    shape: Shape
    description: str
    choices: tuple[str, ...]
    default: Any
    required: bool
    positional: bool
    """What the question is about, rather than how it is answered."""


@cache
def options_of(verb: type[Verb[Any]]) -> tuple[Option, ...]:
    struct = inspect.type_info(verb)
    assert isinstance(struct, inspect.StructType)
    positional = getattr(verb, "__match_args__", ())[:1]
    return tuple(_option(field, field.required or field.name in positional) for field in struct.fields)


def _option(field: inspect.Field, positional: bool) -> Option:
    kind, description = field.type, ""
    if isinstance(kind, inspect.Metadata):
        kind, description = kind.type, str(asdict(kind)["extra_json_schema"].get("description", ""))
    if isinstance(kind, inspect.UnionType):
        shape = "flag_or_text" if inspect.BoolType() in kind.types else "texts"
    else:
        shape = _SHAPES.get(type(kind), "texts")
    choices = tuple(map(str, kind.values)) if isinstance(kind, inspect.LiteralType) else ()
    return Option(field.encode_name, shape, description, choices, field.default, field.required, positional)


def summary_of(verb: type[Verb[Any]]) -> str:
    return (verb.__doc__ or "").partition("\n")[0]


def build(verb: type[VerbT], values: Mapping[str, Any]) -> VerbT:
    """The verb with these values. Raises UsageError, naming the option, if one does not fit."""
    known = {option.name: option for option in options_of(verb)}
    if unknown := [name for name in values if name not in known]:
        raise UsageError(f"{verb.verb_name()} has no option {unknown[0]!r}; it takes {', '.join(known)}")
    for option in known.values():
        if option.required and values.get(option.name) in (None, "", [], ()):
            lists = [name for name, value in values.items() if isinstance(value, list) and value[1:]]
            hint = f", before {lists[0]}, which takes every word after it" if lists else ""
            raise UsageError(f"{verb.verb_name()} needs {option.name} ({option.description}){hint}")
    try:
        built = msgspec.convert({name: _plain(value) for name, value in values.items()}, verb)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at `$.")
        name = re.split(r"\W", where)[0]
        if name in known and known[name].choices:
            problem = f"expected one of {', '.join(known[name].choices)}"
        problem = problem[0].lower() + problem[1:].replace("`", "")
        raise UsageError(f"bad {name} {values.get(name)!r:.80}: {problem}") from None
    if 0 < built.budget < (least := verb.least_budget):
        raise UsageError(
            f"a budget of {built.budget} tokens is too small for {verb.verb_name()}; give at least {least}"
        )
    return built


def _plain(value: Any) -> Any:
    match value:
        case os.PathLike():
            return value.__fspath__()  # pyright: ignore[reportUnknownVariableType]
        case list() | tuple():
            return tuple(map(_plain, value))  # pyright: ignore[reportUnknownArgumentType]
        case _:
            return value
