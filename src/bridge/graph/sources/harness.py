"""What a test runner calls for a test: fixtures, set-up methods and the code around it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bridge.binding.hierarchy import Hierarchy
from bridge.binding.occurrences import Occurrence
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Document, Entity
from bridge.index.snapshot import folders_around
from bridge.model.records import Confidence
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader


class _Contents:
    """A file's tests and fixtures, by the file, class or `describe` block that holds them."""

    def __init__(self, document: Document) -> None:
        self.tests: defaultdict[Entity, list[Entity]] = defaultdict(list)
        self.fixtures: defaultdict[tuple[Entity, str], list[Entity]] = defaultdict(list)
        module = document.module
        for entity in document.entities():
            if entity.is_fixture:
                self.fixtures[entity.parent or module, _fixture_name(entity)].append(entity)
            elif entity.is_test_case:
                for holder in {module, entity.parent or entity, *document.around(entity.part.offset)} - {entity}:
                    self.tests[holder].append(entity)


class HarnessSource(EdgeSource):
    kinds = frozenset({"fixture", "setup"})

    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._contents: dict[str, _Contents] = {}

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        edges: list[Edge] = []
        async for target in paced(inquiry.targets):
            if target.is_fixture:
                edges += await self._automatic(target) + await self._requests(target)
            elif "setup" in inquiry.relation.kinds and not target.is_test_case:
                edges += await self._set_up_by(target)
        scope = inquiry.scope
        return [
            edge for edge in edges if not (scope and edge.site) or scope.admits_at(edge.site.document, edge.site.offset)
        ]

    async def _set_up_by(self, entity: Entity) -> list[Edge]:
        if entity.is_setup and self._reader.languages[entity.language].sets_up_package(entity):
            folder = posixpath.dirname(entity.path)
            beside = [path for path in self._reader.snapshot.under(folder) if posixpath.dirname(path) == folder]
            return [Edge(test, entity, "fixture") for test in self._in_files(beside)]
        if entity.is_setup:
            return [Edge(entity.parent or entity.document.module, entity, "setup")]
        if not ((entity.is_file or entity.is_type or entity.is_title) and entity.is_test):
            return []
        # Top-level code is often a table that only some of the tests read.
        confidence = "possible" if entity.is_file else "resolved"
        return [Edge(test, entity, "setup", confidence) for test in await self._tests_of(entity)]

    async def _tests_of(self, entity: Entity) -> list[Entity]:
        if not entity.is_type:
            return self._tests_in(entity)
        heirs = (await self._hierarchy.descendants([entity]))[entity]
        classes = (one for heir in (entity, *heirs) for one in self._hierarchy.order(heir))
        return [test for one in dict.fromkeys(classes) for test in self._tests_in(one)]

    def _tests_in(self, entity: Entity) -> list[Entity]:
        return self._contents_of(entity.document).tests[entity]

    def _contents_of(self, document: Document) -> _Contents:
        if document.path not in self._contents:
            self._contents[document.path] = _Contents(document)
        return self._contents[document.path]

    def _in_files(self, paths: Sequence[str]) -> list[Entity]:
        snapshot = self._reader.snapshot
        files = (self._reader.document(path) for path in paths if path in snapshot.entries and snapshot.is_test(path))
        return [test for file in files for test in self._tests_in(file.module)]

    def _is_shared(self, fixture: Entity) -> bool:
        return posixpath.basename(fixture.path) == self._reader.languages[fixture.language].shared_fixtures_file

    async def _automatic(self, fixture: Entity) -> list[Edge]:
        if _in_decorators(fixture, "autouse") is None:
            return []
        if self._is_shared(fixture) and not fixture.parent:
            tests = self._in_files(self._reader.snapshot.under(posixpath.dirname(fixture.path)))
        else:
            tests = await self._tests_of(fixture.parent or fixture.document.module)
        return [Edge(test, fixture, "fixture", "dispatch", through="injection") for test in tests]

    async def _requests(self, fixture: Entity) -> list[Edge]:
        snapshot, name = self._reader.snapshot, _fixture_name(fixture)
        paths = (path for path in snapshot.holding(name) if snapshot.language_of(path) == fixture.language)
        sites = [site async for path in paced(paths) for site in _asking_for(self._reader.document(path), name)]
        await self._hierarchy.load(map(_class_of, (site.caller for site in sites)))
        return [
            Edge(site.caller, fixture, "fixture", confidence, site, "injection")
            async for site in paced(sites)
            if site.caller != fixture and (confidence := self._visibility(fixture, name, site.caller))
        ]

    def _visibility(self, fixture: Entity, name: str, user: Entity) -> Confidence | None:
        """The nearest fixture of a name wins: the class's, the file's, then each shared file's on the way up."""
        snapshot, owner = self._reader.snapshot, _class_of(user)
        shared_file = self._reader.languages[fixture.language].shared_fixtures_file
        places = [*(self._hierarchy.order(owner) if owner else ()), user.document.module]
        places += filter(None, (snapshot.entity(posixpath.join(up, shared_file)) for up in folders_around(user.path)))
        for place in places:
            if own := [other for other in self._contents_of(place.document).fixtures[place, name] if other != user]:
                return "dispatch" if fixture in own else None
        # It is imported, comes from a plugin, or is supplied by a subclass or a nearer shared file.
        is_plugin = not (fixture.parent or snapshot.is_test(fixture.path))
        is_helper = not (posixpath.basename(fixture.path).startswith("test_") or self._is_shared(fixture))
        is_imported = any(one.name in (name, "*") for one in user.document.facts.imports)
        return "possible" if is_plugin or is_helper or is_imported or not user.is_test_case or owner else None


def _class_of(user: Entity) -> Entity | None:
    return parent if (parent := user.parent) and parent.is_type else None


def _asking_for(document: Document, name: str) -> Iterator[Occurrence]:
    """The parameters and the strings that ask for a fixture."""
    asked: set[Entity] = set()
    for offset in document.offsets_of(name):
        site = Occurrence(document, offset, name, "read")
        user, parameters = site.caller, site.caller.declaration.parameters
        if document.is_prose(offset):
            if document.data[offset - 1] in b"\"'" and document.is_captured("fixture_request", offset):
                yield site
        elif parameters and (user.is_fixture or user.is_test_case) and user not in asked and offset > user.part.offset:
            asked.add(user)
            yield from [site] if name in (*parameters.names, *parameters.keyword_only) else []


def _in_decorators(entity: Entity, capture: str) -> str | None:
    document, part = entity.document, entity.part
    if document.data.find(b"=", part.start, part.offset) < 0:  # With no keyword there, the file need not be parsed.
        return None
    return next(
        (document.text(*span) for span in document.spans_of(capture) if part.start <= span[0] < part.offset), None
    )


def _fixture_name(fixture: Entity) -> str:
    return _in_decorators(fixture, "fixture_name") or fixture.name
