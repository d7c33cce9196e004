"""The shape of a template language's data. docs/names.md describes each key."""

from msgspec import Struct

from bridge.syntax.templates.rendering import TypedRendering


class TemplateLibrary(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    tags: frozenset[str] = frozenset()
    filters: frozenset[str] = frozenset()


class TemplateDialect(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, eq=False):
    language: str
    signs: tuple[str, ...]
    reader: str
    folders: tuple[str, ...]
    suffixes: tuple[str, ...] = ()
    marks: str = ""
    folder_settings: tuple[str, ...] = ()
    loader_bases: tuple[str, ...] = ()
    loaders: tuple[str, ...] = ()
    app_settings: tuple[str, ...] = ()
    foreign_folders: frozenset[str] = frozenset()
    implied: str = "^$"
    context_files: tuple[str, ...] = ()
    library_folder: str = ""
    library_settings: tuple[str, ...] = ()
    is_jinja: bool = False
    blocks: dict[str, tuple[str, ...]] = {}
    unread_blocks: frozenset[str] = frozenset()
    keywords: frozenset[str] = frozenset()
    keeping_filters: frozenset[str] = frozenset()
    indexing: frozenset[str] = frozenset()
    keying: frozenset[str] = frozenset()
    typed: TypedRendering | None = None
    builtins: TemplateLibrary = TemplateLibrary()
    libraries: dict[str, TemplateLibrary] = {}
