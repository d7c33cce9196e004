"""Which files import a file."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from bridge.binding.occurrences import Occurrence
from bridge.graph.edges import Use, Uses
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.scope import Scope
from bridge.model.records import Gap

_PACKAGE_FILES = ("__init__", "index", "mod", "lib")


async def importers_of(query: Query, files: Sequence[Entity], scope: Scope | None = None) -> dict[Entity, Uses]:
    candidates = {file: list(_candidates(query, file, scope)) for file in files}
    replies = await query.locate("definition", (one.place for found in candidates.values() for one in found))
    importers: dict[Entity, Uses] = {}
    for file, found in candidates.items():
        uses = importers[file] = Uses()
        by_folder = query.traits(file.language).imports_folders
        wanted = posixpath.dirname(file.path) if by_folder else posixpath.splitext(file.path)[0]
        for occurrence in found:
            reply = replies[occurrence.place]
            if isinstance(reply, Gap):
                query.gap(reply)
                uses.rows.append(Use(occurrence, "possible", reply.reason))
            elif not reply:
                uses.rows.append(Use(occurrence, "possible"))
            elif any(
                wanted == (posixpath.dirname(p.path) if by_folder else posixpath.splitext(p.path)[0]) for p in reply
            ):
                uses.rows.append(Use(occurrence, "resolved"))
            else:
                uses.excluded_others += 1
        uses.rows.sort(key=Use.rank)
    return importers


def _candidates(query: Query, file: Entity, scope: Scope | None) -> Iterable[Occurrence]:
    """Imports that name the file or, where that is how it is imported, its folder."""
    snapshot = query.snapshot
    family = snapshot.family_of(file.path)
    folder, stem = posixpath.dirname(file.path), file.name.partition(".")[0]
    is_package = stem in _PACKAGE_FILES or query.traits(file.language).imports_folders
    names = {stem, posixpath.basename(folder or query.roots.folders[0])} if is_package else {stem}
    query.account_for_unread(names, family, scope)
    # `from . import x` and `import x from ".."` name no folder, and a package at the top goes by any name.
    paths = {
        *(path for name in names for path in snapshot.holding(name)),
        *(snapshot.under(folder) if is_package else ()),
    }
    for path in sorted(paths & snapshot.entries.keys() - {file.path}):
        if snapshot.family_of(path) != family or (scope and not scope.admits_path(path)):
            continue
        document = query.document(path)
        offsets: set[int] = set()
        for one in document.facts.imports:
            last = set(re.split(r"[./:\\]+", one.module.rstrip("/"))[-2:])
            if last & names or (is_package and not any(last)):
                offsets.add(one.module_offset)
            elif one.name in names and one.offset >= 0:
                offsets.add(one.offset)
        yield from (Occurrence(document, offset, document.word_at(offset), "import") for offset in sorted(offsets))
