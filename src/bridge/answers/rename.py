"""`rename`: a patch from the server's rename and our own sites, and the places that a reader must decide on."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from bridge.binding.occurrences import Occurrence
from bridge.binding.shape import can_name
from bridge.graph.edges import Edge
from bridge.graph.relations import USES
from bridge.index.document import Document, Entity
from bridge.index.quoting import quotable_names
from bridge.languages.stubs import stubs_of
from bridge.model.analysis import Edit
from bridge.model.changes import RenameResult
from bridge.model.errors import UsageError
from bridge.model.records import Answer, Gap
from bridge.model.source import Place
from bridge.query.query import Query
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.reading.selectors import select
from bridge.search.mentions import mentions_of
from bridge.verbs import Rename
from bridge.workspace.decoding import normalize
from bridge.workspace.files import read_file
from bridge.workspace.patches import edited, file_patch, placement


async def rename(query: Query, verb: Rename) -> Answer[RenameResult]:
    one, *others = await select(query.reader, verb.symbol)
    if others:
        raise UsageError(f"{verb.symbol} matches several symbols; rename one at a time")
    if not (target := one.entity):
        return query.answer([one.result(RenameResult)])
    family = await _family(query, target)
    _check(query, target, family, verb.new_name)
    language = query.reader.languages[target.language]
    found = await query.graph.incoming(family, USES, as_one=True)
    best: dict[tuple[str, int], Edge] = {}
    async for use in paced(use for own in found.values() for use in own.edges):
        # A member that is called by its bare name is held in a variable, which keeps its own.
        site = use.written
        if site.name == target.name and (not site.call or can_name(target, site, language)):
            known = best.setdefault(site.key, use)
            best[site.key] = use if known is not use and use.rank() < known.rank() else known
    uses = sorted(best.values(), key=Edge.rank)
    sure = [use.written for use in uses if use.confidence == "resolved"]
    _check_capture(query, target, sure, verb.new_name)
    theirs = await _from_server(query, await _topmost(query, family), sure, verb.new_name)
    if kept := next((edit.start for edit in theirs if edit.text == f"{target.name}: {verb.new_name}"), None):
        query.caveats.note(
            f"{kept.path}:{kept.line} keeps {target.name} as a key, so uses through that key are left alone"
        )
    edits = _merged(theirs, _own_edits(query, family, [] if kept else sure, verb.new_name))
    spans = {path: _Spans(own) for path, own in edits.items()}
    mentions = await mentions_of(query.reader, quotable_names([target]), comments=True)
    mentioned = {Place(site.path, site.line, site.column) for site in mentions}

    def is_left(place: Place) -> bool:
        return place.path not in spans or not spans[place.path].hold(place)

    left = [use.row() async for use in paced(uses) if is_left(use.written.place) and use.written.place not in mentioned]
    moved = {target.path: language.file_after_rename(target, verb.new_name)}
    result = one.result(
        RenameResult,
        patch=await query.git.run(partial(_patch, query.reader, edits, moved)) or "",
        unsure=(*left, *(site for site in mentions if is_left(Place(site.path, site.line, site.column)))),
        total=sum(map(len, edits.values())),
        files=len(edits),
        detail=f"also renamed, as they must share its name: {', '.join(e.id for e in family[1:])}"
        if family[1:]
        else "",
    )
    return query.answer([result])


async def _family(query: Query, target: Entity) -> list[Entity]:
    """A member, and all that must keep the same name as it."""
    overrides = query.overrides
    language = query.reader.languages[target.language]
    namesakes = query.reader.named(target.name, target.path)
    family = [target, *(other for other in namesakes if language.are_build_variants(target, other))]
    if target.is_member and target.kind != "constructor":
        family = await overrides.family(family)
    shaped = (one for one in family if (owner := query.hierarchy.owner(one)) and overrides.is_shape(owner))
    fitting = {other for others in (await overrides.below(shaped)).values() for other in others}
    if left := sorted(other.id for other in fitting.difference(family)):
        query.caveats.note(f"these fit the same interface without naming it, and keep the old name: {', '.join(left)}")
    await query.hierarchy.load(map(query.hierarchy.owner, family))
    for member in family:
        if member.kind in ("method", "property") and (base := query.callbacks.base_declaring(member)):
            query.caveats.note(
                f"{member.id} may override a member of {base}, outside the root, which keeps the old name"
            )
    return family


async def _topmost(query: Query, family: list[Entity]) -> Entity:
    """Servers rename a family whole when they start from its base, and may refuse to start lower."""
    hierarchy = query.hierarchy
    for member in sorted(family, key=lambda one: len(hierarchy.order(up)) if (up := hierarchy.owner(one)) else 0):
        if not family[1:] or not (await query.overrides.above([member]))[member]:
            return member
    return family[0]


def _check(query: Query, target: Entity, family: list[Entity], new_name: str) -> None:
    language = query.reader.languages[target.language]
    if not language.is_valid_name(new_name):
        raise UsageError(f"{new_name!r} is not a valid name; give the new name alone, without its class or path")
    if new_name == target.name:
        raise UsageError(f"{target.id} already has that name")
    is_written = target.document.data.startswith(target.name.encode(), target.part.offset)
    if target.is_file or target.is_title or not (is_written and language.is_valid_name(target.name)):
        raise UsageError(f"{target.id} is not a name that code refers to; references lists what uses it")
    if target.kind == "constructor":
        raise UsageError(f"{target.id} is a constructor; rename its class")
    hierarchy = query.hierarchy
    if language.overloads and target.is_callable:
        return
    owners = (owner for member in family if member.is_member and (owner := hierarchy.owner(member)))
    taken = [other for one in family for other in one.document.members(one.qualifier, new_name)]
    taken += hierarchy.look_up(sorted(set[Entity]().union(*map(hierarchy.lineage, owners)), key=repr), new_name)
    if taken:
        raise UsageError(f"{new_name} is taken by {taken[0].id}; choose another name")


def _check_capture(query: Query, target: Entity, sure: list[Occurrence], new_name: str) -> None:
    """A use by the bare name must not come to mean something else that its file or its function has."""
    bare = (
        []
        if query.reader.languages[target.language].overloads or target.is_member
        else [o for o in sure if not o.receiver]
    )
    callers = {occurrence.caller for occurrence in bare if occurrence.caller.is_callable}
    for document in dict.fromkeys(occurrence.document for occurrence in bare):
        for other in filter(None, (_bare_use(document, at, new_name) for at in document.offsets_of(new_name))):
            if (
                other.role == "import"
                or document.entity(new_name)
                or callers.intersection(document.around(other.offset))
            ):
                where = f"{document.path}:{other.place.line}"
                raise UsageError(f"{new_name} already has a meaning at {where}; choose another name")


def _bare_use(document: Document, offset: int, name: str) -> Occurrence | None:
    role = document.role_at(offset, name)
    occurrence = Occurrence(document, offset, name, "write" if role in ("declaration", "prose") else role)
    # A keyword argument or a key names nothing in this scope.
    is_label = role == "read" and document.data.startswith((b"=", b":"), offset + len(name.encode()))
    return None if role == "prose" or is_label or occurrence.receiver else occurrence


def _declarations(query: Query, family: list[Entity]) -> list[Entity]:
    """With their prototypes, and the constructors that are named after a class."""
    snapshot, hierarchy = query.snapshot, query.hierarchy
    named = snapshot.named(family[0].name, snapshot.family_of(family[0].path)) if family[0].is_type else []
    found = [*family, *(one for one in named if one.kind == "constructor" and hierarchy.owner(one) in family)]
    return [*found, *(stub for one in found for stub in stubs_of(snapshot, one))]


def _own_edits(query: Query, family: list[Entity], sure: list[Occurrence], new_name: str) -> Iterator[Edit]:
    old = family[0].name.encode()
    places = [(e.document, part.offset) for e in _declarations(query, family) for part in e.declaration.parts]
    places += [(occurrence.document, occurrence.offset) for occurrence in sure]
    for document in {document for document, _ in places} if not family[0].is_member else ():
        exports = query.reader.languages[document.language].listed_exports(document)
        places += [(document, start) for start, end in exports if document.data[start:end] == old]
    for document, offset in places:
        if document.data.startswith(old, offset):
            yield Edit(document.place(offset), document.place(offset + len(old)), new_name)


async def _from_server(query: Query, target: Entity, sure: list[Occurrence], new_name: str) -> list[Edit]:
    """It knows the forms that need more than the new name, such as `{ total }`, which becomes `{ total: sum }`."""
    edits = {edit.start: edit for edit in await _ask(query, target.place, new_name)}
    # A server may stop at a re-export and keep the old name from there on. We carry the new one to every importer.
    keeping = (f"{new_name} as {target.name}", f"{target.name} as {new_name}")
    if any(edit.text in keeping for edit in edits.values()):
        for occurrence in sure:
            if occurrence.role == "import" and occurrence.place not in edits:
                edits = {edit.start: edit for edit in await _ask(query, occurrence.place, new_name)} | edits
    return [edit._replace(text=new_name) if edit.text in keeping else edit for edit in edits.values()]


async def _ask(query: Query, place: Place, new_name: str) -> list[Edit]:
    reply = await query.servers.of(query.reader.document(place.path).language).rename(place, new_name)
    if isinstance(reply, Gap):
        if reply.reason != "unsupported":
            query.caveats.add(reply)
        return []
    for path in {edit.start.path for edit in reply} - query.snapshot.entries.keys():
        query.caveats.note(f"{path} uses the name too, but is ignored or outside the root and is not in the patch")
    return [edit for edit in reply if edit.start.path in query.snapshot.entries]


class _Spans:
    """Of edits that do not overlap."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._edits = sorted(edits)

    def hold(self, place: Place) -> bool:
        before = self._last_from(place)
        return before is not None and place < before.end

    def touch(self, edit: Edit) -> bool:
        before = self._last_from(edit.end)
        return before is not None and edit.start <= before.end

    def _last_from(self, place: Place) -> Edit | None:
        number = bisect_right(self._edits, place, key=lambda edit: edit.start)
        return self._edits[number - 1] if number else None


def _merged(theirs: Sequence[Edit], ours: Iterable[Edit]) -> dict[str, list[Edit]]:
    """By file. Where edits touch, the server's stands."""
    taken = _Spans(theirs)
    by_file: defaultdict[str, list[Edit]] = defaultdict(list)
    for edit in (*theirs, *(edit for edit in dict.fromkeys(ours) if not taken.touch(edit))):
        by_file[edit.start.path].append(edit)
    return dict(sorted(by_file.items()))


def _patch(reader: Reader, edits: dict[str, list[Edit]], moved: dict[str, str]) -> str:
    roots = reader.snapshot.roots
    prefix, algorithm = placement(roots.folders[0])
    if len(roots.folders) > 1:
        prefix = ""
        reader.caveats.note(
            "each path in the patch starts with its root's name: apply it in the folder that holds the roots"
        )
    pieces: list[str] = []
    for path, own in edits.items():
        try:
            raw = read_file(roots.absolute(path))
        except OSError:
            raw = b""
        if normalize(raw)[0] != reader.document(path).data:
            reader.caveats.gap("changed_during_query", f"{path} changed meanwhile", "ask again")
            return ""
        pieces.append(file_patch(prefix + path, prefix + moved.get(path, path), raw, edited(raw, own), algorithm))
    return "".join(pieces)
