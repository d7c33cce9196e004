"""A server binds a call by the part of a type that it knows, as `A` of `A | Unknown`. That is no proof of the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.likelihood import words
from bridge.binding.occurrences import Occurrence
from bridge.index.document import Entity
from bridge.model.source import Place
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.reading.servers import Servers

_MOST_QUESTIONED = 40
_UNKNOWN_PART = re.compile(r"(?:^|\n|\) \| )(?:Unknown|Any)(?: \| |$|\n)")


class PartialTypes:
    def __init__(self, reader: Reader, servers: Servers, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._servers = servers
        self._hierarchy = hierarchy

    async def open_to(self, calls: Iterable[tuple[Entity, Occurrence]]) -> set[tuple[Entity, Occurrence]]:
        """Those pairs of a member and a call bound elsewhere whose receiver may still be of the member's class."""
        by_member: defaultdict[Entity, list[Occurrence]] = defaultdict(list)
        async for member, call in paced(calls):
            language, receiver = self._reader.languages[call.document.language], call.receiver
            is_own = receiver and receiver.word in (*language.self_names, *language.super_names)
            if call.call and receiver and not (language.typed or is_own or receiver.word[:1].isupper()):
                by_member[member].append(call)
        asked = {member: self._likeliest(member, own) async for member, own in paced(by_member.items())}
        by_language: defaultdict[str, set[Place]] = defaultdict(set)
        for call in (call for own in asked.values() for call in own):
            by_language[call.document.language].add(call.place)
        said: dict[Place, object] = {}
        for language, places in by_language.items():
            said |= await self._servers.of(language).hovers(sorted(places))
        return {
            (member, call)
            for member, own in asked.items()
            for call in own
            if isinstance(text := said[call.place], str) and _UNKNOWN_PART.search(text)
        }

    def _likeliest(self, member: Entity, calls: list[Occurrence]) -> list[Occurrence]:
        """Of a common name, only the calls on something that is named after the class or one of its bases."""
        if len(calls) <= _MOST_QUESTIONED:
            return calls
        owner = self._hierarchy.owner(member)
        classes = frozenset[str]().union(*(words(one.name) for one in (self._hierarchy.order(owner) if owner else ())))
        return [one for one in calls if one.call and words(one.call.receiver) & classes][:_MOST_QUESTIONED]
