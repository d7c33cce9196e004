"""A server binds a call by the part of a type that it knows, as `A` of `A | Unknown`. That is no proof of the rest."""

import re
from collections import defaultdict
from collections.abc import Iterable

from bridge.base.records import Gap
from bridge.base.source import Place
from bridge.index.document import Entity
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.shape import arguments_fit
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers

_UNKNOWN_PART = re.compile(
    r"(?:^|\n|\) \| )(?:Unknown|Any|\.\.\. omitted \d+ union elements?)(?: \| |$|\n)|\bDivergent\b"
)
"""ty leaves out the end of a long union. The parts of a recursive type, which has `Divergent`, vary from run to run."""


class PartialTypes:
    def __init__(self, reader: Reader, servers: Servers) -> None:
        self._reader = reader
        self._servers = servers

    async def open_to(self, calls: Iterable[tuple[Entity, Occurrence]]) -> dict[tuple[Entity, Occurrence], Gap | None]:
        """Those pairs of a member and a call bound elsewhere whose receiver may still be of the member's class.

        With a gap, the server did not say what it knows of the type.
        """
        asked: list[tuple[Entity, Occurrence]] = []
        async for member, call in paced(calls):
            language, receiver = self._reader.languages[call.document.language], call.receiver
            is_own = receiver and receiver.word in (*language.self_names, *language.super_names)
            may_be_partial = receiver and not (language.typed or is_own or receiver.word[:1].isupper())
            if call.call and may_be_partial and arguments_fit(member, call, language):
                asked.append((member, call))
        by_language: defaultdict[str, set[Place]] = defaultdict(set)
        for _, call in asked:
            by_language[call.document.language].add(call.place)
        said: dict[Place, str | Gap] = {}
        for language, places in by_language.items():
            said |= await self._servers.of(language).hovers(sorted(places))
        found: dict[tuple[Entity, Occurrence], Gap | None] = {}
        async for member, call in paced(asked):
            reply = said[call.place]
            if isinstance(reply, Gap) and reply.reason != "unsupported":
                self._reader.caveats.add(reply)
                found[member, call] = reply
            elif isinstance(reply, str) and _UNKNOWN_PART.search(reply):
                found[member, call] = None
        return found
