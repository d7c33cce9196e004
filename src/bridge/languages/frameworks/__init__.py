"""Frameworks, as data: tables in TOML, and a query file for each that declares routes or exports."""

from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from bridge.index.document import Document

T = TypeVar("T")


class ClassFamily(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    classes: tuple[str, ...]
    """Dotted paths of the framework's own, which count where it is in the tree."""
    bases: str
    """A pattern for the name of a base that is outside the tree."""


class Orm(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An ORM in which a record's class has managers, and these hand their calls to sets of rows."""

    package: str
    record: ClassFamily
    manager: ClassFamily
    rows: ClassFamily
    methods: str
    managers: tuple[str, ...]
    rows_method: str = ""
    rows_attribute: str = ""
    """By this a record's class names the class of its manager and its rows."""
    rows_to_manager: str = ""
    manager_with_rows: str = ""
    to_one: tuple[str, ...] = ()
    to_many: tuple[str, ...] = ()
    one_to_one: tuple[str, ...] = ()
    reverse_keyword: str = ""
    """Without one, no relation is followed backwards."""
    reverse_suffix: str = ""
    own_record: str = ""


class MarkupShorthand(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One word in a component's markup that is both a key and the variable that gives its value."""

    before: str
    after: str
    """Patterns for the text on either side. A group in one is replaced with the word."""
    long: str
    """The long form, with KEY and VALUE in it."""


class Habits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Of the frameworks of one language."""

    injection_words: tuple[str, ...] = ()
    provider_marks: frozenset[str] = frozenset()
    preferring_marks: frozenset[str] = frozenset()
    offering_words: tuple[str, ...] = ()
    dotted_paths: bool = False
    lookups: frozenset[str] = frozenset()
    stand_ins: frozenset[str] = frozenset()
    gives_stand_in: str = "(?!)"
    """A pattern for the rest of the arguments of one of those, where the test brings a function of its own."""
    compares_calls: str = "(?!)"
    """One for code that checks the arguments of a call."""
    loads_modules: frozenset[str] = frozenset()
    function_keepers: frozenset[str] = frozenset()
    looping_methods: frozenset[str] = frozenset()
    entry_methods: frozenset[str] = frozenset()
    setting_holders: str = ""
    environments: str = ""
    text_keepers: frozenset[str] = frozenset()
    copies: frozenset[str] = frozenset()
    copying_methods: frozenset[str] = frozenset()
    string_words: tuple[str, ...] = ()
    relative_modules: tuple[str, ...] = ()
    function_pointers: bool = False
    building_words: tuple[str, ...] = ()
    emplacing: tuple[str, ...] = ()
    other_names: frozenset[str] = frozenset()
    members_need_receivers: bool = False
    runs_in_pages: bool = False
    test_settings: tuple[str, ...] = ()
    shared_settings: tuple[str, ...] = ()
    setup_keys: tuple[str, ...] = ()
    setup_files: tuple[str, ...] = ()
    shorthands: tuple[MarkupShorthand, ...] = ()
    wrapped_in: dict[str, str] = {}
    mappers: tuple[Orm, ...] = ()


_NONE = Habits()


def habits_of(language: str) -> Habits:
    return _tables().get(language, _NONE)


def every_habit() -> list[Habits]:
    return list(_tables().values())


def may_inject(document: Document) -> bool:
    """No other file is parsed for injection."""
    return any(document.has(word.encode()) for word in habits_of(document.language).injection_words)


@cache
def _tables() -> dict[str, Habits]:
    return framework_table("habits", dict[str, Habits])


def framework_table(name: str, shape: type[T]) -> T:
    return msgspec.toml.decode(Path(__file__).with_name(f"{name}.toml").read_bytes(), type=shape)
