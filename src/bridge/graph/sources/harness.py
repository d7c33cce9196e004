"""What a test runner calls without the test naming it: fixtures, set-up methods and the code around a test."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from bridge.binding.hierarchy import Hierarchy
from bridge.graph.chains import Link
from bridge.index.document import Document, Entity
from bridge.query.query import Query
from bridge.testing.recognition import is_fixture, is_setup, is_test_case
from bridge.model.records import Confidence

_GIVEN_NAME = re.compile(r"fixture\((?:[^()]|\([^()]*\))*?\bname\s*=\s*[\"'](\w+)")
_AUTOUSE = re.compile(r"\bautouse\s*=\s*True")
_ASKED_BY_STRING = re.compile(rb"(?:usefixtures|getfixturevalue|lazy_fixture|\blf)\([^()]*$")


def folders_around(path: str) -> list[str]:
    """From the nearest up to the root."""
    return [folder := posixpath.dirname(path), *(folders_around(folder) if folder else ())]


class _Contents:
    """A file's tests and fixtures, by the file, class or `describe` block that holds them."""

    def __init__(self, document: Document) -> None:
        self.tests: defaultdict[Entity, list[Entity]] = defaultdict(list)
        self.fixtures: defaultdict[tuple[Entity, str], list[Entity]] = defaultdict(list)
        for entity in document.entities():
            if is_fixture(entity):
                self.fixtures[entity.parent or document.module, _fixture_name(entity)].append(entity)
            elif is_test_case(entity):
                for holder in {document.module, entity.parent or entity, *document.around(entity.part.offset)} - {
                    entity
                }:
                    self.tests[holder].append(entity)


class Harness:
    def __init__(self, query: Query) -> None:
        self._query = query
        self._hierarchy = query.shared(Hierarchy)
        self._heirs: dict[Entity, list[Entity]] = {}
        self._contents: dict[str, _Contents] = {}
        self._served: dict[Entity, list[Link]] = {}

    async def served_by(self, entities: Sequence[Entity]) -> dict[Entity, list[Link]]:
        """For each symbol, the tests and fixtures that the runner runs it for."""
        new = [entity for entity in entities if entity not in self._served]
        await self.load(new)
        self._served |= {entity: list(self._links(entity)) for entity in new}
        return {entity: self._served[entity] for entity in entities}

    async def load(self, entities: Sequence[Entity]) -> None:
        """Find the subclasses of the test classes that these symbols are or belong to."""
        classes = {one if one.is_type else one.parent for one in entities if one.is_test}
        wanted = [one for one in classes if one and one.is_type and one not in self._heirs]
        await self._hierarchy.load(wanted)
        self._heirs |= {one: list(below) for one, below in (await self._hierarchy.descendants(wanted)).items()}

    def heirs(self, test: Entity) -> list[Entity]:
        """The classes that inherit a test method, and so run it again."""
        below = self._heirs.get(test.parent, ()) if test.parent else ()
        return [one for one in below if self._hierarchy.has(one, test)]

    def _links(self, entity: Entity) -> Iterator[Link]:
        if is_fixture(entity):
            yield from self._requests(entity)
        elif is_test_case(entity):
            return
        elif is_setup(entity):
            if entity.name == "TestMain":
                beside = self._query.snapshot.under(posixpath.dirname(entity.path))
                yield from self._in_files([p for p in beside if posixpath.dirname(p) == posixpath.dirname(entity.path)])
            elif entity.kind != "constructor" or entity.language != "python":
                yield Link(entity.parent or entity.document.module, "setup")
        elif entity.is_test and (entity.is_file or entity.is_type or entity.is_title):
            # Top-level code is often a table that only some of the tests read.
            confidence = "possible" if entity.is_file else "resolved"
            yield from (Link(test, "setup", confidence) for test in self._tests_of(entity))

    def _tests_of(self, entity: Entity) -> list[Entity]:
        if not entity.is_type:
            return self._tests_in(entity)
        classes = (one for heir in (entity, *self._heirs.get(entity, ())) for one in self._hierarchy.order(heir))
        return [test for one in dict.fromkeys(classes) for test in self._tests_in(one)]

    def _tests_in(self, entity: Entity) -> list[Entity]:
        return self._contents_of(entity.document).tests[entity]

    def _contents_of(self, document: Document) -> _Contents:
        if document.path not in self._contents:
            self._contents[document.path] = _Contents(document)
        return self._contents[document.path]

    def _in_files(self, paths: Sequence[str]) -> Iterator[Link]:
        snapshot = self._query.snapshot
        for path in paths:
            if path in snapshot.entries and snapshot.is_test(path):
                yield from (Link(test, "fixture") for test in self._tests_in(self._query.document(path).module))

    def _requests(self, fixture: Entity) -> Iterator[Link]:
        snapshot, name = self._query.snapshot, _fixture_name(fixture)
        if _AUTOUSE.search(_decorators(fixture)):
            if fixture.path.endswith("conftest.py"):
                yield from self._in_files(snapshot.under(posixpath.dirname(fixture.path)))
            else:
                yield from (Link(test, "fixture") for test in self._tests_of(fixture.parent or fixture.document.module))
        for path in snapshot.holding(name):
            if snapshot.language_of(path) != fixture.language:
                continue
            document = self._query.document(path)
            for user in dict.fromkeys(_users(document, name)):
                if user != fixture and (confidence := self._visibility(fixture, name, user)):
                    yield Link(user, "fixture", confidence)

    def _visibility(self, fixture: Entity, name: str, user: Entity) -> Confidence | None:
        """The nearest fixture of a name wins: the class's, the file's, then each conftest.py on the way up."""
        snapshot = self._query.snapshot
        owner = user.parent if user.parent and user.parent.is_type else None
        places = [*(self._hierarchy.order(owner) if owner else ()), user.document.module]
        places += filter(None, (snapshot.entity(posixpath.join(up, "conftest.py")) for up in folders_around(user.path)))
        for place in places:
            if own := [other for other in self._contents_of(place.document).fixtures[place, name] if other != user]:
                return "resolved" if fixture in own else None
        # It is imported, comes from a plugin, or is supplied by a subclass or a nearer conftest.py.
        is_plugin = not (fixture.parent or snapshot.is_test(fixture.path))
        is_shared = not fixture.path.rpartition("/")[2].startswith("test_") and not fixture.path.endswith("conftest.py")
        is_imported = any(one.name in (name, "*") for one in user.document.facts.imports)
        return "possible" if is_plugin or is_shared or is_imported or not is_test_case(user) or owner else None


def _users(document: Document, name: str) -> Iterator[Entity]:
    for offset in document.offsets_of(name):
        user = document.enclosing(offset)
        if document.is_prose(offset):
            if _ASKED_BY_STRING.search(document.data[max(offset - 200, 0) : offset]):
                yield user
        elif (parameters := user.declaration.parameters) and (is_fixture(user) or is_test_case(user)):
            yield from [user] if name in (*parameters.names, *parameters.keyword_only) else []


def _decorators(entity: Entity) -> str:
    return entity.document.text(entity.part.start, entity.part.offset)


def _fixture_name(fixture: Entity) -> str:
    given = _GIVEN_NAME.search(_decorators(fixture))
    return given[1] if given else fixture.name
