"""Settles most symbols by words, and asks the graph about those that words leave dead or in doubt."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from bridge.features.unused.judged import judged_in
from bridge.features.unused.liveness import PROGRAM, TESTS, Liveness, Node, Web
from bridge.features.unused.outside import Outside
from bridge.features.unused.ran import link_what_ran
from bridge.features.unused.words import link_code, link_strings, link_texts, path_word, user_at
from bridge.graph.edges import Edge
from bridge.graph.graph import CodeGraph
from bridge.graph.relations import NOTHING, UNREAD, Relation
from bridge.index.document import Document, Entity
from bridge.languages.conventions import is_found_by_convention
from bridge.languages.exposure import Exports, exposure_of
from bridge.languages.imports import DEFAULT, files_of_module, is_default_export
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.module_uses import whole_uses
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.recorded.recording import Recording

_KEEPS_ALIVE = Relation(frozenset({"call", "read", "write", "inherit", "type", "fixture"}), needs_site=True)
_MAY_KEEP_ALIVE = _KEEPS_ALIVE._replace(kinds=_KEEPS_ALIVE.kinds | UNREAD.kinds)
_MOST_FILES = 10_000
"""Summed over the symbols that are told from their namesakes."""


class Survey:
    def __init__(self, reader: Reader, graph: CodeGraph, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._graph = graph.cheap()
        self._exposures: dict[str, Exports] = {}
        self._outside = Outside(reader, hierarchy, self._exposures)
        self.web = Web()
        self.symbols: dict[str, Entity] = {}
        self.implied: set[str] = set()
        """Members that run unnamed, and so live and die with their type."""
        self.untold = 0
        """How many count as used because a namesake is, since telling them apart was too much work."""

    async def run(self, is_wanted: Callable[[Entity], bool], recording: Recording) -> Liveness:
        await self._link_words()
        reach = await self.web.reach()
        await self._bind(await self._namesakes(reach, is_wanted))
        await link_what_ran(self.web, recording, self.symbols, reach.tested)
        opened, searched = set(self.implied), set(self.implied)
        while True:
            reach = await self.web.reach()
            if unsettled := [one for id, one in self.symbols.items() if not reach.is_live(id) and id not in opened]:
                opened.update(one.id for one in unsettled)
                await self._open(unsettled)
                continue
            dead = [one for id, one in self.symbols.items() if id not in reach.by and id not in searched]
            if not (dead := [one for one in dead if is_wanted(one)]):
                return reach
            searched.update(one.id for one in dead)
            await self._add_unnamed_uses(dead)

    async def _link_words(self) -> None:
        reader, web = self._reader, self.web
        reader.account_for_unread([""])
        async for document in paced(map(reader.snapshot.document, reader.snapshot.entries)):
            family = reader.snapshot.family_of(document.path)
            if family not in self._exposures:
                self._exposures[family] = exposure_of(reader.snapshot, family)
            judged = list(judged_in(document, reader.languages[document.language], self._exposures[family]))
            self.symbols.update((one.id, one) for one in judged)
            for one in judged:
                self._add(one, self._exposures[family])
            link_code(web, document, judged)
            self._link_default_imports(document)
        names = set(web.quoted)
        async for document in paced(map(reader.snapshot.document, reader.snapshot.entries)):
            link_strings(web, document, self.symbols, names)
        await link_texts(web, reader)

    def _add(self, one: Entity, exposure: Exports) -> None:
        web, parent, language = self.web, one.parent, self._reader.languages[one.language]
        around: Node = parent.id if parent and parent.id in self.symbols else PROGRAM
        web.named[one.name.encode()].add(one.id)
        web.quoted[one.name.encode()].add(one.id)
        web.uses[path_word(one)].add(one.id)
        if around != PROGRAM:
            web.owners[one.id] = around
        if language.default_exports and not parent and is_default_export(one):
            web.uses[_default_of(one.path)].add(one.id)
        # A class inside a class is most often settings that a framework reads, such as `Meta`.
        is_settings = one.is_type and parent and parent.is_type and not language.typed
        implements = not language.virtual and _is_in_implementation_block(one)
        is_implied = one.kind == "constructor" or language.is_special(one) or is_settings or implements
        if is_implied or is_found_by_convention(self._reader.snapshot, one):
            web.uses[around].add(one.id)
            self.implied.add(one.id)

    def _link_default_imports(self, document: Document) -> None:
        """The importer chooses the name, so the file stands for it."""
        snapshot = self._reader.snapshot
        for one in document.facts.imports if self._reader.languages[document.language].default_exports else ():
            if one.name in ("", DEFAULT):
                files = files_of_module(snapshot, document.path, one.module)
                self.web.uses[TESTS if document.test else PROGRAM].update(map(_default_of, files))

    async def _namesakes(self, reach: Liveness, is_wanted: Callable[[Entity], bool]) -> Sequence[Entity]:
        """Those that may be alive only because another symbol has their name, the rarest names first."""
        snapshot, files = self._reader.snapshot, dict[Entity, int]()
        async for one in paced(self.symbols.values()):
            namesakes = self.web.quoted[one.name.encode()]
            if len(namesakes) < 2 or one.id not in reach.by or one.id in self.implied or not is_wanted(one):
                continue
            roles = (one.document.role_at(offset, one.name) for offset in one.document.offsets_of(one.name))
            if one.document.named(one.name)[1:] or all(role in ("declaration", "prose", "import") for role in roles):
                files[one] = len(snapshot.holding(one.name))
        rare = sorted(files, key=lambda one: (files[one], one.id))
        costs = accumulate(files[one] for one in rare)
        told = [one for one, cost in zip(rare, costs, strict=True) if cost <= _MOST_FILES]
        self.untold = len(rare) - len(told)
        return told

    async def _bind(self, symbols: Sequence[Entity]) -> None:
        """Their uses are then the graph's edges, not their name."""
        async for one, found in paced((await self._graph.incoming(symbols, _KEEPS_ALIVE)).items()):
            self.web.named[one.name.encode()].discard(one.id)
            for edge in found.edges:
                self._link(edge)
            if found.excluded and not found.edges and one.is_member and not self._reader.languages[one.language].typed:
                reason = "each use of its name is bound to another symbol, by types that were only inferred"
                self.web.may_use[PROGRAM].setdefault(one.id, reason)

    async def _add_unnamed_uses(self, symbols: Sequence[Entity]) -> None:
        """Those from other languages, under other names, and where no server reads."""
        async for one, found in paced((await self._graph.incoming(symbols, _MAY_KEEP_ALIVE)).items()):
            for edge in found.edges:
                if edge.through or edge.written.name != one.name:
                    self._link(edge)
            is_offered = not one.qualifier and self._reader.languages[one.language].is_public(one)
            for path, offset in whole_uses(self._reader.snapshot, one.path) if is_offered else ():
                document = self._reader.snapshot.document(path)
                reason = f"{path}:{document.line_of(offset)} hands its module on"
                self.web.may_use[user_at(document, offset, self.symbols)].setdefault(one.id, reason)

    def _link(self, edge: Edge) -> None:
        site = edge.written
        user = user_at(site.document, site.offset, self.symbols)
        if edge.confidence == "possible":
            self.web.may_use[user].setdefault(edge.target.id, f"{site.place.path}:{site.place.line} may use it")
        else:
            self.web.uses[user].add(edge.target.id)

    async def _open(self, symbols: Sequence[Entity]) -> None:
        web = self.web
        async for one, found in paced((await self._graph.incoming(symbols, NOTHING, unseen=True)).items()):
            for way in found.unseen:
                if way.reason == "entry_point":
                    web.enter([one.id, web.owners.get(one.id, one.id)])
                elif way.reason in ("framework", "syntax"):
                    web.enter([one.id])
                    if one.declaration.decorators and (owner := web.owners.get(one.id)):
                        web.may_use[PROGRAM].setdefault(owner, f"a framework may call its {one.name}")
                else:
                    web.may_use[PROGRAM][one.id] = way.detail
        for one, reason in (await self._outside.reasons(symbols)).items():
            web.may_use[PROGRAM].setdefault(one.id, reason)


def _default_of(path: str) -> Node:
    return f"<default of {path}>"


def _is_in_implementation_block(member: Entity) -> bool:
    """As in `impl Display for Order`, which needs the member whether or not code calls it."""
    blocks = member.document.bases_of(member.qualifier)
    return member.is_callable and any(each.start <= member.part.offset < each.end for each in blocks)
