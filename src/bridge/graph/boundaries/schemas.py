"""The symbols of a tree's `.proto` files, and the names that they have in generated code."""

import re
from collections.abc import Iterable
from functools import cache

from msgspec import Struct

from bridge.graph.boundaries.spelling import spelled
from bridge.index.document import Document, Entity
from bridge.index.generated import is_from_schema
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks import framework_table


class CodeGenerator(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A table of protoc.toml."""

    methods: tuple[str, ...]
    types: tuple[str, ...]
    fields: tuple[str, ...]
    services: tuple[str, ...]
    clients: tuple[str, ...]
    servers: tuple[str, ...]
    """What a server extends, embeds or is declared as."""
    registrars: tuple[str, ...] = ()
    """The start of a call that is given a server's methods in place."""
    nested: str = ""
    """Joins a nested type's name to its parent's."""
    by_shape: bool = False
    """A type with the service's methods is a server, though it names nothing."""
    client_parameter: str = ""
    """In the signature of a client's method, and not of a server's."""

    def names_of(self, one: Entity) -> list[str]:
        if one.kind == "interface":
            return [spelled(each, one.name) for each in self.services]
        if one.is_type:
            name = one.declaration.qualified.replace(".", self.nested) if self.nested else one.name
            return [spelled(each, name) for each in self.types]
        templates = {"method": self.methods, "field": self.fields}.get(one.kind, ("{name}",))
        names = [spelled(each, one.name) for each in templates]
        if one.kind == "constant" and self.nested and (enum := one.parent):
            names.append((enum.qualifier or enum.name).replace(".", self.nested) + self.nested + one.name)
        return list(dict.fromkeys(names))


@cache
def generators() -> dict[str, CodeGenerator]:
    return framework_table("protoc", dict[str, CodeGenerator])


@per_snapshot
def schema_files(snapshot: Snapshot) -> list[str]:
    return sorted(path for path in snapshot.entries if path.endswith(".proto"))


def generated_as(snapshot: Snapshot, name: str, family: str) -> list[Entity]:
    """The symbols of the schemas that have this name in a family of languages."""
    return list(filter(None, map(snapshot.entity, _by_generated_name(snapshot, family).get(name, ()))))


@per_snapshot
def _by_generated_name(snapshot: Snapshot, family: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    if generator := generators().get(family):
        for one in (one for path in schema_files(snapshot) for one in snapshot.document(path).entities()):
            for name in generator.names_of(one):
                found.setdefault(name, []).append(one.id)
    return found


def sources_at(snapshot: Snapshot, document: Document, offset: int) -> list[Entity]:
    """The symbols of the schemas that the declaration at an offset is generated from."""
    if not is_from_schema(document):
        return []
    owners = {part for up in document.around(offset) for part in up.declaration.qualified.split(".")}
    name = document.word_at(offset)
    folded = " ".join(owners - {name} or owners).lower()

    def is_owner(one: Entity) -> bool:
        if one.is_type or not one.parent:
            return True
        if one.kind == "method":
            return bool(re.search(rf"\b(?:unimplemented|i)?{one.parent.name.lower()}(?!service)", folded))
        flat = one.qualifier.replace(".", "_")
        return (
            one.kind == "constant"
            or bool(owners & {flat, f"{flat}OrBuilder"})
            or owners >= set(one.qualifier.split("."))
        )

    fitting = filter(is_owner, generated_as(snapshot, name, snapshot.family_of(document.path)))
    return likeliest(fitting, f"{document.path} {document.text(0, min(document.size, 600))}")


def likeliest(namesakes: Iterable[Entity], hints: str) -> list[Entity]:
    """Those whose file and package agree best with some paths: `v2/notes.proto` for an import of `gen/v2/notes_pb`."""
    words = words_of(hints)
    scores = {one: len(words & words_of(" ".join(homes_of(one)))) for one in namesakes}
    return [one for one, score in scores.items() if score == max(scores.values())]


def homes_of(one: Entity) -> list[str]:
    """Its file without the extension, its package, and the packages that it asks generators for."""
    document = one.document
    asked = (document.text(*span) for span in document.spans_of("generated_package"))
    return [one.path.rpartition(".")[0], document.package, *asked]


def words_of(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def hints_of(document: Document) -> str:
    return " ".join([document.path, *(f"{each.module} {each.name}" for each in document.facts.imports)])


def uses_in_schemas(snapshot: Snapshot, target: Entity) -> Iterable[tuple[Document, int]]:
    """Where a type is named, by protoc's rule: from the innermost scope outwards, among the files in sight."""
    for document in map(snapshot.document, snapshot.holding(target.name, snapshot.family_of(target.path))):
        for offset in document.offsets_of(target.name):
            if document.role_at(offset, target.name) == "type" and target in _meant(snapshot, document, offset):
                yield document, offset


def _meant(snapshot: Snapshot, document: Document, offset: int) -> list[Entity]:
    start, name = offset, document.word_at(offset)
    while document.near(start)[start - 1 : start] == b".":
        start = document.word_start(start - 1)
    written = document.text(start, offset) + name
    named = [one for one in snapshot.named(name, snapshot.family_of(document.path)) if one.is_type]
    scope = [*filter(None, document.package.split(".")), *document.enclosing(offset).declaration.qualified.split(".")]
    for size in range(0 if written.startswith(".") else len(scope), -1, -1):
        full = ".".join([*scope[:size], written]).strip(".")
        if found := [one for one in named if f"{one.document.package}.{one.declaration.qualified}".strip(".") == full]:
            imported = tuple(f"/{each.module}" for each in document.facts.imports)
            return [one for one in found if one.path == document.path or f"/{one.path}".endswith(imported)] or found
    return []
