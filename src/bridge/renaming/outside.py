"""Declarations that something outside the tree knows by their name, and that no patch can rename there."""

from bridge.binding.callbacks import Callbacks
from bridge.graph.edges import Edge
from bridge.graph.outside import is_used, named_outside
from bridge.index.document import Entity
from bridge.reading.reader import Reader
from bridge.reading.texts import is_old_migration


async def report_outside(
    reader: Reader, callbacks: Callbacks, family: list[Entity], uses: list[Edge], new: str
) -> None:
    for one in family:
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
