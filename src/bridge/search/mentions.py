"""A name where no compiler looks: in strings, and in files that are not code."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial

import anyio
from anyio.to_thread import run_sync

from bridge.binding.occurrences import Occurrence
from bridge.graph.edges import site_row
from bridge.index.document import Document
from bridge.index.quoting import QUOTES, is_qualified
from bridge.model.facts import FileFacts
from bridge.model.packing import pack
from bridge.model.records import Site
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.workspace.decoding import normalize
from bridge.workspace.files import may_hold, read_file

QualifiedNames = Mapping[str, set[str]]
"""Each name, with the words that may qualify it: its class and its module."""

_TEXT, _COMMENT = "text", "comment"
_PROSE_FILES = (".md", ".rst", ".txt", ".adoc", ".po", ".pot", ".lock", ".svg", ".map")
_FEW_NAMES = 8
# Lock files, translations, release notes and build output repeat names without using them.
_DERIVED = re.compile(
    r"(?:^|/)(?:locales?|translations?|i18n|l10n)/|(?:^|/)(?:go\.sum|npm-shrinkwrap\.json|(?:CHANGE|HISTORY|NEWS)[^/]*)$"
    r"|[.-]lock(?:\.\w+|b|file)?$|\.(?:pot?|mo|xlf|xliff|arb|strings|svg|map|min\.\w+)$"
)
_MENTIONS_OF_A_RARE_WORD = 10
_QUALIFIED = (0, 2)


async def mentions_of(reader: Reader, names: QualifiedNames, *, comments: bool = False) -> list[Site]:
    """The likeliest to be about the symbol first, and one for each line."""
    sites = await mention_sites(reader, names, comments=comments)
    return [site_row(site, "possible", reason=kind) async for site, kind in paced(sites)]


async def telling_mentions(reader: Reader, names: QualifiedNames) -> tuple[list[Site], int]:
    """Less those in derived files. An everyday word counts only where it is qualified, and its others are counted."""
    sites = await mention_sites(reader, names, telling=True)
    counts = Counter(site.name for site, _ in sites)
    everyday = {name for name, count in counts.items() if count > _MENTIONS_OF_A_RARE_WORD and _is_one_word(name)}
    kept = [
        site_row(site, "possible", reason=kind)
        async for site, kind in paced(sites)
        if site.name not in everyday or _doubt(site, kind, names[site.name]) in _QUALIFIED
    ]
    return kept, len(sites) - len(kept)


def _is_one_word(name: str) -> bool:
    return name.isalpha() and (name.islower() or name.istitle() or name.isupper())


async def mention_sites(
    reader: Reader, names: QualifiedNames, *, comments: bool = False, telling: bool = False
) -> list[tuple[Occurrence, str]]:
    """Each with the kind of text that it stands in. With `telling`, derived files are not read."""

    def admits(path: str) -> bool:
        is_derived = telling and _DERIVED.search(path) and (path not in reader.snapshot.entries or ".min." in path)
        return not is_derived and reader.scope.admits_path(path)

    paths = {path for name in names for path in reader.snapshot.holding(name) if admits(path)}
    documents = [reader.document(path) async for path in paced(sorted(paths))]
    with anyio.move_on_at(max(reader.deadline, anyio.current_time() + 1)) as waiting:
        documents += (
            await run_sync(partial(_other_files, reader, names, admits), abandon_on_cancel=True) if names else []
        )
    if waiting.cancelled_caught:
        reader.caveats.gap("timeout", "files that are not code were not searched", "ask again")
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


def _other_files(reader: Reader, names: QualifiedNames, admits: Callable[[str], bool]) -> list[Document]:
    snapshot = reader.snapshot
    words = [name.encode() for name in names]
    pattern = re.compile(b"|".join(map(re.escape, words)))
    documents: list[Document] = []
    for path in snapshot.paths:
        if path in snapshot.entries or path in snapshot.unreadable or not admits(path):
            continue
        absolute = reader.snapshot.roots.absolute(path)
        try:
            raw = read_file(absolute)
        except FileNotFoundError:
            continue
        except OSError as error:
            if may_hold(absolute, names):
                reader.caveats.note(f"{path} may mention the name, but is not searched: {error.strerror}")
            continue
        data = normalize(raw)[0] if b"\0" in raw[:2000] or not all(map(bytes.isascii, words)) else raw
        if any(word in data for word in words) if len(words) <= _FEW_NAMES else pattern.search(data):
            documents.append(
                Document(path, normalize(raw)[0], pack(FileFacts()), "", reencoded=False, test=snapshot.is_test(path))
            )
    return documents


def _doubt(occurrence: Occurrence, kind: str, qualifiers: set[str]) -> int:
    data, offset = occurrence.document.data, occurrence.offset
    end = offset + len(occurrence.name.encode())
    before, after = data[max(offset - 80, 0) : offset], data[end : end + 1]
    is_prose = kind == _COMMENT or occurrence.document.path.endswith(_PROSE_FILES)
    if is_qualified(before, qualifiers):
        return 2 if is_prose else 0
    if before[-1:] in b".:|" + QUOTES or after in b"(" + QUOTES:
        return 4 if is_prose else 1
    return 6 if is_prose else 3 if kind == _TEXT else 5
