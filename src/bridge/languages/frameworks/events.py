"""The shape of a framework's `events` in `lookups.toml`. docs/names.md describes each key."""

from msgspec import Struct


class EventRules(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    sending: frozenset[str]
    listening: frozenset[str]
    decorators: frozenset[str] = frozenset()
    filtering: frozenset[str] = frozenset()
    naming: frozenset[str] = frozenset()
    has_names: bool = False
    emitters: str = "^$"
    common: frozenset[str] = frozenset()
    sent_by_methods: dict[str, frozenset[str]] = {}
    sent_by_functions: dict[str, frozenset[str]] = {}
    record_attribute: str = ""
