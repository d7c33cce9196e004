"""The shapes of `members.toml`, and of a framework's `derived` in `lookups.toml`. docs/names.md describes each key."""

from functools import cache

from msgspec import Struct, convert

from bridge.languages.frameworks import framework_table


class MemberRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    """How a framework finds a member of a typed language's value."""

    getters: tuple[str, ...] = ()
    setters: tuple[str, ...] = ()
    reads_private_fields: bool = False
    embeds: bool = False
    builtin_members: frozenset[str] = frozenset()
    plain_bases: frozenset[str] = frozenset()
    plain_types: frozenset[str] = frozenset()
    lists: frozenset[str] = frozenset()
    maps: frozenset[str] = frozenset()
    maps_give_values: bool = False
    unwrapping: frozenset[str] = frozenset()
    keeping: frozenset[str] = frozenset()
    like: str = ""


class DerivedRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    """How a framework reads a query from the name of a method."""

    members: str
    bases: frozenset[str]
    reserved: frozenset[str]
    query_marks: frozenset[str]
    subject: str
    meaningful: str
    joining: str
    ending: str
    ordering: str
    between_orders: str
    direction: str


@cache
def member_rules() -> dict[str, MemberRules]:
    tables = framework_table("members", dict[str, dict[str, object]])
    whole = {name: tables.get(str(own.get("like")), {}) | own for name, own in tables.items()}
    return convert(whole, dict[str, MemberRules])
