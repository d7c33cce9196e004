"""The server's edits and our own, made into one patch."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bridge.base.analysis import Edit
from bridge.base.records import Gap
from bridge.base.source import Place
from bridge.index.document import Document, Entity
from bridge.index.generated import is_built_path
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers

_TOKEN = re.compile(rb"[\w$\x80-\xff]+|[^\w$\x80-\xff]+")


def own_edits(reader: Reader, declarations: list[Entity], sites: list[Occurrence], new_name: str) -> Iterator[Edit]:
    old = declarations[0].name.encode()
    places = [(one.document, part.offset) for one in declarations for part in one.declaration.parts]
    places += [(site.document, site.offset) for site in sites]
    for document in (
        {document for document, _ in places}
        if not (declarations[0].is_member or declarations[0].kind == "route")
        else ()
    ):
        exports = reader.languages[document.language].listed_exports(document)
        places += [(document, start) for start, end in exports if document.data[start:end] == old]
    for document, offset in places:
        if document.data.startswith(old, offset):
            yield Edit(document.place(offset), document.place(offset + len(old)), new_name)


async def server_edits(
    reader: Reader, servers: Servers, target: Entity, sites: list[Occurrence], new_name: str
) -> list[Edit]:
    """It knows the forms that need more than the new name, such as `{ total }`, which becomes `{ total: sum }`."""
    edits = await _ask(reader, servers, target.place, new_name)
    # A server may stop at a re-export and keep the old name from there on. We carry the new one to every importer.
    keeping = (f"{new_name} as {target.name}", f"{target.name} as {new_name}")
    if any(edit.text in keeping for edit in edits.values()):
        for site in sites:
            if site.role == "import" and site.place not in edits:
                edits = await _ask(reader, servers, site.place, new_name) | edits
    return [edit._replace(text=new_name) if edit.text in keeping else edit for edit in edits.values()]


async def _ask(reader: Reader, servers: Servers, place: Place, new_name: str) -> dict[Place, Edit]:
    reply = await servers.at(place.path).rename(place, new_name)
    if isinstance(reply, Gap):
        if reply.reason != "unsupported":
            reader.caveats.add(reply)
        return {}
    entries = reader.snapshot.entries
    for path in {edit.start.path for edit in reply} - entries.keys():
        detail = f"{path} uses the name too, but is ignored or outside the root and is not in the patch"
        if is_built_path(path):
            reader.caveats.note(detail)
        else:
            reader.caveats.gap("would_break", detail, "apply the patch, then mend that file by hand")
    known = (edit for edit in reply if edit.start.path in entries)
    return {one.start: one for edit in known for one in _narrowed(reader.document(edit.start.path), edit)}


def _narrowed(document: Document, edit: Edit) -> Iterator[Edit]:
    """One edit for each word that changes. A server may send a whole file, or text that is there already."""
    start, end = document.offset(*edit.start[1:]), document.offset(*edit.end[1:])
    old, new = list(_TOKEN.finditer(document.data, start, end)), _TOKEN.findall(edit.text.encode())
    if len(old) != len(new):
        yield edit
        return
    for before, after in zip(old, new, strict=True):
        if before[0] != after:
            yield Edit(document.place(before.start()), document.place(before.end()), after.decode())


class EditSpans:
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


def merged(theirs: Sequence[Edit], ours: Iterable[Edit]) -> dict[str, list[Edit]]:
    """By file. Where edits touch, the server's stands."""
    taken = EditSpans(theirs)
    by_file: defaultdict[str, list[Edit]] = defaultdict(list)
    for edit in (*theirs, *(edit for edit in dict.fromkeys(ours) if not taken.touch(edit))):
        by_file[edit.start.path].append(edit)
    return dict(sorted(by_file.items()))
