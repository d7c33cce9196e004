"""Joins routers across files, to give each route the whole of its pattern."""

import posixpath
import re
from collections import defaultdict

from bridge.base import limits
from bridge.base.facts.routing import FILE_ROUTER, Mount, Name, RouteFacts, Router, RouterKey, Segment
from bridge.graph.http.routes.computed.edits import FactEdits
from bridge.graph.http.routes.computed.rewriting import Rewriter
from bridge.graph.http.routes.files import candidates, facts_of
from bridge.graph.http.routes.names import RouteNames, declared_value, is_constant
from bridge.graph.http.routes.views import library_members, narrow_to_classes
from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.caveats import Caveats
from bridge.semantics.parts import Semantics
from bridge.syntax.routes.constants import Constants
from bridge.syntax.routes.frameworks import frameworks

_MOST_PATTERNS = 200
_UNKNOWN = re.compile(r"\$\{([\w$]+(?:(?:\.|::)\w+)*)\}")
_UNKNOWN_PREFIX = Segment("${nested too deep}")

Segments = tuple[Segment, ...]
Turn = tuple[str, int, int]
"""A path, an offset, and which time a loop or a helper comes there."""


class Prefixes:
    """The routers of one family of languages. It holds nothing of a reader, so the next one can use it."""

    def __init__(self, files: dict[str, RouteFacts]) -> None:
        self.files = files
        self.parents: dict[RouterKey, list[tuple[RouterKey, bool]]] = defaultdict(list)
        """What a router is mounted on, and whether that replaces its own segments."""
        self.mounted_at: dict[RouterKey, Turn] = {}
        """Where each is first mounted."""
        self.foreign: list[tuple[RouterKey, str]] = []
        """Each router that something outside the tree is mounted on, with its framework."""
        self.everywhere: list[tuple[RouterKey, str]] = []
        self.imported: dict[RouterKey, RouterKey] = {}
        self.constants: dict[tuple[str, str], str] = {}
        self.unfollowed: list[str] = []
        self.outside: set[str] = set()
        """All that is mounted and was not found in the tree, as it is written."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Prefixes) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return len(self.files)

    def patterns(self, node: RouterKey, framework: str, caveats: Caveats) -> list[Segments]:
        known: dict[RouterKey, list[Segments]] = {}
        outer = (each for each, name in self.everywhere if name == framework and _is_below(node.path, each.path))
        nearest = max(outer, key=lambda each: len(posixpath.dirname(each.path)), default=None)
        starts = self._patterns(nearest, (), known) if nearest else [()]
        found = [start + rest for start in starts for rest in self._patterns(node, (), known) or [(_UNKNOWN_PREFIX,)]]
        what = f"{node.path}: a router there is mounted in over {{most}} ways, and the rest are not listed"
        return list(caveats.capped(found, _MOST_PATTERNS, what, "read the files that mount it"))

    def _patterns(
        self, node: RouterKey, inner: tuple[RouterKey, ...], known: dict[RouterKey, list[Segments]]
    ) -> list[Segments]:
        if node in known:
            return known[node]
        router = self.files[node.path].routers[node.router]
        own = [(self.filled(node.path, segment),) for segment in router.segments] or [()]
        default = self.imported.get(node) or (None if router.parent is None else RouterKey(node.path, router.parent))
        found: list[Segments] = []
        # A router that is mounted inside itself has no end of patterns. The shortest stand for them.
        for parents in (self.parents.get(node, []), [(default, False)] if default else []):
            for parent, replaces in parents:
                if parent != node and parent not in inner:
                    is_deep = len(inner) >= limits.NESTING_DEPTH
                    starts = [(_UNKNOWN_PREFIX,)] if is_deep else self._patterns(parent, (*inner, node), known)
                    found += [start + end for start in starts for end in ([()] if replaces else own)]
            if found:
                break
        # One more than the limit shows that it was passed.
        known[node] = list(dict.fromkeys(found if found or default else own))[: _MOST_PATTERNS + 1]
        return known[node]

    def above(self, node: RouterKey) -> set[RouterKey]:
        """It and every router that a request passes on its way there."""
        found, waiting = set[RouterKey](), [node]
        while waiting:
            if (one := waiting.pop()) not in found:
                found.add(one)
                waiting += self.outer(one)
        return found

    def order(self, node: RouterKey) -> list[Turn]:
        """The mounts that lead to it, from the root."""
        way = [node]
        while (outer := self.outer(way[-1])) and outer[0] not in way:
            way.append(outer[0])
        return [self.mounted_at[one] for one in reversed(way) if one in self.mounted_at]

    def outer(self, node: RouterKey) -> list[RouterKey]:
        """What it is mounted on, or else what it stands in."""
        parent = self.router(node).parent
        default = self.imported.get(node) or (None if parent is None else RouterKey(node.path, parent))
        return [mount for mount, _ in self.parents.get(node, ())] or ([default] if default else [])

    def router(self, node: RouterKey) -> Router:
        return self.files[node.path].routers[node.router]

    def filled(self, path: str, segment: Segment) -> Segment:
        return Segment(self.constants.get((path, segment.text), segment.text), segment.joins)


async def prefixes_of(semantics: Semantics, family: str) -> Prefixes:
    reader = semantics.reader
    prefixes = Prefixes(await facts_of(reader, candidates(reader.snapshot, family)))
    edits = FactEdits(prefixes.files)
    await Rewriter(semantics, edits).rewrite()
    prefixes.imported |= edits.parents
    names = RouteNames(reader, semantics.binder)
    await narrow_to_classes(prefixes.files, names, semantics.hierarchy)
    await _Linker(names, semantics.hierarchy, prefixes).link()
    return prefixes


class _Linker:
    def __init__(self, names: RouteNames, hierarchy: Hierarchy, prefixes: Prefixes) -> None:
        self._hierarchy = hierarchy
        self._reader = names.reader
        self._names = names
        self._prefixes = prefixes
        self._constants = Constants(
            lambda path, name, _: declared_value(
                names.imported(path, Name(name, 0)) or names.likeliest(path, name, is_constant)
            )
        )

    async def link(self) -> None:
        prefixes = self._prefixes
        unknown: list[tuple[str, Mount, Name]] = []
        for path, facts in prefixes.files.items():
            self._link_routers(path, facts)
            prefixes.mounted_at |= {RouterKey(path, router): (path, at, router) for router, at in facts.blocks}
            for mount in facts.mounts:
                if mount.target is None:
                    prefixes.everywhere.append((RouterKey(path, mount.parent), mount.framework))
                elif isinstance(mount.target, int):
                    self._mount(path, mount, RouterKey(path, mount.target))
                elif entity := self._names.imported(path, mount.target):
                    await self._mount_symbol(path, mount, entity)
                elif mount.target.is_module:
                    self._note_outside(path, mount, mount.target)
                    if self._may_be_ours(path, mount.target):
                        self._lose(path, mount, mount.target)
                else:
                    unknown.append((path, mount, mount.target))
        meanings = await self._names.meanings((path, name) for path, _, name in unknown)
        followed = {(path, mount.offset) for path, mount, name in unknown if meanings[path, name].entity}
        for path, mount, name in unknown:
            meaning = meanings[path, name]
            if meaning.gap:
                self._reader.caveats.add(meaning.gap)
            if meaning.entity:
                await self._mount_symbol(path, mount, meaning.entity)
                continue
            self._note_outside(path, mount, name)
            if not meaning.is_dependency and (path, mount.offset) not in followed:
                followed.add((path, mount.offset))
                self._lose(path, mount, name)

    def _link_routers(self, path: str, facts: RouteFacts) -> None:
        for index, router in enumerate(facts.routers):
            entity = router.imported and self._names.imported(path, router.imported)
            if entity and not entity.is_file and (node := self._node_of(entity)):
                self._prefixes.imported[RouterKey(path, index)] = node
            for segment in router.segments:
                if "${" in segment.text:
                    filled = _UNKNOWN.sub(lambda found: self._constant(path, found[1]), segment.text)
                    self._prefixes.constants[path, segment.text] = filled

    def _mount(self, path: str, mount: Mount, node: RouterKey | None) -> None:
        if node:
            self._prefixes.parents[node].append((RouterKey(path, mount.parent), mount.replaces))
            self._prefixes.mounted_at.setdefault(node, (path, mount.offset, mount.parent))

    async def _mount_symbol(self, path: str, mount: Mount, target: Entity) -> None:
        """A view set has the actions of its bases too, and a base outside the tree may have any."""
        has_bases = target.is_type and frameworks()[mount.framework].class_views
        if has_bases:
            await self._hierarchy.load([target])
            if not library_members(self._hierarchy, target, frameworks()[mount.framework])[1]:
                self._prefixes.foreign.append((RouterKey(path, mount.parent), mount.framework))
        for one in self._hierarchy.order(target) if has_bases else [target]:
            self._mount(path, mount, self._node_of(one))

    def _note_outside(self, path: str, mount: Mount, name: Name) -> None:
        self._prefixes.outside.add(name.text)
        self._prefixes.foreign.append((RouterKey(path, mount.parent), mount.framework))

    def _may_be_ours(self, path: str, module: Name) -> bool:
        """Unless it is written out, and starts with the name of no folder or file of the tree."""
        head = re.match(r"[\w@-]+", module.text)
        snapshot = self._reader.snapshot
        return not head or "${" in module.text or head[0] in _path_words(snapshot, snapshot.family_of(path))

    def _lose(self, path: str, mount: Mount, name: Name) -> None:
        """Without a prefix of its own, it is as likely middleware, and no pattern is the worse for it."""
        routers = self._prefixes.files[path].routers
        is_inline = any(router.parent == mount.parent for router in routers)
        if not is_inline and any(segment.text.strip("/^") for segment in routers[mount.parent].segments):
            line = self._reader.document(path).line_of(mount.offset)
            self._prefixes.unfollowed.append(f"{name.text} at {path}:{line}")

    def _node_of(self, entity: Entity) -> RouterKey | None:
        facts = self._prefixes.files.get(entity.path)
        if facts is None or entity.is_file:
            return RouterKey(entity.path, FILE_ROUTER) if facts else None
        offsets = {part.offset for part in entity.declaration.parts}
        return next(
            (RouterKey(entity.path, router) for offset, router in reversed(facts.named) if offset in offsets), None
        )

    def _constant(self, path: str, name: str) -> str:
        text, _ = self._constants.named(path, name)
        return f"${{{name}}}" if "${" in text else text


@per_snapshot
def _path_words(snapshot: Snapshot, family: str) -> frozenset[str]:
    paths = (path for path in snapshot.entries if snapshot.family_of(path) == family)
    return frozenset(part.partition(".")[0] for path in paths for part in path.split("/"))


def _is_below(path: str, neighbour: str) -> bool:
    folder = posixpath.dirname(neighbour)
    return not folder or path.startswith(f"{folder}/")
