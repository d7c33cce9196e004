"""The files that make routes by way of another file's helper or loop. No search for a route's start finds them."""

from bridge.graph.http.routes.computed.edits import FactEdits
from bridge.graph.http.routes.computed.rewriting import Rewriter
from bridge.graph.http.routes.files import computing_files, facts_of
from bridge.semantics.parts import Semantics


async def homes_of(semantics: Semantics, family: str) -> frozenset[str]:
    """With those of the helpers and the loops. This is far less work than all of a family's routes."""
    files = await facts_of(semantics.reader, computing_files(semantics.reader.snapshot, family))
    rewriter = Rewriter(semantics, FactEdits(files))
    await rewriter.rewrite()
    return frozenset([*files, *rewriter.runs.paths])
