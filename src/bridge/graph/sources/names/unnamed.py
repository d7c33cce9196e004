"""Uses that a search for the symbol's name does not bring, or that bind to a variable which may hold it."""

from collections.abc import Collection, Iterable, Iterator

from bridge.base.records import Role
from bridge.index.assignments import assigned_at
from bridge.index.document import Entity
from bridge.languages.imports import DEFAULT, imports_of, is_default_export
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.judge import Case
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader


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
        for call in (document.module.calls() if language.scattered_members else one.calls()) if names else ():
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
            after = document.near(one.module_offset)[
                one.module_offset : one.module_offset + len(one.module.encode()) + 3
            ]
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


def is_followed(read: Occurrence) -> bool:
    """As in `add = log.add`, where the binder leads from the variable's uses to the symbol."""
    document = read.document
    start = document.line_span(document.line_of(read.offset))[0]
    variable = document.near(read.offset).find(read.name.encode(), start, read.offset)
    value = assigned_at(document, variable) if variable >= 0 else None
    return bool(value and value.offset == read.offset and value.is_attribute and not value.is_annotated)


def is_held(reader: Reader, case: Case) -> bool:
    """Whether a call goes through a parameter, a variable or a field, which code may have set to the symbol."""
    target, site, binding = case
    if site.role != "call" or site.name != target.name or not (target.is_callable or target.is_type):
        return False
    if any(one.kind in ("variable", "constant", "field") for one in binding.symbols):
        return True
    # A module lands at the start of its file.
    return any(reader.document(place.path).offset(place.line, place.column) for place in binding.local)
