"""Which file an import means, from the tree alone. Every part of the engine asks here."""

import posixpath
from collections.abc import Sequence

from bridge.base.facts import Alias, Import
from bridge.index.document import Document, Entity
from bridge.index.modules import PACKAGE_FILES, components, module_files
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.language import ImportedName
from bridge.languages.registry import language_at, languages_of

DEFAULT = "default"


@per_snapshot
def files_of_module(snapshot: Snapshot, importer: str, module: str) -> Sequence[str]:
    """The likeliest first: the nearest, and a module before its stub. Empty for a dependency."""
    language = language_at(snapshot, importer)
    found = language.module_files(module_files(snapshot, snapshot.family_of(importer)), importer, module)

    def rank(path: str) -> tuple[int, bool, int, str]:
        return -len(posixpath.commonpath([importer, path])), path.endswith(language.stub_suffixes), len(path), path

    return sorted(set(found), key=rank) if len(found) > 1 else found


def submodule_of(snapshot: Snapshot, importer: str, one: Import) -> Sequence[str]:
    """The files that the imported name itself may be, as in `from package import module`."""
    is_named = one.name not in ("", "*", DEFAULT)
    module = language_at(snapshot, importer).submodule(one.module, one.name) if is_named else ""
    return files_of_module(snapshot, importer, module) if module else ()


@per_snapshot
def is_outside(snapshot: Snapshot, importer: str, module: str) -> bool:
    """Whether a module surely is none of the tree's."""
    files = module_files(snapshot, snapshot.family_of(importer))
    return not files_of_module(snapshot, importer, module) and language_at(snapshot, importer).is_outside(files, module)


def is_from_outside(snapshot: Snapshot, document: Document, name: str) -> bool:
    """Whether the file imports it from a dependency, which need not be installed."""
    names = imported_names(snapshot, document).get(name, ())
    return bool(names) and all(is_outside(snapshot, document.path, one.module) for one in names)


def imported_names(snapshot: Snapshot, document: Document) -> dict[str, list[ImportedName]]:
    """By the name that the file's code uses."""

    def read() -> dict[str, list[ImportedName]]:
        found: dict[str, list[ImportedName]] = {}
        for one in languages_of(snapshot)[document.language].imported_names(document):
            found.setdefault(one.name, []).append(one)
        return found

    return document.derived(imported_names, read)


def import_names(snapshot: Snapshot, path: str) -> set[str]:
    """The last names that an import of a file may have: its own, and that of the package that it stands for."""
    folder, name = posixpath.split(path)
    package = posixpath.basename(folder or snapshot.roots.folders[0])
    return {name.partition(".")[0], *([package] if _is_package(snapshot, path) else [])}


def may_mean(snapshot: Snapshot, importer: str, module: str, path: str) -> bool:
    """Errs towards yes, since a server has the last word. The file need not exist any more."""
    found = files_of_module(snapshot, importer, module)
    if path in found or not import_names(snapshot, path).isdisjoint(components(module)[-2:]):
        return True
    if found:
        return False
    if not components(module):
        return _is_package(snapshot, path)
    return language_at(snapshot, importer).may_be_any_file(module_files(snapshot, snapshot.family_of(path)), module)


@per_snapshot
def imports_of(snapshot: Snapshot, path: str) -> dict[str, list[Import]]:
    """By file, the imports that may mean a file, by their module or by the name that they take from it."""
    names, family = import_names(snapshot, path), snapshot.family_of(path)
    # `from . import x` and `import x from ".."` name no folder.
    inside = snapshot.under(posixpath.dirname(path)) if _is_package(snapshot, path) else ()
    importers = {*(other for name in names for other in snapshot.holding(name)), *inside} & snapshot.entries.keys()
    found = {
        importer: [
            one
            for one in snapshot.document(importer).facts.imports
            if (one.name in names and one.offset >= 0) or may_mean(snapshot, importer, one.module, path)
        ]
        for importer in sorted(importers - {path})
        if snapshot.family_of(importer) == family
    }
    return {importer: imports for importer, imports in found.items() if imports}


def import_of_default(document: Document, alias: Alias) -> Import | None:
    """The import whose default an alias names: the next one, or else the last."""
    imports = document.facts.imports
    return min(
        imports, key=lambda one: (one.module_offset < alias.offset, abs(one.module_offset - alias.offset)), default=None
    )


def export_names(snapshot: Snapshot, entity: Entity) -> list[str]:
    """The names under which its file hands it on without any use."""
    if entity.qualifier or not language_at(snapshot, entity.path).default_exports:
        return []
    aliases = [one.name for one in entity.document.facts.aliases if one.target == entity.name]
    return aliases + [DEFAULT] * (entity.name == DEFAULT)


def is_default_export(entity: Entity) -> bool:
    aliases = entity.document.facts.aliases
    return entity.name == DEFAULT or any(each.name == DEFAULT and each.target == entity.name for each in aliases)


def _is_package(snapshot: Snapshot, path: str) -> bool:
    stem = posixpath.basename(path).partition(".")[0]
    return stem in (*PACKAGE_FILES, "lib") or language_at(snapshot, path).imports_folders


def common_exports(document: Document) -> list[tuple[int, int]]:
    """Where CommonJS exports a variable under its own name. Other files are not parsed for this."""
    return document.spans_of("exported") if document.has(b"module.exports") else []
