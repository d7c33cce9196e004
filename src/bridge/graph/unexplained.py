"""Which edges stand for an occurrence of the name that may be a use, and that nothing settles."""

from collections.abc import Iterable

from bridge.graph.edges import Edge
from bridge.languages.imports import imported_names
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.judge import MISMATCHED, UNLIKELY
from bridge.semantics.binding.module_uses import holders_of, may_load_any
from bridge.semantics.binding.occurrences import dotted_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts import is_old_migration


async def unexplained(reader: Reader, binder: Binder, edges: Iterable[Edge]) -> list[Edge]:
    """Each breaks if the name goes, for all that we know. A site that a failed server left is a gap already."""
    left = [edge async for edge in paced(edges) if _is_open(reader, edge)]
    in_code = [edge for edge in left if not edge.through and edge.written.document.path in reader.snapshot.entries]
    bindings = await binder.bind(edge.written.place for edge in in_code)
    held = {edge.written.key for edge in in_code if _is_variable(edge, bindings[edge.written.place])}
    return [edge for edge in left if edge.written.key not in held]


def _is_open(reader: Reader, edge: Edge) -> bool:
    if edge.confidence != "possible" or edge.is_unchecked or edge.reason == MISMATCHED or not edge.rests_on_name:
        return False
    # That strings and lists have a method of this name says nothing of one receiver.
    is_common = edge.target.name in reader.languages[edge.target.language].builtin_methods
    is_ruled_out = edge.reason == UNLIKELY and (edge.through or edge.is_contested or not is_common)
    return not (is_ruled_out or is_old_migration(edge.written.document.path) or _is_on_an_object(reader, edge))


def _is_on_an_object(reader: Reader, edge: Edge) -> bool:
    """Whether the symbol belongs to a module that is nowhere a value, and so cannot have this member or keyword."""
    snapshot, target, site = reader.snapshot, edge.target, edge.written
    language, words = reader.languages[target.language], dotted_name(site)
    is_held = words[1:] or (target.is_callable and site.is_keyword)
    if edge.through or edge.named or target.qualifier or not (language.models and is_held and site.document.language):
        return False
    # A script with no exports declares globals.
    is_global = language.default_exports and not language.is_public(target)
    is_imported = any(word in imported_names(snapshot, site.document) for word in words[:-1][-2:])
    return not (is_global or is_imported or may_load_any(site.document) or holders_of(snapshot, target))


def _is_variable(edge: Edge, binding: Binding) -> bool:
    """It may hold the symbol, but has a name of its own."""
    is_own = binding.local or any(one.kind in ("variable", "constant", "field") for one in binding.symbols)
    return bool(is_own) and not binding.unbound and edge.written.role == "call"
