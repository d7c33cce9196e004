"""Requests that get no patch: a symbol that cannot be renamed, or a name that it cannot take."""

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.occurrences import Occurrence
from bridge.boundaries.schemas import sources_at
from bridge.index.document import Document, Entity
from bridge.index.generated import is_generated
from bridge.model.errors import UsageError
from bridge.reading.reader import Reader


def check_name(reader: Reader, hierarchy: Hierarchy, target: Entity, family: list[Entity], new_name: str) -> None:
    language = reader.languages[target.language]
    _check_source(reader, target, family)
    if not language.is_valid_name(new_name):
        raise UsageError(f"{new_name!r} is not a valid name; give the new name alone, without its class or path")
    if new_name == target.name:
        raise UsageError(f"{target.id} already has that name")
    is_written = target.document.data.startswith(target.name.encode(), target.part.offset)
    if target.is_file or target.is_title or not (is_written and language.is_valid_name(target.name)):
        raise UsageError(f"{target.id} is not a name that code refers to; references lists what uses it")
    if target.kind == "constructor":
        raise UsageError(f"{target.id} is a constructor; rename its class")
    if language.overloads and target.is_callable:
        return
    owners = (owner for member in family if member.is_member and (owner := hierarchy.owner(member)))
    taken = [other for one in family for other in one.document.members(one.qualifier, new_name)]
    taken += hierarchy.look_up(sorted(set[Entity]().union(*map(hierarchy.lineage, owners)), key=repr), new_name)
    if taken:
        raise UsageError(f"{new_name} is taken by {taken[0].id}; choose another name")


def _check_source(reader: Reader, target: Entity, family: list[Entity]) -> None:
    if reader.languages[target.language].is_schema and not target.is_file:
        raise UsageError(f"code is generated from {target.id}; edit it and generate again. references lists its uses")
    if one := next((one for one in family if is_generated(one.document)), None):
        sources = sources_at(reader.snapshot, one.document, one.part.offset)
        source = sources[0].id if sources else f"the source that the top of {one.path} names"
        subject = f"{target.id} is" if one == target else f"{target.id} must share its name with {one.id}, which is"
        raise UsageError(f"{subject} generated; change {source} and generate it again")


def check_capture(reader: Reader, target: Entity, sure: list[Occurrence], new_name: str) -> None:
    """A use by the bare name must not come to mean something else that its file or its function has."""
    bare = (
        [] if reader.languages[target.language].overloads or target.is_member else [o for o in sure if not o.receiver]
    )
    callers = {occurrence.caller for occurrence in bare if occurrence.caller.is_callable}
    for document in dict.fromkeys(occurrence.document for occurrence in bare):
        for other in filter(None, (_bare_use(document, at, new_name) for at in document.offsets_of(new_name))):
            if (
                other.role == "import"
                or document.entity(new_name)
                or callers.intersection(document.around(other.offset))
            ):
                where = f"{document.path}:{other.place.line}"
                raise UsageError(f"{new_name} already has a meaning at {where}; choose another name")


def _bare_use(document: Document, offset: int, name: str) -> Occurrence | None:
    role = document.role_at(offset, name)
    occurrence = Occurrence(document, offset, name, "write" if role in ("declaration", "prose") else role)
    # A keyword argument or a key names nothing in this scope.
    is_label = role == "read" and document.data.startswith((b"=", b":"), offset + len(name.encode()))
    return None if role == "prose" or is_label or occurrence.receiver else occurrence
