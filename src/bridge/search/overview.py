"""A large folder as its files or subfolders, and which of them use which."""

from collections import defaultdict
from collections.abc import Iterable

from bridge.binding.binder import Binder, Binding
from bridge.model.discovery import Arrow
from bridge.model.figure import Node
from bridge.model.records import Confidence
from bridge.reading.reader import Reader
from bridge.search.catalogue import Catalogue
from bridge.search.folders import parts_of
from bridge.search.usage import Usage, usage_of

_MOST_FILES = 30
_MOST_PARTS = 24
_MOST_OUTSIDE = 20
_SITES_ASKED = 3

Contents = dict[Node, list[str]]
"""The files that each node stands for."""


async def overview(
    reader: Reader, binder: Binder, folder: str, files: list[str], catalogue: Catalogue
) -> tuple[Contents, list[Arrow]]:
    """Names suggest the edges, and a server is asked about a few sites of each."""
    inside = set(files)
    uses = list(_uses(reader, catalogue, await usage_of(catalogue), inside))
    outside = sorted({path for user, _, used in uses for path in (user, used)} - inside)
    contents = _parts(catalogue, "", outside, _MOST_OUTSIDE, asked=False)
    if len(files) > _MOST_FILES:
        contents = _parts(catalogue, folder, files, _MOST_PARTS, asked=True) | contents
    if sum(node.asked for node in contents) <= 1:
        own = {_file(catalogue, folder, path): [path] for path in files}
        contents = own | {node: paths for node, paths in contents.items() if not node.asked}
    node_of = {path: node for node, paths in contents.items() for path in paths}
    sites: defaultdict[tuple[Node, Node], list[tuple[str, int]]] = defaultdict(list)
    for user, offset, used in uses:
        if node_of[user] != node_of[used]:
            sites[node_of[user], node_of[used]].append((user, offset))
    places = {
        pair: [reader.document(user).place(offset) for user, offset in found[:_SITES_ASKED]]
        for pair, found in sorted(sites.items(), key=lambda item: -len(item[1]))
    }
    bindings = await binder.bind(place for asked in places.values() for place in asked)
    arrows = [
        Arrow(caller=user.id, callee=used.id, confidence=confidence)
        for (user, used), asked in places.items()
        if (confidence := _confidence(reader, [bindings[place] for place in asked], contents[used]))
        or (len(sites[user, used]) > _SITES_ASKED and (confidence := "possible"))
    ]
    return contents, arrows


def _uses(reader: Reader, catalogue: Catalogue, usage: Usage, inside: set[str]) -> Iterable[tuple[str, int, str]]:
    """Each user of a symbol, the place in it, and the symbol's file, where either file is inside."""
    for symbol, users in sorted(usage.users.items()):
        for user, offset in sorted(users.items()):
            ends = (user, symbol.path)
            if not inside.isdisjoint(ends) and all(
                reader.scope.admits(one, test=one in catalogue.tests) for one in ends
            ):
                yield user, offset, symbol.path


def _file(catalogue: Catalogue, folder: str, path: str) -> Node:
    label = path.removeprefix(f"{folder}/")
    return Node(id=path, label=label, kind="file", path=path, test=path in catalogue.tests, asked=True)


def _parts(catalogue: Catalogue, top: str, paths: list[str], most: int, *, asked: bool) -> Contents:
    weights = {path: float(path not in catalogue.secondary) for path in paths}
    contents: Contents = {}
    for folder, files in parts_of(top, weights, most).items():
        name, test = f"{folder or '.'}/", catalogue.tests.issuperset(files)
        contents[Node(id=name, label=name, kind="folder", path=folder, test=test, asked=asked)] = files
    return contents


def _confidence(reader: Reader, bindings: list[Binding], files: list[str]) -> Confidence | None:
    if any(symbol.path in files for binding in bindings for symbol in binding.symbols):
        return "resolved"
    for binding in bindings:
        if binding.gap:
            reader.caveats.add(binding.gap)
    return "possible" if any(binding.gap or binding.unbound for binding in bindings) else None
