"""The users of names that a file only hands on from others."""

from collections.abc import Collection, Iterator

from bridge.base.facts import Import
from bridge.graph.edges import Edge
from bridge.index.document import Entity
from bridge.languages.imports import files_of_module, imported_names, imports_of, submodule_of
from bridge.semantics.binding.module_uses import uses_of_name
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader

ANY = "*"


def users_through(reader: Reader, file: Entity, names: Collection[str]) -> Iterator[Edge]:
    """The uses of those names in the files that import them from it, directly or through others."""
    queue = [(file.path, name) for name in sorted(names)]
    seen = set(queue)
    for path, name in queue:
        for importer in imports_of(reader.snapshot, path):
            for local, sites in _taken(reader, importer, path, name):
                confidence = "possible" if name == ANY else "resolved"
                yield from (Edge(site.caller, file, "read", confidence, site) for site in sites)
                if local and (importer, local) not in seen:
                    seen.add((importer, local))
                    queue.append((importer, local))


def _taken(reader: Reader, importer: str, path: str, name: str) -> Iterator[tuple[str, list[Occurrence]]]:
    """Each name under which a file has it and may hand it on, with its uses there."""
    snapshot, document = reader.snapshot, reader.document(importer)
    for one in (one for own in imported_names(snapshot, document).values() for one in own):
        modules = (one.module, *one.submodules)
        is_from_it = any(path in files_of_module(snapshot, importer, module)[:1] for module in modules)
        if one.member == ANY and is_from_it:
            yield name, list(uses_of_name(document, name))
        elif one.member and is_from_it and name in (one.member, ANY) and not reader.document(path).entity(one.member):
            yield one.name, list(uses_of_name(document, one.name))
        elif path in submodule_of(snapshot, importer, Import(one.module, 0, one.member)) if one.member else is_from_it:
            yield "", list(uses_of_name(document, one.name if name in (ANY, "default") else name))
