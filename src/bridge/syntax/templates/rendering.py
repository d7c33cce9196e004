"""How code in a typed language renders the templates of a dialect. docs/names.md describes each key."""

from typing import Literal

from msgspec import Struct


class TypedRendering(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    style: Literal["executions", "controllers", "mappers"]
    members: str
    implicit: frozenset[str] = frozenset()

    loading: frozenset[str] = frozenset()
    loading_from: frozenset[str] = frozenset()
    passing: frozenset[str] = frozenset()
    wrapping: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()
    joining: frozenset[str] = frozenset()
    executing: dict[str, int] = {}
    executing_first: frozenset[str] = frozenset()
    wrappers: str = "^$"
    storing: frozenset[str] = frozenset()
    function_maps: frozenset[str] = frozenset()
    function_libraries: tuple[str, ...] = ()

    controllers: frozenset[str] = frozenset()
    handlers: str = "^$"
    not_views: frozenset[str] = frozenset()
    attribute_mark: str = ""
    exposing: frozenset[str] = frozenset()
    catalogues: str = "^$"

    parameter_mark: str = ""
    statement_marks: str = "^$"
    list_names: frozenset[str] = frozenset()
    aliases: frozenset[str] = frozenset()
