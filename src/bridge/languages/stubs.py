"""A prototype or a stub and its definition are one symbol, though they stand in two files."""

import posixpath

from bridge.index.document import Entity, without_suffix
from bridge.index.modules import module_stem
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.registry import languages_of


def is_stub(snapshot: Snapshot, entity: Entity) -> bool:
    return entity.declaration.stub or entity.path.endswith(languages_of(snapshot)[entity.language].stub_suffixes)


def implementation_of(snapshot: Snapshot, entity: Entity) -> Entity:
    """The definition of a stub, if exactly one fits best. Any other symbol is its own."""
    if entity.is_file or not is_stub(snapshot, entity):
        return entity
    namesakes = (snapshot.entity(each) for each in _by_ending(snapshot, entity, stubs=False))
    fits = {other: _fit(entity, other) for other in namesakes if other and _may_define(snapshot, entity, other)}
    closest = max(fits.values(), default=None)
    best = [other for other, fit in fits.items() if fit == closest]
    return best[0] if len(best) == 1 else entity


def stubs_of(snapshot: Snapshot, entity: Entity) -> list[Entity]:
    namesakes = filter(None, map(snapshot.entity, _by_ending(snapshot, entity, stubs=True)))
    return [other for other in namesakes if other != entity and implementation_of(snapshot, other) == entity]


def _by_ending(snapshot: Snapshot, entity: Entity, *, stubs: bool) -> list[str]:
    """The ids of the stubs, or of the definitions, that have a symbol's name and the name of what it is in."""
    found = _namesakes(snapshot, entity.name, snapshot.config.family_of(entity.language))
    return found.get((_last_qualifier(entity), stubs), [])


@per_snapshot
def _namesakes(snapshot: Snapshot, name: str, family: str) -> dict[tuple[str, bool], list[str]]:
    """Ids, since a symbol would keep its document in memory."""
    found: dict[tuple[str, bool], list[str]] = {}
    for entity in snapshot.named(name, family):
        found.setdefault((_last_qualifier(entity), is_stub(snapshot, entity)), []).append(entity.id)
    return found


def _last_qualifier(entity: Entity) -> str:
    return without_suffix(entity.qualifier).rpartition(".")[2]


def _may_define(snapshot: Snapshot, stub: Entity, other: Entity) -> bool:
    languages = languages_of(snapshot)
    declared, defined = (without_suffix(one.declaration.qualified) for one in (stub, other))
    is_shortened = declared.endswith(f".{defined}") and languages[other.language].may_omit_namespace(other.document)
    if not (declared == defined or is_shortened):
        return False
    if stub.path.endswith(languages[stub.language].stub_suffixes):
        return module_stem(stub.path) == module_stem(other.path)
    return not other.declaration.local and stub.arity == other.arity


def _fit(stub: Entity, other: Entity) -> tuple[bool, int, bool]:
    shared_folders = len(posixpath.commonpath([stub.path, other.path]))
    same_parameters = stub.declaration.signature.partition("(")[2] == other.declaration.signature.partition("(")[2]
    return module_stem(stub.path) == module_stem(other.path), shared_folders, same_parameters
