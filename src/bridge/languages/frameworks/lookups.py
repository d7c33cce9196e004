"""The shapes of `lookups.toml` and `templates.toml`. docs/names.md describes each key."""

from functools import cache
from typing import Literal

from msgspec import Struct

from bridge.base.spans import in_spans
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import framework_table
from bridge.languages.frameworks.events import EventRules
from bridge.languages.frameworks.typed import DerivedRules
from bridge.syntax.templates.dialect import TemplateDialect

NameKind = Literal[
    "template", "library", "macro", "member", "tag", "filter", "function", "context",
    "route", "field", "class", "column", "setting", "variable", "translation", "query", "syntax",
]  # fmt: skip


class NameRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    """Where code uses a name of some kind, or declares one."""

    kind: NameKind
    declares: bool = False
    calls: frozenset[str] = frozenset()
    on: frozenset[str] = frozenset()
    first: str = ""
    at: tuple[str, ...] = ()
    keywords: bool = False
    not_keywords: frozenset[str] = frozenset()
    attributes: frozenset[str] = frozenset()
    under: str = ""
    inside: str = ""
    bases: str = ""
    items: frozenset[str] = frozenset()
    members: frozenset[str] = frozenset()
    module: str = ""
    methods: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    owner: Literal["", "receiver", "query", "callee", "argument", "class"] = ""
    looks_in: frozenset[Literal["own", "fields", "members"]] = frozenset({"fields"})
    marks: str = ""
    takes_lookups: bool = False
    checks_arguments: bool = False
    is_lenient: bool = False


class Schema(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    """How an ORM declares its records."""

    bases: str = ""
    columns: str
    managers: frozenset[str]
    manager_bases: str = ""
    starting: frozenset[str] = frozenset()
    keeping: frozenset[str]
    relations: frozenset[str]
    separator: str = ""
    key_suffix: str = ""
    lookups: frozenset[str] = frozenset()
    giving: str
    annotating: frozenset[str] = frozenset()
    aggregates: frozenset[str] = frozenset()
    generated: str
    table: str = ""
    opening: frozenset[str] = frozenset()
    user: tuple[str, str, str] | None = None
    known: dict[str, frozenset[str]] = {}
    migrations: str


class NameFramework(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    family: str
    signs: tuple[str, ...]
    rules: tuple[NameRule, ...] = ()
    declaring_words: tuple[str, ...] = ()
    plain_bases: frozenset[str] = frozenset()
    builtins: dict[NameKind, frozenset[str]] = {}
    settings_files: str = ""
    views: dict[str, tuple[str, str]] = {}
    model_attributes: tuple[str, ...] = ()
    """Those by which a view, a form or an admin names its model."""
    view_templates: dict[str, str] = {}
    schema: Schema | None = None
    derived: DerivedRules | None = None
    events: EventRules | None = None


@cache
def name_frameworks() -> dict[str, NameFramework]:
    return framework_table("lookups", dict[str, NameFramework])


@cache
def template_dialects() -> dict[str, TemplateDialect]:
    return framework_table("templates", dict[str, TemplateDialect])


def frameworks_in(snapshot: Snapshot, family: str) -> list[NameFramework]:
    return [name_frameworks()[name] for name in _in_use(snapshot) if name_frameworks()[name].family == family]


@per_snapshot
def _in_use(snapshot: Snapshot) -> list[str]:
    return [name for name, one in name_frameworks().items() if shows_sign(snapshot, one.family, one.signs)]


def shows_sign(snapshot: Snapshot, family: str, signs: tuple[str, ...]) -> bool:
    """A comment that speaks of a framework is no sign of it."""
    holders = ((snapshot.document(path), sign.split()[0]) for sign in signs for path in snapshot.holding(sign, family))
    places = ((document, at) for document, word in holders for at in document.offsets_of(word))
    return any(not one.is_prose(at) or in_spans(one.facts.import_spans, at) for one, at in places)
