"""Methods whose name only one family of classes declares: in the tree, the standard library and the dependencies."""

from collections.abc import Iterable, Set

from bridge.index.document import Entity
from bridge.languages.language import standard_names
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.libraries import installed_names
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class SoleNames:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._installed: dict[str, Set[bytes] | None] = {}

    async def among(self, symbols: Iterable[Entity]) -> set[Entity]:
        reader, hierarchy = self._reader, self._hierarchy
        methods = [one for one in symbols if one.kind == "method" and reader.languages[one.language].models]
        methods = [one for one in methods if one.name not in standard_names(reader.languages[one.language])]
        owners = {
            one: set(map(hierarchy.owner, (m for m in reader.named(one.name, one.path) if _is_rival(m))))
            async for one in paced(methods)
        }
        owners = {one: own for one, own in owners.items() if None not in own}
        await hierarchy.load(owner for own in owners.values() for owner in own)
        found: set[Entity] = set()
        async for method, own in paced(owners.items()):
            # Each declares it, or overrides what one base declares.
            if own.intersection(*(hierarchy.lineage(owner) for owner in own if owner)):
                language = reader.languages[method.language]
                if language.models not in self._installed:
                    self._installed[language.models] = await installed_names(reader, language)
                installed = self._installed[language.models]
                found.update([method] if installed is not None and method.name.encode() not in installed else [])
        return found


def _is_rival(namesake: Entity) -> bool:
    """A field is one only if it holds something to call: it is declared in its class's body, or the class calls it."""
    if namesake.kind != "field":
        return namesake.is_member
    document, name = namesake.document, namesake.name
    is_called = any(
        (call := document.call_at(at))
        and call.receiver.isidentifier()
        and document.enclosing(at).parent == namesake.parent
        for at in document.offsets_of(name)
    )
    return is_called or not namesake.is_assigned
