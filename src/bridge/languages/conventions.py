"""What frameworks and tools find by its name or its place alone: the table in conventions.toml."""

import re
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.imports import DEFAULT, is_default_export


class NamingRule(Struct, frozen=True, forbid_unknown_fields=True):
    paths: str = ""
    names: str = ""
    """Empty for every name in such a file."""
    members: bool | None = None
    """Whether it is only for members, or only for other symbols."""


def is_found_by_convention(snapshot: Snapshot, symbol: Entity) -> bool:
    names = [symbol.name, DEFAULT] if not symbol.qualifier and is_default_export(symbol) else [symbol.name]
    return any(re.fullmatch(one.names or ".*", name) for one in _fitting(snapshot, symbol) for name in names)


class PlaceRule(Struct, frozen=True, forbid_unknown_fields=True):
    paths: str
    """Searched for in the path. What its first group matches must stay the same."""
    why: str
    signs: tuple[str, ...] = ()
    """It holds only in a tree that has one of these words."""
    binds_classes: bool = False
    """Its classes are found by being there."""

    def key(self, path: str) -> tuple[str, ...]:
        return found.groups() if (found := re.search(self.paths, path)) else ()


def is_found_by_place(snapshot: Snapshot, path: str) -> PlaceRule | None:
    """The rule by which a tool finds a file, if one does."""
    rules = (one for one in _places().get(snapshot.family_of(path), ()) if re.search(one.paths, path))
    return next((one for one in rules if not one.signs or any(map(snapshot.holding, one.signs))), None)


@cache
def _places() -> dict[str, list[PlaceRule]]:
    return msgspec.toml.decode(Path(__file__).with_name("places.toml").read_bytes(), type=dict[str, list[PlaceRule]])


def is_named_by_convention(snapshot: Snapshot, symbol: Entity) -> bool:
    """Whether a tool looks for this very name."""
    return any(re.fullmatch(one.names, symbol.name) for one in _fitting(snapshot, symbol))


def _fitting(snapshot: Snapshot, symbol: Entity) -> list[NamingRule]:
    own = _conventions().get(snapshot.family_of(symbol.path), ())
    return [one for one in own if re.search(one.paths, symbol.path) and one.members in (None, symbol.is_member)]


@cache
def _conventions() -> dict[str, list[NamingRule]]:
    return msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, list[NamingRule]])
