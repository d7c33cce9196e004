"""What a test runner calls for a test: fixtures, set-up methods and the code around it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bridge.base.records import Confidence
from bridge.graph.edges import Edge
from bridge.graph.source import EdgeSource, Inquiry, Known
from bridge.index.document import Document, Entity
from bridge.languages.conventions import is_named_by_convention
from bridge.languages.imports import is_default_export
from bridge.languages.test_settings import folders_set_up_by, test_settings
from bridge.semantics.binding.fixtures import Fixtures, class_of, fixture_name, in_decorators
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class HarnessSource(EdgeSource):
    kinds = frozenset({"fixture", "setup"})

    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._fixtures = Fixtures(reader, hierarchy)
        self._tests: dict[str, defaultdict[Entity, list[Entity]]] = {}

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
        if folders := self._prepared_by(entity):
            tests = (test for folder in folders for test in self._in_files(self._reader.snapshot.under(folder)))
            return [Edge(test, entity, "setup", "possible") for test in dict.fromkeys(tests)]
        if entity.is_setup:
            return [Edge(entity.parent or entity.document.module, entity, "setup")]
        if not ((entity.is_file or entity.is_type or entity.is_title) and entity.is_test):
            return []
        # Top-level code is often a table that only some of the tests read.
        confidence = "possible" if entity.is_file else "resolved"
        return [Edge(test, entity, "setup", confidence) for test in await self._tests_of(entity)]

    def _prepared_by(self, entity: Entity) -> list[str]:
        """The folders for whose tests the runner loads a file, or calls a hook of its own in it."""
        snapshot, path = self._reader.snapshot, entity.path
        is_hook = self._is_shared(entity) and is_named_by_convention(snapshot, entity)
        is_loaded = entity.is_file or is_hook or (entity.is_setup and not entity.parent)
        if not (is_loaded or (not entity.qualifier and is_default_export(entity))):
            return []
        package = self._reader.languages[entity.language].has_submodules(path) and entity.is_test
        if package or self._is_shared(entity) or path in test_settings(snapshot):
            return [posixpath.dirname(path)]
        return folders_set_up_by(snapshot, path)

    async def _tests_of(self, entity: Entity) -> list[Entity]:
        if not entity.is_type:
            return self._tests_in(entity)
        if not self._reader.snapshot.entity(entity.id):  # A diff has deleted it.
            return []
        heirs = (await self._hierarchy.descendants([entity]))[entity]
        classes = (one for heir in (entity, *heirs) for one in self._hierarchy.order(heir))
        return [test for one in dict.fromkeys(classes) for test in self._tests_in(one)]

    def _tests_in(self, entity: Entity) -> list[Entity]:
        if entity.path not in self._tests:
            self._tests[entity.path] = _tests_by_holder(entity.document)
        return self._tests[entity.path][entity]

    def _in_files(self, paths: Sequence[str]) -> list[Entity]:
        snapshot = self._reader.snapshot
        files = (self._reader.document(path) for path in paths if path in snapshot.entries and snapshot.is_test(path))
        return [test for file in files for test in self._tests_in(file.module)]

    def _is_shared(self, fixture: Entity) -> bool:
        return posixpath.basename(fixture.path) == self._reader.languages[fixture.language].shared_fixtures_file

    async def _automatic(self, fixture: Entity) -> list[Edge]:
        if in_decorators(fixture, "autouse") is None:
            return []
        if self._is_shared(fixture) and not fixture.parent:
            tests = self._in_files(self._reader.snapshot.under(posixpath.dirname(fixture.path)))
        else:
            tests = await self._tests_of(fixture.parent or fixture.document.module)
        return [Edge(test, fixture, "fixture", "dispatch", through="injection") for test in tests]

    async def _requests(self, fixture: Entity) -> list[Edge]:
        snapshot, name = self._reader.snapshot, fixture_name(fixture)
        paths = (path for path in snapshot.holding(name) if snapshot.language_of(path) == fixture.language)
        sites = [site async for path in paced(paths) for site in _asking_for(self._reader.document(path), name)]
        await self._hierarchy.load(map(class_of, (site.caller for site in sites)))
        return [
            Edge(site.caller, fixture, "fixture", confidence, site, "injection")
            async for site in paced(sites)
            if site.caller != fixture and (confidence := self._visibility(fixture, name, site.caller))
        ]

    def _visibility(self, fixture: Entity, name: str, user: Entity) -> Confidence | None:
        snapshot, owner = self._reader.snapshot, class_of(user)
        if nearest := self._fixtures.nearest(name, user):
            return "dispatch" if fixture in nearest else None
        # It is imported, comes from a plugin, or is supplied by a subclass or a nearer shared file.
        is_plugin = not (fixture.parent or snapshot.is_test(fixture.path))
        is_helper = not (posixpath.basename(fixture.path).startswith("test_") or self._is_shared(fixture))
        is_imported = any(one.name in (name, "*") for one in user.document.facts.imports)
        return "possible" if is_plugin or is_helper or is_imported or not user.is_test_case or owner else None


def _tests_by_holder(document: Document) -> defaultdict[Entity, list[Entity]]:
    """A file's tests, by the file, class or `describe` block that holds them."""
    tests: defaultdict[Entity, list[Entity]] = defaultdict(list)
    module = document.module
    for entity in (one for one in document.entities() if one.is_test_case):
        for holder in {module, entity.parent or entity, *document.around(entity.part.offset)} - {entity}:
            tests[holder].append(entity)
    return tests


def _asking_for(document: Document, name: str) -> Iterator[Occurrence]:
    """The parameters and the strings that ask for a fixture."""
    asked: set[Entity] = set()
    for offset in document.offsets_of(name):
        site = Occurrence(document, offset, name, "read")
        user, parameters = site.caller, site.caller.declaration.parameters
        if document.is_prose(offset):
            if document.near(offset)[offset - 1] in b"\"'" and document.is_captured("fixture_request", offset):
                yield site
        elif parameters and (user.is_fixture or user.is_test_case) and user not in asked and offset > user.part.offset:
            asked.add(user)
            yield from [site] if name in (*parameters.names, *parameters.keyword_only) else []
