"""Works out ahead of time what walks and `callers` will ask of every symbol."""

from bridge.graph.graph import CodeGraph
from bridge.graph.relations import CALLS_AND_VALUES
from bridge.graph.walks.chains import with_holders
from bridge.graph.walks.dependents import Dependents
from bridge.graph.walks.spread import has_users, is_hub
from bridge.index.generated import is_bundled
from bridge.semantics.reader import is_installed
from bridge.semantics.scope import Scope


async def fill_file(graph: CodeGraph, dependents: Dependents, path: str) -> None:
    """A walk reaches a field only where it is asked about that. In a large tree it passes by a common name.

    A library that is copied in is the dearest code to work out, and is seldom changed.
    """
    reader = dependents.reader
    document = reader.document(path)
    if is_bundled(document) or is_installed(path):
        return
    code = [one for one in document.entities() if has_users(one) and one.kind != "field"]
    code = [one for one in code if dependents.is_walked_whole or not is_hub(dependents, one)]
    symbols = [document.module, *code]
    edges, served = await dependents.running(code), await dependents.served(symbols)
    own = (one for one in symbols if not one.is_test)
    await dependents.unseen({one: [*with_holders((*edges.get(one, ()), *served[one]))] for one in own})
    called = (one for one in code if one.is_callable and not one.is_test and dependents.is_walked_whole)
    await graph.incoming(called, CALLS_AND_VALUES, Scope(reader.snapshot), unseen=True)
