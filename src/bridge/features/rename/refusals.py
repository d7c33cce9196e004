"""What stands against a rename: the symbol, the new name, or something outside that knows the old one."""

import re

from bridge.base.errors import UsageError
from bridge.features.common.refactoring.family import check_source
from bridge.graph.edges import Edge
from bridge.graph.outside import is_used, named_outside
from bridge.index.document import Document, Entity
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader
from bridge.semantics.texts import is_old_migration

_ROUTE_NAME = re.compile(r"\w[\w.-]*")


def check_name(reader: Reader, hierarchy: Hierarchy, target: Entity, family: list[Entity], new_name: str) -> None:
    language = reader.languages[target.language]
    check_source(reader, target, family)
    is_valid = _ROUTE_NAME.fullmatch if target.kind == "route" else language.is_valid_name
    if not is_valid(new_name):
        raise UsageError(f"{new_name!r} is not a valid name; give the new name alone, without its class or path")
    if new_name == target.name:
        raise UsageError(f"{target.id} already has that name")
    is_written = target.document.data.startswith(target.name.encode(), target.part.offset)
    if target.is_file or target.is_title or not (is_written and is_valid(target.name)):
        raise UsageError(f"{target.id} is not a name that code refers to; references lists what uses it")
    if target.kind == "constructor":
        raise UsageError(f"{target.id} is a constructor; rename its class")
    if target.kind == "route" or (language.overloads and target.is_callable):
        return
    owners = (owner for member in family if member.is_member and (owner := hierarchy.owner(member)))
    taken = [other for one in family for other in one.document.members(one.qualifier, new_name)]
    taken += hierarchy.look_up(sorted(set[Entity]().union(*map(hierarchy.lineage, owners)), key=repr), new_name)
    if taken:
        raise UsageError(f"{new_name} is taken by {taken[0].id}; choose another name")


def check_capture(reader: Reader, target: Entity, sure: list[Occurrence], new_name: str) -> None:
    """A use by the bare name must not come to mean something else that its file or its function has."""
    is_scoped = not (reader.languages[target.language].overloads or target.is_member or target.kind == "route")
    bare = [one for one in sure if is_scoped and one.document.language and not one.receiver]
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


async def report_outside(
    reader: Reader, callbacks: Callbacks, family: list[Entity], uses: list[Edge], new: str
) -> None:
    for one in (one for one in family if one.kind != "route"):
        if one.is_test_case:
            is_by_name = one.declaration.test_role == "named_case" and not new.startswith(one.name[:4])
            reason = "the test runner finds it by the start of its name" if is_by_name else ""
        else:
            # What points to it in a template explains its name, and is a gap of its own.
            is_named = any(use.is_pointed and not use.written.document.language for use in uses)
            way = await named_outside(reader, callbacks, one, is_used=is_named or is_used(family[0], uses))
            reason = way.detail if way else ""
        if reason:
            detail = f"{one.path}:{one.place.line} must keep the name {one.name}: {reason}"
            reader.caveats.gap("would_break", detail, "keep the name, or check what calls it there", one.language)
    target = family[0]
    migrations = filter(is_old_migration, reader.snapshot.holding(target.name))
    if (target.kind == "field" or target.is_type) and (path := next(migrations, None)):
        reader.caveats.note(f"{path} has the name, and is left as it is: if a table has it too, write a new migration")
