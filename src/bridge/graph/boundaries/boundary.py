"""What one kind of boundary is asked."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from bridge.base.records import Confidence, Gap, Role, Through
from bridge.index.document import Document, Entity
from bridge.semantics.binding.binder import Binding
from bridge.semantics.binding.judge import UNLIKELY
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope


class Crossing(NamedTuple):
    site: Occurrence
    target: Entity
    through: Through | None
    confidence: Confidence = "dispatch"
    gap: Gap | None = None
    reason: str | None = None
    is_call: bool = False
    """It runs code, whatever the role of its site."""


class WantedEnds(NamedTuple):
    roles: Collection[Role]
    scope: Scope | None = None
    callers: Mapping[str, Sequence[Entity]] | None = None
    """By path. Only sites in their code are wanted."""

    def admits_path(self, path: str) -> bool:
        return (self.callers is None or path in self.callers) and (not self.scope or self.scope.admits_path(path))

    def admits(self, document: Document, offset: int) -> bool:
        is_inside = self.callers is None or any(is_code_of(one, offset) for one in self.callers[document.path])
        return is_inside and (not self.scope or self.scope.admits_at(document, offset))


class Boundary:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    @property
    def is_present(self) -> bool:
        """Whether the tree may have one. Nothing else is asked if not."""
        raise NotImplementedError

    async def crossings(self, targets: Sequence[Entity], wanted: WantedEnds) -> Iterable[Crossing]:
        raise NotImplementedError

    async def reached_by(self, words: Collection[str], language: str) -> Iterable[Entity]:
        """The symbols that code with these words may call across it."""
        raise NotImplementedError

    async def entrances(self, targets: Sequence[Entity]) -> Iterable[tuple[Entity, str]]:
        """How code outside the tree may reach them."""
        return ()

    async def implementers(self, target: Entity) -> Mapping[Entity, Confidence]:
        return {}

    async def _sites(
        self,
        names: Iterable[str],
        families: Collection[str],
        wanted: WantedEnds,
        keeps: Callable[[Document], bool] = bool,
    ) -> list[Occurrence]:
        reader, snapshot, names = self._reader, self._reader.snapshot, set(names)
        for family in families if names else ():
            reader.account_for_unread(names, family, wanted.scope)
        pairs = [
            (name, path)
            for name in sorted(names)
            async for path in paced(snapshot.holding(name))
            if snapshot.family_of(path) in families and wanted.admits_path(path) and keeps(reader.document(path))
        ]
        found = await find_occurrences(reader, pairs, wanted.roles, None)
        return [site for sites in found.values() for site in sites if wanted.admits(site.document, site.offset)]


def is_code_of(caller: Entity, offset: int) -> bool:
    return caller.document.enclosing(offset).is_file if caller.is_file else caller.holds(offset)


def guess(site: Occurrence, target: Entity, through: Through, binding: Binding, *, likely: bool = True) -> Crossing:
    return Crossing(site, target, through, "possible", binding.gap, None if likely or binding.gap else UNLIKELY)
