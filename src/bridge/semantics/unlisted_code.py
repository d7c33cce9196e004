"""Files that the tree's code uses and the index does not follow: ignored code, code behind a link, and imported JSON.

Servers read them, so one is started anew when they change. That is why a build's output must not count.
"""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress

from bridge.base.facts import Import
from bridge.index.files.access import Signature, signatures
from bridge.index.listing import files_in_unlisted
from bridge.index.modules import components, module_path, module_stem
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.languages.registry import language_at

_ITSELF = ""


def unlisted_code(snapshot: Snapshot, family: str) -> dict[str, Signature | None]:
    """As it is on the disk now."""
    found = [*_used_files(snapshot, family), *_imported_data(snapshot, family)]
    for folder, names in _imported_folders(snapshot, family).items():
        if _has_any(snapshot, family, folder, names):
            found += (path for path in files_in_unlisted(snapshot.roots, folder) if snapshot.family_of(path) == family)
    found = [path for path in found if path not in snapshot.stamps]
    return dict(zip(found, signatures(map(snapshot.roots.absolute, found), follow_links=True), strict=True))


@once_per_snapshot
def _used_files(snapshot: Snapshot, family: str) -> list[str]:
    """With the others in their folders, since generated files import each other."""
    own = [
        path for path in snapshot.unlisted if snapshot.family_of(path) == family and not _is_compiled(snapshot, path)
    ]
    folders = {posixpath.dirname(path) for path in own if _is_used(snapshot, family, path)}
    return [path for path in own if posixpath.dirname(path) in folders]


def _is_compiled(snapshot: Snapshot, path: str) -> bool:
    """A script or its declarations, beside the source that a server reads instead."""
    stem = posixpath.splitext(path)[0].removesuffix(".d")
    endings = (ending for table in snapshot.config.languages.values() for ending in table.extensions)
    return language_at(snapshot, path).default_exports and any(stem + one in snapshot.entries for one in endings)


def _is_used(snapshot: Snapshot, family: str, path: str) -> bool:
    language = language_at(snapshot, path)
    needs_import = (language.sealed_builtins or language.default_exports) and not path.endswith(language.stub_suffixes)
    return not needs_import or bool([*_imported_from(snapshot, family, module_path(path), module_stem(path))])


@once_per_snapshot
def _imported_data(snapshot: Snapshot, family: str) -> list[str]:
    """By the last name alone, which needs no alias resolved."""
    paths = (path for path in snapshot.holding("json", family) if language_at(snapshot, path).default_exports)
    modules = (one.module for path in paths for one in snapshot.document(path).facts.imports)
    names = {posixpath.basename(module) for module in modules if module.endswith(".json")}
    return [path for path in snapshot.paths if posixpath.basename(path) in names] if names else []


@once_per_snapshot
def _imported_folders(snapshot: Snapshot, family: str) -> dict[str, frozenset[str]]:
    """Each with the names in it that are imported."""
    folders = (entry[:-1] for entry in snapshot.unlisted if entry.endswith("/"))
    found = {f"{one}/": frozenset(_imported_from(snapshot, family, one, posixpath.basename(one))) for one in folders}
    return {folder: names for folder, names in found.items() if names}


def _imported_from(snapshot: Snapshot, family: str, place: str, name: str) -> Iterator[str]:
    """For each import that may lead to a folder or a module, the next name, and `_ITSELF` if its module ends there."""
    for path in snapshot.holding(name, family):
        imports_modules_by_name = not language_at(snapshot, path).default_exports
        for one in snapshot.document(path).facts.imports:
            member = [one.name] if imports_modules_by_name and one.name else []
            if (after := _beyond(place, path, one, member)) is not None:
                yield from after[:1]
                yield from [_ITSELF] if after in ([], member) else []


def _beyond(place: str, importer: str, one: Import, member: list[str]) -> list[str] | None:
    """The names that follow a place in an import, if it may lead there."""
    if one.module.startswith(("./", "../")):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(importer), one.module))
        is_inside = f"{target}/".startswith(f"{place}/") or module_path(target) == place
        return components(target.removeprefix(place)) if is_inside else None
    (parent, name), parts = posixpath.split(place), [*components(one.module), *member]
    if name not in parts:
        return None
    at = parts.index(name)
    # An alias such as `@app` or `~`, or a module's URL, may stand for any folder.
    is_anywhere = not at or not parts[at - 1][0].isalnum() or ("/" in one.module and "." in one.module.split("/")[0])
    return parts[at + 1 :] if is_anywhere or parts[at - 1] == posixpath.basename(parent) else None


def _has_any(snapshot: Snapshot, family: str, folder: str, names: frozenset[str]) -> bool:
    with suppress(OSError):
        return any(
            name.partition(".")[0] in names - {_ITSELF} or (_ITSELF in names and snapshot.family_of(name) == family)
            for name in os.listdir(snapshot.roots.absolute(folder))
        )
    return False
