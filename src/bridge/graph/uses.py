"""The uses of a symbol that stands between a site and the symbol asked about, as one source finds them."""

from bridge.graph.edges import Edge
from bridge.graph.relations import ROLES, Relation
from bridge.graph.source import EdgeSource, Inquiry
from bridge.index.document import Entity

_IN_CODE = Relation(ROLES - {"import"}, needs_site=True)


class Intermediates:
    def __init__(self, names: EdgeSource) -> None:
        self._names = names
        self._uses: dict[Entity, list[Edge]] = {}

    async def uses_of(self, symbol: Entity) -> list[Edge]:
        if symbol not in self._uses:
            claims = await self._names.incoming(Inquiry([symbol], _IN_CODE, None, {}), {symbol: ()})
            self._uses[symbol] = [one for one in claims if isinstance(one, Edge) and one.site and not one.is_aside]
        return self._uses[symbol]
