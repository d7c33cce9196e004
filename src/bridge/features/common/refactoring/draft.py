"""A change while it is planned: edits by offset, and files that come, go or move."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from bridge.base.analysis import Edit
from bridge.base.source import Place, Source
from bridge.index.document import Document
from bridge.index.parsing import unindexed_document
from bridge.languages.editing import Editor, ImportItem
from bridge.languages.layout import Extent, Layout, NameUse
from bridge.languages.lists import Splice
from bridge.semantics.reader import Reader


def report_break(reader: Reader, place: Place, cause: str) -> None:
    language = reader.snapshot.language_of(place.path) or ""
    fix = "apply the patch, then mend that place by hand"
    reader.caveats.gap("would_break", f"{place.path}:{place.line} {cause}", fix, language)


class Draft:
    """Each file goes by the path that it has now."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self.snapshot = reader.snapshot
        self.moved: dict[str, str] = {}
        self.deleted: set[str] = set()
        self.created: dict[str, str] = {}
        """Each with the file whose line ends it gets."""
        self.receiving: dict[str, list[str]] = {}
        """Each file that gets code from others, with those."""
        self.listed: dict[str, list[str]] = {}
        self.unlisted: dict[str, set[str]] = {}
        """By file, the names that its list of exports is to gain and to lose."""
        self._splices: defaultdict[str, list[Splice]] = defaultdict(list)
        self._between: defaultdict[str, list[Splice]] = defaultdict(list)
        self._cuts: defaultdict[str, list[Extent]] = defaultdict(list)
        self._new: dict[str, Document] = {}
        self._layouts: dict[str, tuple[Layout, list[ImportItem]]] = {}

    def create(self, path: str, like: str) -> None:
        self.created[path] = like
        self._new[path] = unindexed_document(path, b"", self.snapshot.language_of(path) or "")

    def document(self, path: str) -> Document:
        return self._new.get(path) or self.reader.document(path)

    def editor(self, path: str) -> Editor:
        return self.reader.languages[language].editor if (language := self.document(path).language) else Editor()

    def layout(self, path: str) -> Layout:
        return self._read(path)[0]

    def imports(self, path: str) -> list[ImportItem]:
        return self._read(path)[1]

    def _read(self, path: str) -> tuple[Layout, list[ImportItem]]:
        if path not in self._layouts:
            layout = Layout(self.document(path))
            items = self.editor(path).imports(layout)
            binding = (one for one in items if one.wanted.local and one.wanted.form != "export")
            layout.declare([NameUse(one.wanted.head, one.extent.start) for one in binding])
            self._layouts[path] = layout, items
        return self._layouts[path]

    def path_after(self, path: str) -> str:
        return self.moved.get(path, path)

    def breaks(self, path: str, offset: int, cause: str) -> None:
        report_break(self.reader, self.document(path).place(offset), cause)

    def add(self, path: str, splices: Iterable[Splice]) -> None:
        self._splices[path] += splices

    def replace(self, path: str, extent: Extent, text: str) -> None:
        if self.document(path).text(*extent) != text and Splice(*extent, text) not in self._splices[path]:
            self._splices[path].append(Splice(*extent, text))

    def insert(self, path: str, offset: int, text: str) -> None:
        self._splices[path].append(Splice(offset, offset, text))

    def put_between(self, path: str, extent: Extent, text: str) -> None:
        """Between statements. It stays in the file, though the one after it is taken."""
        self._between[path].append(Splice(*extent, text))

    def add_edits(self, edits: Iterable[Edit]) -> None:
        for one in edits:
            document = self.document(one.start.path)
            start, end = (document.offset(place.line, place.column) for place in (one.start, one.end))
            self._splices[one.start.path].append(Splice(start, end, one.text))

    def cut(self, path: str, extent: Extent) -> None:
        """Takes a statement out, with its lines and the blank ones that are then too many."""
        self._cuts[path].append(extent)

    def is_cut(self, path: str, offset: int) -> bool:
        return path in self.deleted or any(one.holds(offset) for one in self._cuts.get(path, ()))

    def touches(self, path: str, offset: int) -> bool:
        return self.is_cut(path, offset) or any(one.start <= offset < one.end for one in self._splices.get(path, ()))

    def edits_line(self, path: str, offset: int) -> bool:
        if path in self.deleted:
            return True
        document = self.document(path)
        start, end = document.line_span(document.line_of(offset))
        return any(start <= one.start <= end for one in self.splices(path))

    def with_cuts(self) -> list[str]:
        """The files that stay, and lose statements."""
        return [path for path, cuts in self._cuts.items() if cuts and path not in self.deleted]

    def take(self, path: str, extent: Extent) -> str:
        """The text of something that is cut, with the edits that were made in it."""
        inside = [
            one for one in self._splices[path] if extent.start <= one.start < extent.end and one.end <= extent.end
        ]
        self._splices[path] = [one for one in self._splices[path] if one not in inside]
        cuts = [
            one
            for one in self._cuts[path]
            if extent.start < one.start and one.end <= extent.end and self.layout(path).indent(one.start)
        ]
        inside += self._settled(path, cuts)
        return _spliced(self.document(path).data, _joined(inside), extent).decode()

    @property
    def paths(self) -> list[str]:
        edited = (
            path for own in (self._splices, self._between, self._cuts) for path, changes in own.items() if changes
        )
        return sorted({*edited, *self.moved, *self.created, *self.deleted})

    @property
    def code_paths(self) -> list[str]:
        return [
            one
            for one in self.paths
            if one in self.snapshot.entries or (one in self.created and self.document(one).language)
        ]

    def overlay(self) -> dict[str, Source]:
        """What a server must see in place of the disk. A file that is gone is empty."""
        gone = {path: Source(path, b"") for path in self.code_paths if path in self.moved or path in self.deleted}
        staying = ((self.path_after(path), path) for path in self.code_paths if path not in self.deleted)
        return gone | {after: Source(after, self.text(path)) for after, path in staying}

    def splices(self, path: str) -> list[Splice]:
        """In order, and none touches another."""
        return _joined(
            [*self._between.get(path, ()), *self._splices.get(path, ()), *self._settled(path, self._cuts.get(path, []))]
        )

    def edits(self, path: str) -> list[Edit]:
        splices = self.splices(path)
        return [Edit(self.document(path).place(a), self.document(path).place(b), text) for a, b, text in splices]

    def text(self, path: str) -> bytes:
        data = self.document(path).data
        return _spliced(data, self.splices(path), Extent(0, len(data)))

    def _settled(self, path: str, cuts: list[Extent]) -> Iterator[Splice]:
        if not cuts:
            return
        layout, runs = self.layout(path), list[Extent]()
        emptied = self._emptied(path, cuts)
        for one in sorted(cuts):
            if not (lines := one if _is_lines(layout, one) else layout.lines_of(one)):
                filler = self.editor(path).empty_block if any(block.holds(one.start) for block in emptied) else ""
                rest = layout.data[one.end :]
                yield Splice(one.start, one.end + (0 if filler else len(rest) - len(rest.lstrip(b"; "))), filler)
            elif runs and layout.after_blank_lines(runs[-1].end) >= lines.start:
                runs[-1] = Extent(runs[-1].start, max(runs[-1].end, lines.end))
            else:
                runs.append(lines)
        for run in runs:
            block = next((one for one in emptied if run.holds(one.start)), None)
            if block:
                yield Splice(*run, f"{layout.indent(block.start)}{self.editor(path).empty_block}\n")
            else:
                yield Splice(*_with_blank_lines(layout, run))

    def _emptied(self, path: str, cuts: list[Extent]) -> list[Extent]:
        """The blocks that stay and lose all their statements."""
        layout = self.layout(path)
        blocks = (
            one for one in layout.spans("block") if any(one.start < cut.end and cut.start < one.end for cut in cuts)
        )
        staying = (one for one in blocks if not any(cut.holds(layout.head_of(one)) for cut in cuts))
        inner = ((one, layout.outermost("inner_statement", one)) for one in staying)
        return [one for one, own in inner if all(any(cut.holds(each.start) for cut in cuts) for each in own)]


def _is_lines(layout: Layout, extent: Extent) -> bool:
    return extent.start == layout.line_start(extent.start) and extent.end == layout.line_end(extent.end - 1)


def _with_blank_lines(layout: Layout, run: Extent) -> Extent:
    data = layout.data
    above, below = layout.before_blank_lines(run.start), layout.after_blank_lines(run.end)
    if not data[below:].strip():
        return Extent(above, len(data))
    is_first = not above or data[layout.line_start(above - 1) : above].rstrip().endswith((b":", b"{", b"("))
    is_last = data[below : layout.line_end(below)].strip().startswith((b"}", b")", b"</"))
    keeps_above = data.count(b"\n", above, run.start) >= data.count(b"\n", run.end, below)
    return Extent(run.start, below) if not is_last and (keeps_above or is_first) else Extent(above, run.end)


def _joined(splices: list[Splice]) -> list[Splice]:
    """Texts at one place keep the order in which they were given."""
    found: list[Splice] = []
    for one in sorted(splices, key=lambda one: (one.start, one.end > one.start)):
        if found and one.start <= found[-1].end:
            found[-1] = Splice(found[-1].start, max(found[-1].end, one.end), found[-1].text + one.text)
        else:
            found.append(one)
    return found


def _spliced(data: bytes, splices: list[Splice], extent: Extent) -> bytes:
    pieces, position = list[bytes](), extent.start
    for one in splices:
        pieces += [data[position : one.start], one.text.encode()]
        position = one.end
    return b"".join([*pieces, data[position : extent.end]])
