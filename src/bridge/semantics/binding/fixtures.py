"""Which fixture a name means to a test."""

import posixpath
from collections import defaultdict

from bridge.index.document import Document, Entity
from bridge.index.snapshot import folders_around
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.reader import Reader


class Fixtures:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._by_file: dict[str, defaultdict[tuple[Entity, str], list[Entity]]] = {}

    def nearest(self, name: str, user: Entity) -> list[Entity]:
        """The class's, the file's, then each shared file's on the way up. The class's bases must be loaded."""
        snapshot, owner = self._reader.snapshot, class_of(user)
        shared_file = self._reader.languages[user.language].shared_fixtures_file
        places = [*(self._hierarchy.order(owner) if owner else ()), user.document.module]
        places += filter(None, (snapshot.entity(posixpath.join(up, shared_file)) for up in folders_around(user.path)))
        found = ([one for one in self._in(place.document)[place, name] if one != user] for place in places)
        return next(filter(None, found), list[Entity]())

    def _in(self, document: Document) -> defaultdict[tuple[Entity, str], list[Entity]]:
        if document.path not in self._by_file:
            own = self._by_file[document.path] = defaultdict(list)
            for one in (one for one in document.entities() if one.is_fixture):
                own[one.parent or document.module, fixture_name(one)].append(one)
        return self._by_file[document.path]


def class_of(user: Entity) -> Entity | None:
    return parent if (parent := user.parent) and parent.is_type else None


def in_decorators(entity: Entity, capture: str) -> str | None:
    document, part = entity.document, entity.part
    if (
        document.near(part.start, part.offset).find(b"=", part.start, part.offset) < 0
    ):  # With no keyword there, the file need not be parsed.
        return None
    return next(
        (document.text(*span) for span in document.spans_of(capture) if part.start <= span[0] < part.offset), None
    )


def fixture_name(fixture: Entity) -> str:
    return in_decorators(fixture, "fixture_name") or fixture.name
