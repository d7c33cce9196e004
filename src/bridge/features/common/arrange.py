"""The one place where rows are ordered, filtered by history and paged."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace

from bridge.base.records import CONFIDENCES, Confidence, Route, Site, Symbol
from bridge.base.results.changes import Affected, CoveringTest
from bridge.base.verbs import Listing, Ranked
from bridge.features.common.history.git_access import GitAccess
from bridge.semantics.pacing import paced

RowT = TypeVar("RowT", bound=Site | Symbol | Route)
T = TypeVar("T")


class Page(NamedTuple, Generic[RowT]):
    rows: tuple[RowT, ...]
    every: Sequence[RowT]
    """Before `limit` and `offset`."""


async def arrange(git: GitAccess, verb: Ranked[Any], batches: Sequence[Sequence[RowT]]) -> list[Page[RowT]]:
    """Each batch holds one result's rows, most relevant first."""
    if verb.rank == "path":
        batches = [sorted(rows, key=lambda row: (row.path, row.line)) for rows in batches]
    if verb.rank == "recent" or verb.since or verb.author:
        batches = await _by_history(git, verb, batches)
    if verb.owners:
        owners = await git.owners(row.path for rows in batches for row in rows)
        batches = [[replace(row, owners=owners.get(row.path)) for row in rows] for rows in batches]
        if owners:
            git.note_if_no_codeowners()
    return [Page(paged(verb, rows), rows) for rows in batches]


def paged(verb: Listing[Any], rows: Sequence[T]) -> tuple[T, ...]:
    return tuple(rows[verb.offset : verb.offset + verb.limit if verb.limit else None])


def doubtful_files(batches: Iterable[Iterable[Site | Affected | CoveringTest]]) -> set[str]:
    """Those of the rows that are only `possible`, and of the symbols on their way."""
    rows = [row for own in batches for row in own if row.confidence == "possible"]
    return {row.path for row in rows} | {
        step.partition("::")[0] for row in rows if not isinstance(row, Site) for step in row.chain
    }


def by_confidence(sites: Iterable[Site | Affected | CoveringTest]) -> dict[Confidence, int]:
    counts = Counter(site.confidence for site in sites)
    return {confidence: counts[confidence] for confidence in CONFIDENCES if counts[confidence]}


async def _by_history(git: GitAccess, verb: Ranked[Any], batches: Sequence[Sequence[RowT]]) -> list[list[RowT]]:
    """A site was last touched when its line was, and a symbol when any of its lines was."""
    since = await git.since(verb.since)
    blames = await git.blames(row.path for rows in batches for row in rows)
    arranged: list[list[RowT]] = []
    for rows in batches:
        kept: list[tuple[tuple[bool, int], RowT]] = []
        async for row in paced(rows):
            if not (blame := blames.get(row.path)):
                git.caveats.note("rows with no history are kept, unranked, whatever --since and --author say")
                kept.append(((False, 0), row))
                continue
            commits = set(blame.of(row.line, row.end_line if isinstance(row, Symbol) else row.line))
            last = max(commits, key=lambda commit: (commit.recency, commit.id))
            if (not since or since.admits(blame.repository, last)) and last.is_by(verb.author):
                kept.append((last.recency, replace(row, last_touched=last.touch)))
        if verb.rank == "recent":
            kept.sort(key=lambda pair: pair[0], reverse=True)
        arranged.append([row for _, row in kept])
    return arranged
