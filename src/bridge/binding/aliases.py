"""The other names that imports and assignments may have given a symbol. The server later says which really have."""

import posixpath
import re

from bridge.languages.modules import DEFAULT, SCRIPTS, imports_of, may_lead_to
from bridge.index.document import Document, Entity, in_spans, module_stem
from bridge.query.query import Query
from bridge.model.facts import Alias

Names = dict[str, set[str] | None]
"""Each name, with the only files where it can mean the symbol, or None if it can anywhere."""

_PASSED_ON = re.compile(rb"default\s*[,}]")
_MOST_NAMES = 200


def names_of(query: Query, entity: Entity) -> Names:
    snapshot = query.snapshot
    family = snapshot.family_of(entity.path)
    names: Names = {entity.name: {entity.path} if _is_confined(entity) else None}
    if entity.name == DEFAULT and not entity.qualifier and entity.language in SCRIPTS:
        names[DEFAULT] = set(imports_of(snapshot, entity.path))
    # A name to look for aliases of, and the module that it is the default export of, if it is `default`.
    queue = [(entity.name, entity.path)]
    for name, exporter in queue:
        for path in snapshot.naming("aliases", name):
            only_in = names.get(name)
            if snapshot.family_of(path) != family or (name != DEFAULT and only_in is not None and path not in only_in):
                continue
            document = query.document(path)
            for alias in document.facts.aliases:
                if alias.target != name or (name == DEFAULT and not _may_come_from(query, document, alias, exporter)):
                    continue
                step = (alias.name, path if alias.name == DEFAULT else "")
                if step not in queue and len(queue) < _MOST_NAMES:
                    queue.append(step)
                if alias.name != DEFAULT and names.get(alias.name, ()) is not None:
                    names[alias.name] = _reach(query, document, alias, names.get(alias.name) or set())
        # `export { default } from "./button"` hands it on under no other name.
        for path, imports in imports_of(snapshot, exporter).items() if name == DEFAULT else ():
            document = query.document(path)
            passed = (one for one in imports if one.name == DEFAULT and one.offset >= 0)
            if any(_PASSED_ON.match(document.data, one.offset) for one in passed) and (DEFAULT, path) not in queue:
                queue.append((DEFAULT, path))
    return names


def _is_confined(entity: Entity) -> bool:
    """A static function in a header is local to each file that includes it, so only nesting confines for sure."""
    outer = entity.outer_function if entity.declaration.local else None
    if not outer or entity.is_member:
        return False
    if entity.language not in SCRIPTS:
        return True
    # `return { toggle }` hands it out under its own name.
    shorthand = re.compile(rb"[{,]\s*%b\s*[,}]" % re.escape(entity.name.encode()))
    return not shorthand.search(entity.document.data, outer.part.start, outer.part.end)


def _reach(query: Query, document: Document, alias: Alias, known: set[str]) -> set[str] | None:
    """Where an alias can be used. A short one, such as `_`, is in far more files than import it from here."""
    if not in_spans(document.facts.import_spans, alias.offset):
        return None
    stem = module_stem(document.path)
    if stem != posixpath.basename(document.path).partition(".")[0] or stem in ("lib", "main"):
        return None
    # Another file can only get it by naming this module.
    return known | {document.path} | set(query.snapshot.holding(stem))


def _may_come_from(query: Query, document: Document, alias: Alias, exporter: str) -> bool:
    imports = document.facts.imports
    source = min(
        imports, key=lambda one: (one.module_offset < alias.offset, abs(one.module_offset - alias.offset)), default=None
    )
    return not source or may_lead_to(query.snapshot, document, source.module, exporter)
