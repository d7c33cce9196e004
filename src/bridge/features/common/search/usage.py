"""Which files use which symbols, judged by names and imports alone, so that it needs no server."""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from bridge.base.facts import Import
from bridge.base.facts.passages import Links, Mention
from bridge.features.common.search.catalogue import Catalogue
from bridge.index.modules import module_path
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.imports import files_of_module, submodule_of
from bridge.semantics.pacing import paced

_FILES_AT_ONCE = 200
_MOST_NAMESAKES = 3


class SharedName(NamedTuple):
    path: str
    number: int
    """Of its passage."""


class Usage:
    def __init__(self, catalogue: Catalogue) -> None:
        self.users: defaultdict[SharedName, dict[str, int]] = defaultdict(dict)
        """For each symbol, the other files that name it, each with the offset of one such place."""
        self.without_import: set[tuple[str, str]] = set()
        """Each file that names another's symbol with no import of the name, and that other file."""
        self.declared: dict[str, list[SharedName]] = {}
        self.lines: dict[str, int] = {}
        self._catalogue = catalogue
        self._by_name: defaultdict[tuple[str, str], list[SharedName]] = defaultdict(list)

    def declare(self, path: str, links: Links) -> None:
        family = self._catalogue.snapshot.family_of(path)
        self.lines[path] = links.lines
        self.declared[path] = [SharedName(path, number) for _, number in links.declared]
        for (name, _), symbol in zip(links.declared, self.declared[path], strict=True):
            self._by_name[family, name].append(symbol)

    def resolve(self, path: str, links: Links) -> None:
        family = self._catalogue.snapshot.family_of(path)
        for mention in links.mentions:
            if namesakes := self._by_name.get((family, mention.name)):
                meant = self._meant(path, links, mention, namesakes)
                for symbol in meant if len(meant) <= _MOST_NAMESAKES else ():
                    self.users[symbol].setdefault(path, mention.offset)
                    if not mention.source:
                        self.without_import.add((path, symbol.path))

    def users_of_file(self, path: str) -> set[str]:
        return {user for symbol in self.declared[path] for user in self.users.get(symbol, ())}

    def _imported(self, path: str, imports: list[Import], symbols: list[SharedName]) -> list[SharedName]:
        """Those in the imported files, or else inside an imported package, which may hand them on."""
        snapshot = self._catalogue.snapshot
        files = {
            file
            for one in imports
            for file in submodule_of(snapshot, path, one) or files_of_module(snapshot, path, one.module)
        }
        if direct := [one for one in symbols if one.path in files]:
            return direct
        packages = tuple(f"{module_path(file).removesuffix('/lib')}/".lstrip("/") for file in files)
        return [one for one in symbols if one.path.startswith(packages)]

    def _meant(self, path: str, links: Links, mention: Mention, namesakes: list[SharedName]) -> list[SharedName]:
        aside, folder = self._catalogue.secondary, posixpath.dirname(path)
        others = [one for one in namesakes if one.path != path and (path in aside or one.path not in aside)]
        beside = [one for one in others if posixpath.dirname(one.path) == folder]
        if beside and not mention.source:
            return beside
        imported = self._imported(path, [mention.source] if mention.source else links.imports, others) if others else []
        if mention.source:
            return _nearest(path, imported)
        # A bare name is most often the language's own, unless it is near, imported with its module, or a type's.
        return imported or (others if len(others) == 1 and mention.name[0].isupper() else [])


def _nearest(path: str, symbols: list[SharedName]) -> list[SharedName]:
    if len(symbols) < 2:
        return symbols
    shared = [posixpath.commonprefix([path, symbol.path]).count("/") for symbol in symbols]
    most = max(shared)
    return [symbol for symbol, folders in zip(symbols, shared, strict=True) if folders == most]


@per_snapshot
def _usages(snapshot: Snapshot, catalogue: Catalogue) -> list[Usage]:
    return []


async def usage_of(catalogue: Catalogue) -> Usage:
    made = _usages(catalogue.snapshot, catalogue)
    if not made:
        usage = Usage(catalogue)
        contents = list(catalogue.paths_of)
        for step in (usage.declare, usage.resolve):
            for start in range(0, len(contents), _FILES_AT_ONCE):
                async for content, links in paced(
                    catalogue.tables.links(contents[start : start + _FILES_AT_ONCE]).items()
                ):
                    for path in catalogue.paths_of[content]:
                        step(path, links)
        made.append(usage)
    return made[0]
