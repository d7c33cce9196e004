"""What leaves one file."""

import posixpath
from typing import NamedTuple

from bridge.base.errors import UsageError
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import is_listed
from bridge.features.common.refactoring.modules import variable_uses
from bridge.index.document import Entity
from bridge.languages.layout import Extent, Layout


class Cargo(NamedTuple):
    path: str
    statements: list[Extent]
    names: list[str]
    """Those that the statements declare."""
    is_whole: bool = False
    """The file goes with it."""

    def holds(self, offset: int) -> bool:
        return any(one.holds(offset) for one in self.statements)

    def is_still_used(self, draft: Draft, name: str) -> bool:
        """Whether its old file must import one of its names. A package's own file goes on offering what it lists."""
        layout, editor = draft.layout(self.path), draft.editor(self.path)
        is_exported = is_listed(draft, self.path, name)
        if is_exported and posixpath.basename(self.path) == editor.package_file:
            return True
        uses = (
            one for one in variable_uses(draft, self.path, name) if not (layout.scope_of(one) or self.holds(one.offset))
        )
        staying = (one for one in uses if not (is_exported and layout.starting("element", one.offset) == one.extent))
        return editor.moves_symbols == "anywhere" and any(staying)


def cargo_of(draft: Draft, path: str, symbols: list[Entity]) -> Cargo:
    """With the statements that only add to one of them, as `f.cache = {}` does."""
    layout, document = draft.layout(path), draft.document(path)
    for one in symbols:
        if (
            (one.parent and one.parent.holds(one.part.offset) and one.parent not in symbols)
            or one.outer_function
            or one.is_attached
            or one.is_title
        ):
            raise UsageError(f"{one.id} is not declared at the top of its file by itself; move what holds it")
    chosen = {one.name for one in symbols if not one.qualifier}
    offsets = [
        *(part.offset for one in symbols for part in one.declaration.parts),
        *(at for name in chosen for at in layout.bindings(name)),
    ]
    heads = tuple(f"{name}{sign}".encode() for name in chosen for sign in ".[")
    adding = (one for one in layout.statements if layout.data.startswith(heads, one.start))
    statements = sorted({*filter(None, map(layout.statement_at, offsets)), *adding})
    if not statements:
        raise UsageError(f"{symbols[0].id} is not declared by a statement that can move")
    cargo = Cargo(path, statements, [])
    for name in sorted(layout.top_names, key=layout.bindings):
        inside = [at for at in layout.bindings(name) if cargo.holds(at)]
        if inside and name not in chosen and (other := document.entity(name)) and other.holds(inside[0]):
            raise UsageError(f"{other.id} is declared in one statement with what moves; move it too")
        cargo.names.extend([name] * bool(inside and len(inside) == len(layout.bindings(name))))
    return cargo


def whole_file(draft: Draft, path: str) -> Cargo:
    """All but its imports, its heading and its lists of exports, which are merged with the destination's."""
    layout, editor = draft.layout(path), draft.editor(path)

    def is_merged(one: Extent) -> bool:
        lists = layout.spans("export_list", one)
        is_plain_list = lists and all(
            editor.listed_name(layout.text(item)) for own in lists for item in layout.outermost("element", own)
        )
        return bool(is_plain_list) or any(layout.starting(kind, one.start) for kind in ("import", "docstring"))

    cargo = Cargo(path, [one for one in layout.statements if not is_merged(one)], [], is_whole=True)
    cargo.names.extend(
        name for name in sorted(layout.top_names, key=layout.bindings) if any(map(cargo.holds, layout.bindings(name)))
    )
    return cargo


def is_as_good(layout: Layout, statement: Extent, other: Layout, twin: Extent) -> bool:
    """Two loggers or constants that are written alike are. Two empty lists are there to be filled apart."""
    words = layout.without_comments(statement).split()
    return words == other.without_comments(twin).split() and not words[-1].rstrip(b";").endswith((b"[]", b"{}", b"()"))
