"""Large folders as their files or subfolders, and which files use which."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from bridge.base.records import Confidence
from bridge.base.results.figure import FigureEdge, Node
from bridge.features.common.search.catalogue import Catalogue
from bridge.features.common.search.usage import Usage, usage_of
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.module_uses import imports_in
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_MOST_FILES = 30
_MOST_PARTS = 24
_MOST_OUTSIDE = 16
_SITES_ASKED = 3

Sites = dict[tuple[str, str], list[int]]
"""By a file and one that it uses: the offsets at which it does."""


class Overview(NamedTuple):
    parts: list[Node]
    files: dict[str, Node]
    uses: list[FigureEdge]
    """Between files."""


async def overview(reader: Reader, binder: Binder, folders: Mapping[str, list[str]], catalogue: Catalogue) -> Overview:
    """`folders` has the files of each. A use has at least one end among them."""
    inside = {path for files in folders.values() for path in files}
    uses = await _uses(reader, binder, catalogue, inside)
    outside = sorted({path for use in uses for path in (use.caller, use.callee)} - inside)
    contents = _parts(catalogue, "", outside, _MOST_OUTSIDE, asked=False)
    for folder, files in folders.items():
        is_small = len(set(files) - catalogue.tests) <= _MOST_FILES and len(files) <= 2 * _MOST_FILES
        parts = {} if is_small else _parts(catalogue, folder, files, _MOST_PARTS, asked=True)
        contents |= parts if len(parts) > 1 else {_file(catalogue, folder, path, True): [path] for path in files}
    nodes = {
        path: replace(_file(catalogue, "", path, part.asked), part_of=part.id)
        for part, paths in contents.items()
        for path in paths
    }
    kept = {node.part_of for node in nodes.values()}
    return Overview([part for part in contents if part.id in kept], nodes, uses)


async def _uses(reader: Reader, binder: Binder, catalogue: Catalogue, inside: set[str]) -> list[FigureEdge]:
    """Imports are resolved from the tree. A server is asked about names that need none, as within a Go package."""

    def is_wanted(pair: tuple[str, str]) -> bool:
        admitted = (reader.scope.admits(path, test=path in catalogue.tests) for path in pair)
        return not inside.isdisjoint(pair) and all(admitted)

    def edge(pair: tuple[str, str], offsets: list[int], confidence: Confidence) -> FigureEdge:
        lines = tuple(map(reader.document(pair[0]).line_of, offsets))
        return FigureEdge(caller=pair[0], callee=pair[1], confidence=confidence, lines=lines)

    usage = await usage_of(catalogue)
    named = await _named(usage)
    imported: Sites = defaultdict(list)
    async for user in paced(sorted(catalogue.content_of)):
        for offset, files in imports_in(reader.snapshot, user):
            # Of a package's files, those whose symbols the user names.
            meant = [file for file in files if (user, file) in named] or files[:1]
            for pair in filter(is_wanted, ((user, file) for file in meant)):
                imported[pair].append(offset)
    unexplained = filter(is_wanted, sorted(usage.without_import - imported.keys()))
    places = {pair: [reader.document(pair[0]).place(at) for at in named[pair][:_SITES_ASKED]] for pair in unexplained}
    bindings = await binder.bind(place for asked in places.values() for place in asked)
    return [edge(pair, offsets, "resolved") for pair, offsets in imported.items()] + [
        edge(pair, named[pair], confidence)
        for pair, asked in places.items()
        if (confidence := _confidence(reader, [bindings[place] for place in asked], pair[1]))
        or (len(named[pair]) > _SITES_ASKED and (confidence := "possible"))
    ]


async def _named(usage: Usage) -> Sites:
    sites: Sites = defaultdict(list)
    async for symbol, users in paced(sorted(usage.users.items())):
        for user, offset in users.items():
            sites[user, symbol.path].append(offset)
    return sites


def _file(catalogue: Catalogue, folder: str, path: str, asked: bool) -> Node:
    label = path.removeprefix(f"{folder}/")
    return Node(id=path, label=label, kind="file", path=path, test=path in catalogue.tests, asked=asked)


def _parts(catalogue: Catalogue, top: str, paths: list[str], most: int, *, asked: bool) -> dict[Node, list[str]]:
    weights = {path: float(path not in catalogue.secondary) for path in paths}
    contents: dict[Node, list[str]] = {}
    for folder, files in parts_of(top, weights, most).items():
        name, test = f"{folder or '.'}/", catalogue.tests.issuperset(files)
        below = sum(path.startswith(f"{folder}/" * bool(folder)) for path in catalogue.content_of)
        # Named as the whole folder, a few of its files would lend it their dependencies.
        label = name if len(files) == below else f"{name} ({len(files)} of {below} files)"
        contents[Node(id=name, label=label, kind="folder", path=folder, test=test, asked=asked, files=below)] = files
    return contents


def _confidence(reader: Reader, bindings: list[Binding], file: str) -> Confidence | None:
    if any(symbol.path == file for binding in bindings for symbol in binding.symbols):
        return "resolved"
    for binding in bindings:
        if binding.gap:
            reader.caveats.add(binding.gap)
    return "possible" if any(binding.gap or binding.unbound for binding in bindings) else None


def parts_of(top: str, weights: Mapping[str, float], most: int) -> dict[str, list[str]]:
    """The files of each part. The top folder is opened, then the heaviest parts, while there are at most `most`.

    A folder that was opened stays as the part that holds its own files.
    """
    parts = _opened(top, list(weights))
    settled = {top}
    while weighed := {
        name: sum(weights[path] for path in paths) for name, paths in parts.items() if name not in settled
    }:
        heaviest = max(weighed, key=weighed.__getitem__)
        if weighed[heaviest] * most <= sum(weights.values()):
            break
        settled.add(heaviest)
        inner = _opened(heaviest, parts[heaviest])
        if len(parts) + len(inner) - 1 <= most:
            del parts[heaviest]
            parts |= inner
    return parts


def _opened(folder: str, paths: list[str]) -> dict[str, list[str]]:
    prefix = f"{folder}/" if folder else ""
    parts: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        name, is_deeper, _ = path.removeprefix(prefix).partition("/")
        parts[prefix + name if is_deeper else folder].append(path)
    return dict(parts)
