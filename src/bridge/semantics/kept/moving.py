"""Carries a kept result over an edit that it did not read: all that it says of the edited file moves with the text."""

import posixpath
from dataclasses import fields, is_dataclass, replace
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import astuple

from bridge.base.source import Place
from bridge.index.bodies import BodyEdit
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence


class UnmovableError(Exception):
    """It lies in what changed, or it names the file in a form that is not known here."""


def moved(value: Any, edit: BodyEdit) -> Any:
    path, name = edit.old.path, posixpath.basename(edit.old.path)

    def move(one: Any) -> Any:
        match one:
            case str():
                # It may go on with a line.
                return _known(None) if name in one else one
            case None | int() | float() | bytes():
                return one
            case Entity():
                return one if one.path != path else _entity(one, edit)
            case Occurrence():
                is_here = one.document.path == path
                return Occurrence(edit.new, _known(edit.offset(one.offset)), one.name, one.role) if is_here else one
            case Place():
                return one._replace(line=_known(edit.line(one.line))) if one.path == path else one
            case _:
                return inside(one)

    def inside(one: Any) -> Any:
        kind = cast("Any", type(one))
        if getattr(kind, "_fields", ())[:2] == ("path", "offset"):
            return kind(one.path, _known(edit.offset(one.offset)) if one.path == path else one.offset, *one[2:])
        if kind in (tuple, list, frozenset) or hasattr(kind, "_fields"):
            return cast("Any", kind(*map(move, one)) if hasattr(kind, "_fields") else kind(map(move, one)))
        if kind is dict:
            return {move(key): move(each) for key, each in one.items()}
        if isinstance(one, Struct):
            return _known(one if move(astuple(one)) == astuple(one) else None)
        if is_dataclass(kind):
            return replace(one, **{field.name: move(getattr(one, field.name)) for field in fields(kind)})
        raise UnmovableError

    return move(value)


def _entity(old: Entity, edit: BodyEdit) -> Entity:
    if old.is_file:
        return edit.new.module
    is_declared = (declared := edit.old.entity(old.declaration.qualified)) and declared.declaration == old.declaration
    return _known(edit.new.entity(old.declaration.qualified) if is_declared else None)


def _known(value: Any) -> Any:
    if value is None:
        raise UnmovableError
    return value
