"""Ignored files that the tree's code uses, such as a generated client. Servers read them, and no tree tells of them."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress

from bridge.index.files.access import Signature, signatures
from bridge.index.listing import files_in_ignored
from bridge.index.modules import components, module_stem
from bridge.index.snapshot import Snapshot, once_per_snapshot
from bridge.languages.registry import language_at

_ITSELF = ""


def ignored_code(snapshot: Snapshot, family: str) -> dict[str, Signature | None]:
    """As it is on the disk now. A build's output is left out, since a server is restarted when any of this changes."""
    found: list[str] = []
    for entry, inside in _wanted(snapshot, family).items():
        if not entry.endswith("/"):
            found.append(entry)
        elif _has_any(snapshot, family, entry, inside):
            found += (path for path in files_in_ignored(snapshot.roots, entry) if snapshot.family_of(path) == family)
    found = [path for path in found if path not in snapshot.entries]
    return dict(zip(found, signatures(map(snapshot.roots.absolute, found)), strict=True))


@once_per_snapshot
def _wanted(snapshot: Snapshot, family: str) -> dict[str, frozenset[str]]:
    """The ignored files and folders that may be used, each with the names in it that are imported."""
    wanted: dict[str, frozenset[str]] = {}
    for entry in snapshot.ignored:
        if entry.endswith("/"):
            wanted[entry] = frozenset(_imported_from(snapshot, family, posixpath.basename(entry[:-1])))
        elif snapshot.family_of(entry) == family and _is_used(snapshot, family, entry):
            wanted[entry] = frozenset({_ITSELF})
    return {entry: inside for entry, inside in wanted.items() if inside}


def _is_used(snapshot: Snapshot, family: str, path: str) -> bool:
    language, stem = language_at(snapshot, path), posixpath.splitext(path)[0]
    others = (one for one in snapshot.config.languages.values() if not path.endswith(one.extensions))
    is_compiled = any(stem + end in snapshot.entries for one in others for end in one.extensions)
    needs_import = (language.sealed_builtins or language.default_exports) and not path.endswith(language.stub_suffixes)
    return not is_compiled and (not needs_import or bool([*_imported_from(snapshot, family, module_stem(path))]))


def _imported_from(snapshot: Snapshot, family: str, name: str) -> Iterator[str]:
    """For each import whose path has this name, the next name, and `_ITSELF` if its module ends there."""
    last = "".join(components(name)[-1:])
    for path in snapshot.holding(name, family):
        for one in snapshot.document(path).facts.imports:
            parts = [*components(one.module), *filter(None, [one.name])]
            if last in parts and (name in one.module or name == one.name):
                after = parts[parts.index(last) + 1 :]
                yield from after[:1]
                yield from [_ITSELF] * (after in ([], [one.name]))


def _has_any(snapshot: Snapshot, family: str, folder: str, names: frozenset[str]) -> bool:
    """An import of a library's `dist/…` is none of the tree's own."""
    with suppress(OSError):
        return any(
            name.partition(".")[0] in names - {_ITSELF} or (_ITSELF in names and snapshot.family_of(name) == family)
            for name in os.listdir(snapshot.roots.absolute(folder))
        )
    return False
