"""Finds each language's module by the language's name in `servers.toml`."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from msgspec.structs import asdict

from bridge.base.config import LanguageTable
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.languages.language import Language


class Languages(dict[str, Language]):
    """By name. A module is imported when its language is first asked about."""

    def __init__(self, tables: dict[str, LanguageTable]) -> None:
        self._tables = tables

    def __missing__(self, name: str) -> Language:
        language = self[name] = _class_of(name)()
        settings = asdict(self._tables[name]) if name in self._tables else {}
        vars(language).update({k: value for k, value in settings.items() if value is not None and hasattr(language, k)})
        return language


@once_per_snapshot
def languages_of(snapshot: Snapshot) -> Languages:
    return Languages(snapshot.config.languages)


def language_at(snapshot: Snapshot, path: str) -> Language:
    return languages_of(snapshot)[snapshot.language_of(path) or ""]


@cache
def _class_of(name: str) -> type[Language]:
    module = f"{__package__}.{name}"
    return getattr(import_module(module), "LANGUAGE", Language) if name.isalnum() and find_spec(module) else Language
