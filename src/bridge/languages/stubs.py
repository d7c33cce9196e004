"""Declarations in several files that stand for one thing: a stub and its definition, or one for each build."""

import posixpath
import re

from bridge.index.document import Entity, module_stem, without_suffix
from bridge.index.snapshot import Snapshot

_STUB_FILES = (".pyi", ".d.ts", ".d.mts", ".d.cts")
_GO_PACKAGE = re.compile(rb"^package (\w+)", re.MULTILINE)


def is_stub(entity: Entity) -> bool:
    return entity.declaration.stub or entity.path.endswith(_STUB_FILES)


def implementation_of(snapshot: Snapshot, entity: Entity) -> Entity:
    """The definition of a stub, if exactly one fits best. Any other symbol is its own."""
    if entity.is_file or not is_stub(entity):
        return entity
    family = snapshot.config.family_of(entity.language)
    fits = {other: _fit(entity, other) for other in snapshot.named(entity.name, family) if _may_define(entity, other)}
    best = [other for other, fit in fits.items() if fit == max(fits.values())]
    return best[0] if len(best) == 1 else entity


def stubs_of(snapshot: Snapshot, entity: Entity) -> list[Entity]:
    namesakes = snapshot.named(entity.name, snapshot.config.family_of(entity.language))
    return [other for other in namesakes if other != entity and implementation_of(snapshot, other) == entity]


def is_build_twin(one: Entity, other: Entity) -> bool:
    """One Go package can declare a name twice only in files that no build has together."""
    same_name = one.language == "go" and one.declaration.qualified == other.declaration.qualified
    if not same_name or one.path == other.path or one.name in ("init", "main", "_"):
        return False
    homes = [(posixpath.dirname(each.path), _GO_PACKAGE.findall(each.document.data)[:1]) for each in (one, other)]
    return homes[0] == homes[1]


def _may_define(stub: Entity, other: Entity) -> bool:
    declared, defined = (without_suffix(one.declaration.qualified) for one in (stub, other))
    # After `using namespace shop`, `Cart::total` defines `shop::Cart::total`.
    is_shortened = other.qualifier and declared.endswith(f".{defined}") and b"using " in other.document.data
    if is_stub(other) or not (declared == defined or is_shortened):
        return False
    if stub.path.endswith(_STUB_FILES):
        return module_stem(stub.path) == module_stem(other.path)
    return not other.declaration.local and arity(stub) == arity(other)


def _fit(stub: Entity, other: Entity) -> tuple[bool, int, bool]:
    shared_folders = len(posixpath.commonpath([stub.path, other.path]))
    same_parameters = stub.declaration.signature.partition("(")[2] == other.declaration.signature.partition("(")[2]
    return module_stem(stub.path) == module_stem(other.path), shared_folders, same_parameters


def arity(entity: Entity) -> int:
    return len(entity.declaration.parameters.names) if entity.declaration.parameters else 0
