"""Whether a server takes the type of a function's result from its body."""

from typing import Literal

from bridge.base.records import Gap
from bridge.base.source import Source
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot
from bridge.languages.registry import language_at
from bridge.semantics.objections import diagnose
from bridge.semantics.servers import Servers


async def types_checked(
    servers: Servers, snapshot: Snapshot, document: Document
) -> Literal["none", "declared", "inferred"]:
    """A server that does not say is taken to infer, which leaves nothing out."""
    path, probe = document.path, language_at(snapshot, document.path).inference_probe
    reply = (await diagnose(servers, snapshot, [path], {path: Source(path, probe.encode())}))[path] if probe else None
    if reply is None or isinstance(reply, Gap):
        return "inferred"
    lines, last = {one.line for one in reply if one.severity == "error"}, probe.count("\n")
    return "inferred" if last in lines else "declared" if last - 1 in lines else "none"
