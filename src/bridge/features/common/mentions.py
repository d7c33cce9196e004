"""A name where no compiler looks: in strings, and in files that are not code."""

from collections import Counter
from collections.abc import Mapping

from bridge.base.records import Site
from bridge.graph.edges import site_row
from bridge.index.quoting import QUOTES, is_one_word, is_qualified
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_files, text_kind, texts_holding

QualifiedNames = Mapping[str, set[str]]
"""Each name, with the words that may qualify it: its class and its module."""

_TEXT, _COMMENT = "text", "comment"
PROSE = ("string", _TEXT, _COMMENT)
"""The `reason` of a mention."""
_UNREAD = ("asset", "derived", "document")
_MENTIONS_OF_A_RARE_WORD = 10
_QUALIFIED = (0, 2)
_IN_SENTENCES = (5, 6)


async def mentions_of(reader: Reader, names: QualifiedNames) -> tuple[list[Site], int]:
    """The likeliest to be about the symbol first, and one for each line. An everyday word in prose is only counted."""
    sites = await _of_symbols(reader, names, comments=True)
    kept = [
        site_row(site, "possible", reason=kind)
        async for site, kind in paced(sites)
        if not _is_everyday(site, kind, names)
    ]
    return kept, len(sites) - len(kept)


async def telling_mentions(reader: Reader, names: QualifiedNames) -> tuple[list[Site], int]:
    """Less those in derived files. An everyday word counts only where it is qualified, and its others are counted."""
    sites = await _of_symbols(reader, names, telling=True)
    counts = Counter(site.name for site, _ in sites)
    everyday = {name for name, count in counts.items() if count > _MENTIONS_OF_A_RARE_WORD and is_one_word(name)}
    kept = [
        site_row(site, "possible", reason=kind)
        async for site, kind in paced(sites)
        if site.name not in everyday or _doubt(site, kind, names[site.name]) in _QUALIFIED
        if not _is_everyday(site, kind, names)
    ]
    return kept, len(sites) - len(kept)


async def _of_symbols(
    reader: Reader, names: QualifiedNames, *, comments: bool = False, telling: bool = False
) -> list[tuple[Occurrence, str]]:
    """The path of an import names a file, even one that is called as the symbol is."""
    sites = await mention_sites(reader, names, comments=comments, telling=telling)
    return [(site, kind) async for site, kind in paced(sites) if kind != "string" or not _is_in_import(site)]


def _is_in_import(site: Occurrence) -> bool:
    document = site.document
    start, end = document.line_span(site.place.line)
    for one in (one for one in document.facts.imports if start <= one.module_offset < end):
        at = document.data.find(module := one.module.encode(), max(one.module_offset - len(one.module.encode()), start))
        if 0 <= at <= site.offset < at + len(module):
            return True
    return False


def _is_everyday(site: Occurrence, kind: str, names: QualifiedNames) -> bool:
    """One plain word of a sentence, with nothing of code about it."""
    return is_one_word(site.name) and _doubt(site, kind, names[site.name]) in _IN_SENTENCES


async def mention_sites(
    reader: Reader, names: QualifiedNames, *, comments: bool = False, telling: bool = False
) -> list[tuple[Occurrence, str]]:
    """Each with the kind of text that it stands in. With `telling`, derived files are not read."""

    snapshot, scope = reader.snapshot, reader.scope
    paths = {path for name in names for path in snapshot.holding(name) if not (telling and ".min." in path)}
    documents = [reader.document(path) async for path in paced(filter(scope.admits_path, sorted(paths)))]
    others = (path for path, kind in text_files(snapshot).items() if not (telling and kind in ("asset", "derived")))
    documents += await texts_holding(reader, filter(scope.admits_path, others), names)
    found: dict[tuple[str, int], tuple[int, Occurrence, str]] = {}
    for document in documents:
        async for offset, name in paced(document.offsets_of_each(names)):
            kind = document.prose_kind(offset) if document.language else _TEXT
            if kind and (comments or kind != _COMMENT) and reader.scope.admits_at(document, offset):
                site = Occurrence(document, offset, name, "read")
                key, row = (document.path, document.line_of(offset)), (_doubt(site, kind, names[name]), site, kind)
                found[key] = min(found.get(key, row), row, key=lambda each: each[0])
    ranked = sorted(found.values(), key=lambda each: each[0])
    return [(site, kind) for _, site, kind in ranked]


def _doubt(occurrence: Occurrence, kind: str, qualifiers: set[str]) -> int:
    data, offset = occurrence.document.data, occurrence.offset
    end = offset + len(occurrence.name.encode())
    before, after = data[max(offset - 80, 0) : offset], data[end : end + 1]
    is_prose = kind == _COMMENT or (kind == _TEXT and text_kind(occurrence.document.path) in _UNREAD)
    if is_qualified(before, qualifiers):
        return 2 if is_prose else 0
    if before[-1:] in b".:|" + QUOTES or after in b"(" + QUOTES:
        return 4 if is_prose else 1
    return 6 if is_prose else 3 if kind == _TEXT else 5
