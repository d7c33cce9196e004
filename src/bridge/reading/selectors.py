"""Turns what a user typed into symbols, and never guesses."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from bridge.languages.modules import SCRIPTS
from bridge.index.document import Entity, without_suffix
from bridge.query.query import Query
from bridge.reading.scope import absence, tree_path
from bridge.languages.stubs import implementation_of
from bridge.model import limits
from bridge.model.errors import UsageError
from bridge.model.patterns import glob_expression, is_glob, path_matcher
from bridge.model.records import ResultT
from bridge.verbs import Texts, listed

_CANDIDATES = 20
_SUGGESTIONS = 5
_LINE = re.compile(r"(.+?):(\d{1,9})(?:[:-]\d+)?")
_SEPARATOR = re.compile(r"::|#|->|\\")
_OUT_OF_SCOPE = "files that git ignores are out of scope; --include adds them"


@dataclass
class Reading:
    """What one selector means."""

    matches: list[Entity] = field(default_factory=list[Entity])
    """Best first."""
    every: bool = False
    """It is a glob, so it means all of its matches."""
    path: str | None = None
    """The file or folder that it names, source or not; "" is the root."""
    name: str = ""
    detail: str = ""


@dataclass
class Selected:
    """One result to be: a symbol, a path, or the reason why there is neither."""

    query: str
    status: Literal["ok", "ambiguous", "not_found"]
    entity: Entity | None = None
    path: str | None = None
    others: Sequence[Entity] = ()
    detail: str = ""

    def result(self, result_type: type[ResultT], detail: str = "", **fields: Any) -> ResultT:
        others = tuple(entity.symbol() for entity in self.others)
        return result_type(
            query=self.query,
            status=self.status,
            symbol=self.entity.symbol() if self.entity else None,
            candidates=others if self.status == "ambiguous" else (),
            suggestions=others if self.status == "not_found" else (),
            detail=self.detail or detail,
            **fields,
        )


def checked_selectors(selectors: Texts) -> list[str]:
    texts = [text.strip() for text in listed(selectors)]
    if not texts or not all(texts):
        raise UsageError("a symbol is needed: a name, Class.method, path::Class.method or path:line")
    if len(texts) > limits.SELECTORS:
        raise UsageError(f"{len(texts)} symbols are more than the limit of {limits.SELECTORS}; ask in several batches")
    if max(map(len, texts)) > limits.SELECTOR_CHARACTERS:
        raise UsageError(f"a symbol is longer than the limit of {limits.SELECTOR_CHARACTERS} characters")
    return texts


def select(query: Query, selectors: Texts, *, paths: bool = False) -> list[Selected]:
    """One entry per selector, and one per match of a glob. With `paths`, a folder or any file is an answer too."""
    selected: list[Selected] = []
    for text in checked_selectors(selectors):
        reading = read(query, text)
        matches = reading.matches
        if paths and reading.path is not None:
            selected.append(Selected(text, "ok", matches[0] if matches else None, reading.path))
        elif not matches:
            selected.append(not_found(query, text, reading))
        elif reading.every or len(matches) == 1:
            if len(matches) > limits.GLOB_MATCHES:
                query.note(f"{text} matches {len(matches)} symbols; only the first {limits.GLOB_MATCHES} are answered")
            selected += [Selected(text, "ok", entity) for entity in matches[: limits.GLOB_MATCHES]]
        else:
            detail = f"the best {_CANDIDATES} of {len(matches)}; find lists all" if len(matches) > _CANDIDATES else ""
            selected.append(Selected(text, "ambiguous", others=matches[:_CANDIDATES], detail=detail))
    return selected


def entities_of(selected: Iterable[Selected]) -> list[Entity]:
    return list(dict.fromkeys(one.entity for one in selected if one.entity))


def not_found(query: Query, text: str, reading: Reading) -> Selected:
    return Selected(text, "not_found", others=_suggestions(query, reading.name), detail=reading.detail or _OUT_OF_SCOPE)


def read(query: Query, text: str) -> Reading:
    snapshot = query.snapshot
    if entity := snapshot.entity(text):
        return Reading([implementation_of(snapshot, entity)], path=text if entity.is_file else None)
    head, has_id, tail = text.partition("::")
    if has_id and (snapshot.language_of(head) or "/" in head):
        return _in_place(query, tail, head, exact_first=True)
    name, has_place, place = text.partition(" in ")
    path = tree_path(query.roots, name)
    if not has_place and (snapshot.is_file(path) or snapshot.under(path)):
        return _path(query, path)
    if snapshot.is_file(text) or snapshot.under(text):
        return _path(query, text)
    if (line := _LINE.fullmatch(text)) and snapshot.language_of(line[1]):
        return _at_line(query, line[1], int(line[2]))
    if has_place:
        return _in_place(query, name.strip(), place.strip())
    reading = _by_name(query, text, None)
    if not reading.matches and ("/" in text or snapshot.language_of(text)):
        files, detail = _files(query, text)
        modules = [query.document(file).module for file in files]
        return Reading(modules, every=is_glob(text), path=files[0] if len(files) == 1 else None, detail=detail)
    return reading


def _path(query: Query, path: str) -> Reading:
    if path in query.snapshot.entries:
        return Reading([query.document(path).module], path=path)
    if path in query.snapshot.unreadable:
        query.account_for_unread([""], query.snapshot.family_of(path))
    what = "is not source code that could be read" if query.snapshot.is_file(path) else "is a folder"
    return Reading(
        path=path, name=path.rpartition("/")[2], detail=f"{path or '.'} {what}; name a symbol, or use outline"
    )


def _files(query: Query, place: str) -> tuple[list[str], str]:
    """The source files that a file, a folder, a glob or the end of a path stands for, else why there are none."""
    snapshot = query.snapshot
    path = tree_path(query.roots, place)
    if path in snapshot.entries:
        return [path], ""
    found = [file for file in snapshot.under(path) if file in snapshot.entries]
    if not found:
        matcher = path_matcher([path if is_glob(path) else f"**/{path}"])
        found = sorted(filter(matcher.match, snapshot.entries))
    if found or not (cause := snapshot.unreadable.get(path)):
        return found, "" if found else absence(snapshot, path)
    query.account_for_unread([""], snapshot.family_of(path))
    return [], f"{path} could not be read: {cause}"


def _in_place(query: Query, name: str, place: str, *, exact_first: bool = False) -> Reading:
    files, detail = _files(query, place)
    if exact_first:
        declared = [entity for file in files for entity in query.document(file).entities()] if len(files) == 1 else []
        exact = [e for e in declared if name in (e.declaration.qualified, without_suffix(e.declaration.qualified))]
        if exact:
            return Reading(_ranked(query, exact, name))
    reading = _by_name(query, name, set(files))
    reading.detail = detail
    return reading


def _at_line(query: Query, place: str, line: int) -> Reading:
    files, detail = _files(query, place)
    matches: list[Entity] = []
    for document in map(query.document, files):
        if not 1 <= line <= max(document.line_count, 1):
            detail = f"{document.path} has {document.line_count} lines"
            continue
        start, end = document.line_span(line)
        here = [e for e in document.entities() if any(p.start <= end and start < p.end for p in e.declaration.parts)]
        # A field that a method assigns lies inside the method, but the line is the method's.
        code = [e for e in here if e.kind != "field" or not any(o.is_callable and o.holds(e.part.offset) for o in here)]
        starting = [e for e in code if e.declaration.line == line]
        innermost = (
            starting[0] if starting else min(code, key=lambda e: e.part.end - e.part.start, default=document.module)
        )
        matches.append(implementation_of(query.snapshot, innermost))
    return Reading(matches, detail=detail)


def _by_name(query: Query, text: str, files: set[str] | None) -> Reading:
    """The name as it is, then with other separators and without arguments, then as a glob."""
    dotted = _SEPARATOR.sub(".", re.sub(r"(?<=\w)\s*\(.*\)$", "", text)).strip(".")
    name = without_suffix(dotted).rpartition(".")[2]
    for spelling in dict.fromkeys(filter(None, (text, dotted))):
        for last in dict.fromkeys((without_suffix(spelling), without_suffix(spelling).rpartition(".")[2])):
            if matches := _ending_in(query, spelling, last, files):
                # `len()` means the method, where a field has its name too.
                called = [match for match in matches if match.is_callable and text.endswith(")")]
                matches = called or matches
                return Reading(_ranked(query, matches, spelling), name=name)
    if is_glob(dotted):
        return Reading(_globbed(query, dotted, files), every=True, name=re.sub(r"[*?]", "", name))
    query.account_for_unread([name], scope=query.scope)
    modules = [] if files is not None or not name else _modules(query, dotted.split("."))
    return Reading(modules, path=modules[0].path if len(modules) == 1 else None, name=name)


def _ending_in(query: Query, dotted: str, name: str, files: set[str] | None) -> list[Entity]:
    paths = [path for path in query.snapshot.naming("declares", name) if files is None or path in files]
    named = [entity for path in paths for entity in query.snapshot.document(path).named(name)]
    if files is None and named:
        query.account_for_unread([name], scope=query.scope)

    def ends(entity: Entity, *modules: str) -> bool:
        qualified = entity.declaration.qualified if "~" in dotted else without_suffix(entity.declaration.qualified)
        return ".".join(("", *modules, qualified)).endswith("." + dotted)

    def in_package(entity: Entity) -> bool:
        """Go and Java leave the file's name out, and so does a Python package that re-exports."""
        parts = _module_parts(entity.path)
        return any(ends(entity, *parts[:size]) for size in range(1, len(parts)))

    return (
        [entity for entity in named if ends(entity)]
        or [entity for entity in named if ends(entity, *_module_parts(entity.path))]
        or [entity for entity in named if in_package(entity)]
    )


def _globbed(query: Query, glob: str, files: set[str] | None) -> list[Entity]:
    expression = glob_expression(glob).replace("[^/]", "[^.]")
    whole = re.compile(rf"(?:^|\.){expression}$")
    last = re.compile(glob_expression(glob.rpartition(".")[2]))
    if files is None:
        names = filter(last.fullmatch, query.snapshot.declared_names())
        files = {path for name in names for path in query.snapshot.naming("declares", name)}
    query.account_for_unread([max(re.split(r"[*?.]", glob), key=len)])
    declared = (entity for path in files for entity in query.snapshot.document(path).entities())
    return _ranked(query, (e for e in declared if whole.search(without_suffix(e.declaration.qualified))), "")


def _modules(query: Query, parts: list[str]) -> list[Entity]:
    paths = (path for path in query.snapshot.entries if parts[-1] in path)
    return [query.document(path).module for path in sorted(paths) if _module_parts(path)[-len(parts) :] == parts]


def _module_parts(path: str) -> list[str]:
    parts = os.path.splitext(path)[0].split("/")
    return parts[:-1] if parts[-1] in ("__init__", "index", "mod") else parts


def _ranked(query: Query, entities: Iterable[Entity], asked: str) -> list[Entity]:
    found = dict.fromkeys(implementation_of(query.snapshot, entity) for entity in entities)
    # A constructor that is named after its class, or a test after its subject, is not what the name means.
    types = {entity.name for entity in found if entity.is_type}
    meant = [e for e in found if not (e.kind == "constructor" and e.name in types) and not e.is_title] or found
    # Nor is the inner name in `const Card = memo(function Card() {})`.
    meant = [e for e in meant if not (e.declaration.local and e.parent in found and e.language in SCRIPTS)] or meant

    def rank(entity: Entity) -> tuple[bool, bool, bool, bool, str, int]:
        declaration = entity.declaration
        is_data = not (entity.is_type or entity.is_callable)
        return entity.is_test, declaration.local, is_data, declaration.qualified != asked, entity.path, declaration.line

    return sorted(meant, key=rank)


def _suggestions(query: Query, name: str) -> list[Entity]:
    from rapidfuzz import fuzz, process

    if not name:
        return []
    snapshot = query.snapshot
    if same := snapshot.named(name):
        return _ranked(query, same, name)[:_SUGGESTIONS]
    documents = map(snapshot.document, snapshot.holding(name)[:_CANDIDATES])
    targets = {alias.target for document in documents for alias in document.facts.aliases if alias.name == name}
    if aliased := [entity for target in targets for entity in snapshot.named(target)]:
        return _ranked(query, aliased, name)[:_SUGGESTIONS]
    names = snapshot.derived("declared names", snapshot.declared_names)
    close = process.extract(name, names, scorer=fuzz.ratio, processor=_folded, limit=_SUGGESTIONS, score_cutoff=65)
    ranked = (entity for near, _, _ in close for entity in _ranked(query, snapshot.named(near), near)[:3])
    return list(ranked)[:_SUGGESTIONS]


def _folded(name: str) -> str:
    return name.lower().replace("_", "")
