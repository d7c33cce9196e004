"""Turns what a user typed into symbols, and never guesses."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from bridge.base import limits
from bridge.base.errors import UsageError
from bridge.base.patterns import glob_expression, is_glob, path_matcher
from bridge.base.records import ResultT
from bridge.base.verbs import Texts, listed
from bridge.index.document import Entity, without_suffix
from bridge.index.generated import is_built_path, is_from_schema
from bridge.index.modules import module_path
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.accessors import fields_behind
from bridge.languages.stubs import implementation_of
from bridge.semantics.reader import Reader
from bridge.semantics.scope import absence, tree_path, typed_path
from bridge.semantics.texts import text_files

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


def selected_by(reader: Reader, text: str, reading: Reading, *, paths: bool) -> list[Selected]:
    matches = reading.matches
    if paths and reading.path is not None:
        return [Selected(text, "ok", matches[0] if matches else None, reading.path)]
    if not matches:
        return [not_found(reader, text, reading)]
    if reading.every or len(matches) == 1:
        what = text + " matches {count} symbols; only the first {most} are answered"
        first = reader.caveats.capped(matches, limits.GLOB_MATCHES, what, "narrow the glob; find lists them all")
        return [Selected(text, "ok", one) for one in first]
    detail = f"the best {_CANDIDATES} of {len(matches)}; find lists all" if len(matches) > _CANDIDATES else ""
    return [Selected(text, "ambiguous", others=matches[:_CANDIDATES], detail=detail)]


def entities_of(selected: Iterable[Selected]) -> list[Entity]:
    return list(dict.fromkeys(one.entity for one in selected if one.entity))


def not_found(reader: Reader, text: str, reading: Reading) -> Selected:
    return Selected(
        text, "not_found", others=_suggestions(reader, reading.name), detail=reading.detail or _OUT_OF_SCOPE
    )


def read(reader: Reader, text: str) -> Reading:
    snapshot = reader.snapshot
    if entity := snapshot.entity(text):
        return Reading([implementation_of(snapshot, entity)], path=text if entity.is_file else None)
    head, has_id, tail = text.partition("::")
    if has_id and (snapshot.language_of(head) or "/" in head):
        return _in_place(reader, tail, head, exact_first=True)
    name, has_place, place = text.partition(" in ")
    # Where case is ignored, the class `Order` must not be taken for the folder `order`.
    path = (tree_path if "/" in name or snapshot.language_of(name) else typed_path)(snapshot.roots, name)
    if not has_place and (snapshot.is_file(path) or snapshot.under(path)):
        return _path(reader, path)
    if snapshot.is_file(text) or snapshot.under(text):
        return _path(reader, text)
    if (line := _LINE.fullmatch(text)) and snapshot.language_of(line[1]):
        return _at_line(reader, line[1], int(line[2]))
    if has_place:
        return _in_place(reader, name.strip(), place.strip())
    reading = _by_name(reader, text, None)
    if not reading.matches and ("/" in text or snapshot.language_of(text)):
        files, detail = _files(reader, text)
        modules = [reader.document(file).module for file in files]
        return Reading(modules, every=is_glob(text), path=files[0] if len(files) == 1 else None, detail=detail)
    return reading


def _path(reader: Reader, path: str) -> Reading:
    if path in reader.snapshot.entries or text_files(reader.snapshot).get(path) in ("page", "xml"):
        return Reading([reader.document(path).module], path=path)
    if path in reader.snapshot.unreadable:
        reader.account_for_unread([""], reader.snapshot.family_of(path))
    what = "is not source code that could be read" if reader.snapshot.is_file(path) else "is a folder"
    return Reading(
        path=path, name=path.rpartition("/")[2], detail=f"{path or '.'} {what}; name a symbol, or use outline"
    )


def _files(reader: Reader, place: str) -> tuple[list[str], str]:
    """The source files that a file, a folder, a glob or the end of a path stands for, else why there are none."""
    snapshot = reader.snapshot
    path = tree_path(reader.snapshot.roots, place)
    if path in snapshot.entries:
        return [path], ""
    found = [file for file in snapshot.under(path) if file in snapshot.entries]
    if not found:
        matcher = path_matcher([path if is_glob(path) else f"**/{path}"])
        found = sorted(filter(matcher.match, snapshot.entries))
    if found or not (cause := snapshot.unreadable.get(path)):
        return found, "" if found else absence(snapshot, path)
    reader.account_for_unread([""], snapshot.family_of(path))
    return [], f"{path} could not be read: {cause}"


def _in_place(reader: Reader, name: str, place: str, *, exact_first: bool = False) -> Reading:
    files, detail = _files(reader, place)
    if exact_first:
        declared = [entity for file in files for entity in reader.document(file).entities()] if len(files) == 1 else []
        exact = [e for e in declared if name in (e.declaration.qualified, without_suffix(e.declaration.qualified))]
        if exact:
            return Reading(_ranked(reader, exact, name))
    reading = _by_name(reader, name, set(files))
    reading.detail = detail
    return reading


def _at_line(reader: Reader, place: str, line: int) -> Reading:
    files, detail = _files(reader, place)
    matches: list[Entity] = []
    for document in map(reader.document, files):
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
        matches.append(implementation_of(reader.snapshot, innermost))
    return Reading(matches, detail=detail)


def _by_name(reader: Reader, text: str, files: set[str] | None) -> Reading:
    """The name as it is, then with other separators and without arguments, then as a glob."""
    dotted = _SEPARATOR.sub(".", re.sub(r"(?<=\w)\s*\(.*\)$", "", text)).strip(".")
    name = without_suffix(dotted).rpartition(".")[2]
    for spelling in dict.fromkeys(filter(None, (text, dotted))):
        for last in dict.fromkeys((without_suffix(spelling), without_suffix(spelling).rpartition(".")[2])):
            if matches := _ending_in(reader, spelling, last, files):
                # `len()` means the method, where a field has its name too.
                called = [match for match in matches if match.is_callable and text.endswith(")")]
                matches = called or matches
                return Reading(_ranked(reader, matches, spelling), name=name)
    if fields := _behind_accessor(reader, dotted, files):
        return Reading(_ranked(reader, fields, dotted), name=name)
    if is_glob(dotted):
        return Reading(_globbed(reader, dotted, files), every=True, name=re.sub(r"[*?]", "", name))
    reader.account_for_unread([name], scope=reader.scope)
    modules = [] if files is not None or not name else _modules(reader, dotted.split("."))
    return Reading(modules, path=modules[0].path if len(modules) == 1 else None, name=name)


def _behind_accessor(reader: Reader, dotted: str, files: set[str] | None) -> list[Entity]:
    """`Post.getSlug` means the field that the method is generated from."""
    snapshot, (owner, dot, member) = reader.snapshot, dotted.rpartition(".")
    fields = {one for language in snapshot.config.languages for one in fields_behind(snapshot, language, member)}
    return [one for one in fields if one in _ending_in(reader, owner + dot + one.name, one.name, files)]


def _ending_in(reader: Reader, dotted: str, name: str, files: set[str] | None) -> list[Entity]:
    paths = [path for path in reader.snapshot.naming("declares", name) if files is None or path in files]
    named = [entity for path in paths for entity in reader.snapshot.document(path).named(name)]
    if files is None and named:
        reader.account_for_unread([name], scope=reader.scope)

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


def _globbed(reader: Reader, glob: str, files: set[str] | None) -> list[Entity]:
    expression = glob_expression(glob).replace("[^/]", "[^.]")
    whole = re.compile(rf"(?:^|\.){expression}$")
    last = re.compile(glob_expression(glob.rpartition(".")[2]))
    if files is None:
        names = filter(last.fullmatch, _declared_names(reader.snapshot))
        files = {path for name in names for path in reader.snapshot.naming("declares", name)}
    reader.account_for_unread([max(re.split(r"[*?.]", glob), key=len)])
    declared = (entity for path in files for entity in reader.snapshot.document(path).entities())
    return _ranked(reader, (e for e in declared if whole.search(without_suffix(e.declaration.qualified))), "")


def _modules(reader: Reader, parts: list[str]) -> list[Entity]:
    paths = (path for path in reader.snapshot.entries if parts[-1] in path)
    return [reader.document(path).module for path in sorted(paths) if _module_parts(path)[-len(parts) :] == parts]


def _module_parts(path: str) -> list[str]:
    return module_path(path).split("/")


def _ranked(reader: Reader, entities: Iterable[Entity], asked: str) -> list[Entity]:
    found = dict.fromkeys(implementation_of(reader.snapshot, entity) for entity in entities)
    # A constructor that is named after its class, or a test after its subject, is not what the name means.
    types = {entity.name for entity in found if entity.is_type}
    meant = [e for e in found if not (e.kind == "constructor" and e.name in types) and not e.is_title] or found
    if any(reader.languages[e.language].is_schema for e in meant):  # What is generated from it is the same symbol.
        meant = [e for e in meant if not is_from_schema(e.document)]
    inner = {e for e in meant if e.declaration.local and e.parent in found}
    meant = [e for e in meant if not (e in inner and reader.languages[e.language].is_inner_name(e))] or meant

    def rank(entity: Entity) -> tuple[bool, bool, bool, bool, bool, str, int]:
        declaration = entity.declaration
        is_data = not (entity.is_type or entity.is_callable)
        is_built, is_other = is_built_path(entity.path), declaration.qualified != asked
        return is_built, entity.is_test, declaration.local, is_data, is_other, entity.path, declaration.line

    return sorted(meant, key=rank)


def _suggestions(reader: Reader, name: str) -> list[Entity]:
    from rapidfuzz import fuzz, process

    if not name:
        return []
    snapshot = reader.snapshot
    if same := snapshot.named(name):
        return _ranked(reader, same, name)[:_SUGGESTIONS]
    documents = map(snapshot.document, snapshot.holding(name)[:_CANDIDATES])
    targets = {alias.target for document in documents for alias in document.facts.aliases if alias.name == name}
    if aliased := [entity for target in targets for entity in snapshot.named(target)]:
        return _ranked(reader, aliased, name)[:_SUGGESTIONS]
    names = _declared_names(snapshot)
    close = process.extract(name, names, scorer=fuzz.ratio, processor=_folded, limit=_SUGGESTIONS, score_cutoff=65)
    ranked = (entity for near, _, _ in close for entity in _ranked(reader, snapshot.named(near), near)[:3])
    return list(ranked)[:_SUGGESTIONS]


@per_snapshot
def _declared_names(snapshot: Snapshot) -> list[str]:
    return snapshot.declared_names()


def _folded(name: str) -> str:
    return name.lower().replace("_", "")
