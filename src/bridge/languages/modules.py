"""Which imports can lead to a default export. It has no name there, so the module's must narrow the search."""

import posixpath
import re
from contextlib import suppress
from functools import partial

from bridge.index.document import Document, Entity, module_stem
from bridge.index.snapshot import Snapshot
from bridge.model.facts import Import
from bridge.workspace.files import read_file

DEFAULT = "default"
SCRIPTS = ("javascript", "typescript")

_MANIFEST = re.compile(r"(?:^|/)(?:package|[tj]sconfig[^/]*)\.json$")
# A package's own name, a key of its `imports`, and a key of a tsconfig's `paths`.
_MAPPED = re.compile(rb'"name"\s*:\s*"([^"]+)"|"(#[^"]+)"\s*:|"([^"]+)"\s*:\s*\[')


def is_default_export(entity: Entity) -> bool:
    aliases = entity.document.facts.aliases
    return entity.name == DEFAULT or any(each.name == DEFAULT and each.target == entity.name for each in aliases)


def imports_of(snapshot: Snapshot, exporter: str) -> dict[str, list[Import]]:
    """By file, the imports that name the exporter's file."""
    return snapshot.derived(("imports of", exporter), partial(_imports_of, snapshot, exporter))


def _imports_of(snapshot: Snapshot, exporter: str) -> dict[str, list[Import]]:
    family = snapshot.family_of(exporter)
    paths = (path for path in snapshot.holding(module_stem(exporter)) if snapshot.family_of(path) == family)
    found = {
        document.path: [one for one in document.facts.imports if may_lead_to(snapshot, document, one.module, exporter)]
        for document in map(snapshot.document, paths)
    }
    return {path: imports for path, imports in found.items() if imports}


def may_lead_to(snapshot: Snapshot, document: Document, module: str, exporter: str) -> bool:
    if module.startswith("."):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(document.path), module))
        return module_stem(path) == module_stem(exporter)
    mapped = snapshot.derived("mapped modules", partial(_mapped_modules, snapshot))
    return module_stem(module) == module_stem(exporter) or f"{module}/".startswith(mapped)


def _mapped_modules(snapshot: Snapshot) -> tuple[str, ...]:
    """The names that may stand for any file of the tree, each with a slash after it."""
    names: set[bytes] = set()
    for path in filter(_MANIFEST.search, snapshot.paths):
        with suppress(OSError):  # A manifest that cannot be read maps nothing for the server either.
            names.update(map(b"".join, _MAPPED.findall(read_file(snapshot.roots.absolute(path)))))
    return tuple(name.decode(errors="replace") + "/" for name in names)
