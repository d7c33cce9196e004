"""The files that may declare routes, and what each says."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import partial

from anyio import to_thread

from bridge.base.facts.routing import RouteFacts
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, folders_around, per_snapshot
from bridge.index.tracing import note_whole
from bridge.semantics.reader import Reader
from bridge.syntax.routes.extract import extract_routes
from bridge.syntax.routes.frameworks import Framework, frameworks
from bridge.syntax.routes.values import components

_FILES_PER_TURN = 20
_MANIFEST = "package.json"


@per_snapshot
def candidates(snapshot: Snapshot, family: str) -> dict[str, tuple[str, ...]]:
    """For each file, the frameworks that the tree uses and whose words the file holds."""
    found: dict[str, tuple[str, ...]] = {}
    for framework in frameworks().values():
        if snapshot.config.family_of(framework.languages[0]) != family:
            continue
        signed = (_names(snapshot.document(path), framework) for path in _holding(snapshot, framework, framework.signs))
        if not framework.signs or any(signed):
            for path in {*_holding(snapshot, framework, framework.words), *routed_files(snapshot, framework)}:
                found[path] = (*found.get(path, ()), framework.name)
    return dict(sorted(found.items()))


def _holding(snapshot: Snapshot, framework: Framework, words: Iterable[str]) -> Iterator[str]:
    paths = (path for word in words for path in snapshot.holding(word))
    return (path for path in paths if snapshot.language_of(path) in framework.languages)


def _names(document: Document, framework: Framework) -> bool:
    """In code or in the name of a module, not just in a comment."""
    modules = (word for each in document.facts.imports for word in components(each.module))
    offsets = (offset for sign in framework.signs for offset in document.offsets_of(sign))
    return any(word in framework.signs for word in modules) or not all(map(document.is_prose, offsets))


def may_route_to(reader: Reader, path: str, names: Iterable[str]) -> bool:
    """Whether one of the names stands after the start of what may be a route. This needs no parse."""
    document = reader.document(path)
    hints = "|".join(
        frameworks()[name].hint for name in candidates(reader.snapshot, reader.snapshot.family_of(path))[path]
    )
    ends: dict[int, int] = {}
    for offset in sorted(offset for name in names for offset in document.offsets_of(name)):
        # A route's declaration starts in the function that names its handler, or outside any.
        around = (one.part.start for one in document.around(offset) if one.is_callable and one.part.offset != offset)
        ends[next(around, 0)] = offset
    starts = [one.start() for one in document.matches(re.compile(hints.encode()))] if ends else ()
    return any(start <= first <= end for start, end in ends.items() for first in starts)


async def facts_of(reader: Reader, paths: Iterable[str]) -> dict[str, RouteFacts]:
    """Of candidates. A file that could not be read in time, or at all, is a gap."""
    snapshot = reader.snapshot
    wanted = list(paths)

    def read(some: Iterable[str]) -> dict[str, RouteFacts]:
        return {path: route_facts(snapshot, path) for path in some}

    found = read(path for path in wanted if snapshot.cache.has_reading(_key(snapshot, path)))
    unread = [path for path in wanted if path not in found]
    for start in range(0, len(unread), _FILES_PER_TURN):
        if reader.overdue:
            detail = f"the time ran out with {len(unread) - start} files that may declare routes unread"
            reader.caveats.timed_out(detail)
            break
        found |= await to_thread.run_sync(read, unread[start : start + _FILES_PER_TURN])
    for path, facts in found.items():
        if facts.refused:
            language, fix = snapshot.language_of(path) or "", "have git ignore it, or search it with grep"
            reader.caveats.gap("unreadable", f"{path}: {facts.refused}", fix, language)
    return {path: found[path] for path in wanted if path in found}


def _key(snapshot: Snapshot, path: str) -> Hashable:
    return path, snapshot.entries[path].digest, candidates(snapshot, snapshot.family_of(path))[path]


@per_snapshot
def route_facts(snapshot: Snapshot, path: str) -> RouteFacts:
    note_whole(path)
    if path not in candidates(snapshot, snapshot.family_of(path)):
        return RouteFacts()
    return snapshot.cache.reading(_key(snapshot, path), partial(_read, snapshot, path))


def _read(snapshot: Snapshot, path: str) -> RouteFacts:
    document = snapshot.document(path)
    suggested = [frameworks()[name] for name in candidates(snapshot, snapshot.family_of(path))[path]]
    likely = [each for each in suggested if re.search(each.hint.encode(), document.data)]
    likely.sort(key=lambda framework: not _names(document, framework))
    if not likely or document.is_minified:
        return RouteFacts()
    placed = next((path_in_project(snapshot, each, path) for each in likely if each.files), path)
    return extract_routes(document.language, placed, document.data, likely)


def routed_files(snapshot: Snapshot, framework: Framework) -> list[str]:
    folders = _projects(snapshot, framework.name) if framework.files else ()
    paths = (path for folder in folders for path in snapshot.under(folder) if path in snapshot.entries)
    return [path for path in paths if framework.route_of(path_in_project(snapshot, framework, path))]


def path_in_project(snapshot: Snapshot, framework: Framework, path: str) -> str:
    projects = _projects(snapshot, framework.name)
    folder = next((folder for folder in folders_around(path) if folder in projects), "")
    return path.removeprefix(folder).lstrip("/")


@per_snapshot
def _projects(snapshot: Snapshot, framework: str) -> frozenset[str]:
    """The folders whose manifest depends on the framework."""
    depends = re.compile(rf'"{re.escape(frameworks()[framework].dependency)}"\s*:')
    manifests = (path for path in snapshot.paths if path.endswith(_MANIFEST))
    return frozenset(path.rpartition("/")[0] for path in manifests if depends.search(snapshot.setting_text(path)))


@per_snapshot
def root_modules(snapshot: Snapshot, framework: str) -> frozenset[str]:
    """Those that a setting names as the root of the site, each as a piece of a path: `/shop/urls/`."""
    setting = frameworks()[framework].root_setting
    assigned = re.compile(rf"""(?m)^\s*{setting}\s*=\s*["']([\w.]+)["']""".encode())
    paths = (path for path in (snapshot.holding(setting) if setting else ()) if not snapshot.is_test(path))
    modules = (module.decode() for path in paths for module in assigned.findall(snapshot.document(path).data))
    return frozenset(f"/{module.replace('.', '/')}/" for module in modules)


@per_snapshot
def computing_files(snapshot: Snapshot, family: str) -> list[str]:
    """Those in which a helper, a loop or a variable may give a route its handler."""
    found: list[str] = []
    for path, names in candidates(snapshot, family).items():
        hints = "|".join(filter(None, (frameworks()[name].computing for name in names)))
        if hints and not snapshot.is_test(path) and snapshot.document(path).matches(re.compile(hints.encode())):
            facts = route_facts(snapshot, path)
            routers = {one.router for one in facts.computed if one.target}
            found += [path] * any(one.router in routers for one in facts.endpoints)
    return found
