"""Whether something outside the tree finds a symbol by its name."""

from collections.abc import Iterable

from bridge.base.records import Unseen
from bridge.graph.edges import Edge
from bridge.index.document import Entity
from bridge.languages.conventions import is_found_by_convention
from bridge.semantics.binding.callbacks import Callbacks
from bridge.semantics.binding.decorators import registering
from bridge.semantics.binding.module_uses import whole_uses
from bridge.semantics.reader import Reader


def is_used(symbol: Entity, edges: Iterable[Edge]) -> bool:
    """Whether the program surely uses it by its name, which explains why it has that name.

    A test or an override that calls a framework's hook does not, nor does a setting that its own file reads again.
    A library may read the same object of settings as the program.
    """
    is_setting = symbol.kind in ("variable", "constant") and not symbol.qualifier
    return any(
        edge.site
        and edge.confidence != "possible"
        and edge.through not in ("http", "rpc")
        and edge.dependent.name != symbol.name
        and (symbol.is_test or not edge.site.document.is_test_at(edge.site.offset))
        and not (is_setting and (edge.through == "string" or edge.dependent == symbol.document.module))
        for edge in edges
    )


async def named_outside(reader: Reader, callbacks: Callbacks, symbol: Entity, *, is_used: bool) -> Unseen | None:
    if way := await callbacks.naming(symbol, is_used=is_used):
        return way
    snapshot = reader.snapshot
    if is_used or symbol.qualifier or symbol.is_file or not reader.languages[symbol.language].is_public(symbol):
        return None
    if is_found_by_convention(snapshot, symbol):
        return Unseen(reason="framework", detail="a tool loads its file, and may look for this name")
    for path, offset in () if any(registering(reader, symbol)) else whole_uses(snapshot, symbol.path):
        if symbol.is_test or not snapshot.is_test(path):
            place = f"{path}:{snapshot.document(path).line_of(offset)}"
            return Unseen(reason="escapes", detail=f"nothing here names it, and {place} hands its module on")
    return None
