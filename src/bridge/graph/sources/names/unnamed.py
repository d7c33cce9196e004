"""Uses that a search for the symbol's name does not bring."""

from collections.abc import Collection, Iterable, Iterator

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.occurrences import Occurrence
from bridge.index.document import Entity
from bridge.languages.imports import DEFAULT, imports_of, is_default_export
from bridge.model.records import Role
from bridge.reading.reader import Reader


def own_constructions(
    reader: Reader, hierarchy: Hierarchy, built: Iterable[Entity], children: Iterable[Entity]
) -> Iterator[Occurrence]:
    """`super(…)` in a subclass, and `cls(…)`, `new this(…)` and `Self { … }` in the class itself."""
    for child in children:
        for call in child.calls():
            if call.name == "super":
                yield Occurrence(child.document, call.offset, call.name, "call")
    for one in built:
        document, language = one.document, reader.languages[one.language]
        names = language.class_self_names
        for call in (document.facts.calls if language.scattered_members else one.calls()) if names else ():
            if call.name in names and hierarchy.type_around(document, call.offset) == one:
                yield Occurrence(document, call.offset, call.name, "call")


def default_calls(reader: Reader, target: Entity) -> Iterator[Occurrence]:
    """`module.default(…)`, and `require("./module")(…)`, whose place is the module's name."""
    if not is_default_export(target):
        return
    for path, imports in imports_of(reader.snapshot, target.path).items():
        document = reader.document(path)
        for offset in document.offsets_of(DEFAULT) if target.name != DEFAULT else ():
            if document.call_at(offset):
                yield Occurrence(document, offset, DEFAULT, "call")
        for one in imports:
            after = document.data[one.module_offset : one.module_offset + len(one.module.encode()) + 3]
            if any(quote + b")(" in after for quote in (b'"', b"'")):
                yield Occurrence(document, one.module_offset, document.word_at(one.module_offset), "call")


def inherited_writes(reader: Reader, target: Entity, roles: Collection[Role]) -> Iterator[Occurrence]:
    """`self.debug = True` reads as the declaration of a field, though the class may inherit one, or a property."""
    if target.kind == "property" or (target.kind == "field" and "write" in roles):
        for other in reader.named(target.name, target.path):
            if other.is_assigned and other != target:
                yield Occurrence(other.document, other.part.offset, other.name, "write")
    # So does `order.total = () => 0`, though the object may have that member already.
    if target.is_member and "write" in roles:
        for other in reader.named(target.name, target.path):
            if other.is_attached and other != target:
                yield Occurrence(other.document, other.part.offset, other.name, "write")
