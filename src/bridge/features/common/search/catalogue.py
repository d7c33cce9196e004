"""The search tables as one snapshot sees them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from bridge.base.facts.passages import PASSAGE_BITS, Card
from bridge.base.records import Symbol
from bridge.index.generated import is_built_path
from bridge.index.snapshot import Snapshot
from bridge.index.store.search import SearchTables


class Entry(NamedTuple):
    """One passage of one file. Files with the same name and text share their passages."""

    path: str
    passage: int
    card: Card

    @property
    def id(self) -> str:
        return f"{self.path}::{self.card.qualified}" if self.card.qualified else self.path


class Catalogue:
    def __init__(self, snapshot: Snapshot, tables: SearchTables, stored: Mapping[bytes, tuple[int, int]]) -> None:
        self.snapshot = snapshot
        self.tables = tables
        self.content_of = {path: stored[entry.digest][0] for path, entry in snapshot.entries.items()}
        self.sizes = dict(stored[entry.digest] for entry in snapshot.entries.values())
        """How many passages each content has."""
        self.passage_count = sum(self.sizes.values())

    @cached_property
    def paths_of(self) -> dict[int, list[str]]:
        paths: defaultdict[int, list[str]] = defaultdict(list)
        for path in sorted(self.content_of):
            paths[self.content_of[path]].append(path)
        return dict(paths)

    @cached_property
    def tests(self) -> frozenset[str]:
        return frozenset(filter(self.snapshot.is_test, self.content_of))

    @cached_property
    def secondary(self) -> frozenset[str]:
        """Tests, and what is built, generated or copied in: rarely the place to read or change."""
        return self.tests.union(filter(is_built_path, self.content_of))

    @cached_property
    def primary_contents(self) -> dict[int, str]:
        """Those of the other files, each with one of its paths."""
        return {content: path for path, content in self.content_of.items() if path not in self.secondary}

    def passage(self, path: str, number: int) -> int:
        return (self.content_of[path] << PASSAGE_BITS) + number

    def entries(self, places: Iterable[tuple[str, int]]) -> list[Entry]:
        """Of pairs of a path and a passage."""
        wanted = list(places)
        cards = self.tables.cards({passage for _, passage in wanted})
        return [Entry(path, passage, cards[passage]) for path, passage in wanted]

    def is_test(self, entry: Entry) -> bool:
        return entry.card.test or entry.path in self.tests

    def symbol(self, entry: Entry) -> Symbol:
        card, path = entry.card, entry.path
        return Symbol(
            id=entry.id,
            name=card.name or path.rpartition("/")[2],
            kind=card.kind,
            language=self.snapshot.language_of(path) or "",
            path=path,
            line=card.line,
            end_line=card.end_line,
            signature=card.signature,
        )
