"""`owners`: who CODEOWNERS names, and who wrote the lines."""

from collections import defaultdict
from collections.abc import Iterable

from bridge.base.records import Answer
from bridge.base.results.changes import Author, OwnersResult
from bridge.base.verbs import Owners
from bridge.features.common.arrange import paged
from bridge.features.common.history.git_access import Blame, ranked_owners
from bridge.features.common.query import Query
from bridge.index.git.repository import Commit
from bridge.index.git.since import Since
from bridge.semantics.selectors import Selected

_MOST_FILES_BLAMED = 200


async def owners(query: Query, verb: Owners) -> Answer[OwnersResult]:
    selected = await query.selection.declared(verb.symbols, paths=True)
    git = query.git
    since = await git.since(verb.since)
    files = [_files(query, one) for one in selected]
    samples = [_sample(query, paths) for paths in files]
    named = await git.owners(path for paths in files for path in paths)
    blames = await git.blames(path for paths in samples for path in paths)
    if any(files):
        git.note_if_no_codeowners()
    results: list[OwnersResult] = []
    for one, paths, sample in zip(selected, files, samples, strict=True):
        authors = _authors(c for path in sample if path in blames for c in _commits(one, blames[path], since))
        partly = f"authors are those of {len(sample)} of its {len(paths)} files; ask about a folder inside it"
        result = one.result(
            OwnersResult,
            owners=ranked_owners(named.get(path, ()) for path in paths),
            authors=paged(verb, authors),
            total=len(authors),
            detail=partly if len(sample) < len(paths) else one.detail,
        )
        results.append(result)
    return query.answer(results)


def _files(query: Query, one: Selected) -> list[str]:
    snapshot = query.snapshot
    if one.entity or one.path is None:
        return [one.entity.path] if one.entity else []
    if snapshot.is_file(one.path):
        return [one.path]
    return [path for path in snapshot.under(one.path) if query.scope.admits(path, test=snapshot.is_test(path))]


def _sample(query: Query, paths: list[str]) -> list[str]:
    """Of a large folder, source files at even steps."""
    if len(paths) > _MOST_FILES_BLAMED:
        paths = [path for path in paths if path in query.snapshot.entries] or paths
    count = min(len(paths), _MOST_FILES_BLAMED)
    return [paths[number * len(paths) // count] for number in range(count)]


def _commits(one: Selected, blame: Blame, since: Since | None) -> Iterable[Commit]:
    """One for each line."""
    commits = blame.commits[:-1]
    if (entity := one.entity) and not entity.is_file:
        line_of = entity.document.line_of
        commits = [c for part in entity.declaration.parts for c in blame.of(line_of(part.start), line_of(part.end - 1))]
    return (commit for commit in commits if not since or since.admits(blame.repository, commit))


def _authors(lines: Iterable[Commit]) -> list[Author]:
    by_author: defaultdict[str, list[Commit]] = defaultdict(list)
    for commit in lines:
        by_author[commit.author].append(commit)
    authors = (
        Author(author=name, lines=len(own), date=max(own, key=lambda c: c.time).date) for name, own in by_author.items()
    )
    return sorted(authors, key=lambda author: (author.lines, author.date), reverse=True)
