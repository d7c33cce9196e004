"""The other names that imports and assignments may have given a symbol. The server later says which really have."""

import posixpath
from itertools import islice

from bridge.base.facts import Alias
from bridge.base.spans import in_spans
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.languages.imports import DEFAULT, import_of_default, imports_of, may_mean
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope

Names = dict[str, set[str] | None]
"""Each name, with the only files where it can mean the symbol, or None if it can anywhere."""

_MOST_NAMES = 200


def names_of(reader: Reader, entity: Entity) -> Names:
    snapshot = reader.snapshot
    family = snapshot.family_of(entity.path)
    names: Names = {entity.name: {entity.path} if _is_confined(reader, entity) else None}
    if entity.name == DEFAULT and not entity.qualifier and reader.languages[entity.language].default_exports:
        names[DEFAULT] = set(imports_of(snapshot, entity.path))
    # A name to look for aliases of, and the module that it is the default export of, if it is `default`.
    queue = [(entity.name, entity.path)]
    seen = set(queue)
    for name, exporter in islice(queue, _MOST_NAMES):
        for path in snapshot.naming("aliases", name):
            only_in = names.get(name)
            if snapshot.family_of(path) != family or (name != DEFAULT and only_in is not None and path not in only_in):
                continue
            document = reader.document(path)
            for alias in document.facts.aliases:
                if alias.target != name or (name == DEFAULT and not may_come_from(reader, document, alias, exporter)):
                    continue
                step = (alias.name, path if alias.name == DEFAULT else "")
                if step not in seen:
                    seen.add(step)
                    queue.append(step)
                if alias.name != DEFAULT and names.get(alias.name, ()) is not None:
                    names[alias.name] = _reach(reader, document, alias, names.get(alias.name) or set())
        # `export { default } from "./button"` hands it on under no other name.
        for path, imports in imports_of(snapshot, exporter).items() if name == DEFAULT else ():
            document = reader.document(path)
            passed = (one for one in imports if one.name == DEFAULT and one.offset >= 0)
            if any(document.is_captured("passed_on", one.offset) for one in passed) and (DEFAULT, path) not in seen:
                seen.add((DEFAULT, path))
                queue.append((DEFAULT, path))
    what = entity.id + ": the aliases of {most} of its {count} or more names were followed"
    reader.caveats.capped(queue, _MOST_NAMES, what, "ask about the aliases", entity.language)
    return names


def places_of(reader: Reader, entity: Entity, names: Names, scope: Scope | None = None) -> list[tuple[str, str]]:
    """Each of a symbol's names with each file where it may mean the symbol. A file that was not read is a gap."""
    snapshot = reader.snapshot
    family = snapshot.family_of(entity.path)
    reader.account_for_unread(names, family, scope)
    pairs = ((name, path, only_in) for name, only_in in names.items() for path in snapshot.holding(name, family))
    return [(name, path) for name, path, only_in in pairs if only_in is None or path in only_in]


def _is_confined(reader: Reader, entity: Entity) -> bool:
    """A static function in a header is local to each file that includes it, so only nesting confines for sure."""
    outer = entity.outer_function if entity.declaration.local else None
    return bool(outer and not entity.is_member and not reader.languages[entity.language].hands_out(outer, entity))


def _reach(reader: Reader, document: Document, alias: Alias, known: set[str]) -> set[str] | None:
    """Where an alias can be used. A short one, such as `_`, is in far more files than import it from here."""
    if not in_spans(document.facts.import_spans, alias.offset):
        return None
    stem = module_stem(document.path)
    if stem != posixpath.basename(document.path).partition(".")[0] or stem in ("lib", "main"):
        return None
    # Another file can only get it by naming this module.
    return known | {document.path} | set(reader.snapshot.holding(stem))


def may_come_from(reader: Reader, document: Document, alias: Alias, exporter: str) -> bool:
    """Whether the name that a file gives to a default import may be for that of `exporter`."""
    source = import_of_default(document, alias)
    return not source or may_mean(reader.snapshot, document.path, source.module, exporter)
