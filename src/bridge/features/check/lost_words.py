"""Names that are no symbol's and that a change took away: a file's, a key's, and one that a declaration gives."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from bridge.features.check.comparison import Comparison, Finding
from bridge.index.document import Document, Entity
from bridge.index.modules import module_files, module_stem
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.texts import is_old_migration, text_files, texts_holding
from bridge.semantics.texts.wording import Words

_PATH_BEFORE = re.compile(rb"""["'`]((?:[\w.-]+/)*)\Z""")
_KEY = re.compile(rb"[{,]\s*([A-Za-z_$][\w$]*)\s*:")


class _LostWord(NamedTuple):
    word: str
    cause: Entity
    message: str
    is_use: Callable[[Document, int], bool]


async def lost_word_findings(comparison: Comparison) -> list[Finding]:
    reader = comparison.now.reader
    pages = [path for path, kind in text_files(reader.snapshot).items() if kind in ("page", "xml", "settings")]
    findings: list[Finding] = []
    async for word, cause, message, is_use in paced(
        [*_modules(comparison), *_pages(comparison), *_given(comparison), *_keys(comparison)]
    ):
        sources = map(reader.document, reader.snapshot.holding(word, reader.snapshot.family_of(cause.path) or ""))
        spelled = re.compile(rb"(?:(?<![\w$])|(?<=__))%b(?=__|(?![\w$]))" % re.escape(word.encode()))
        async for document in paced([*sources, *await texts_holding(reader, pages, [word])]):
            offsets = (found.start() for found in spelled.finditer(document.data))
            findings += (Finding(document, at, "gone", message, cause, False) for at in offsets if is_use(document, at))
    return findings


def _modules(comparison: Comparison) -> Iterator[_LostWord]:
    """A framework may load one by its last name, as it does a migration or a library of tags."""
    snapshot = comparison.now.reader.snapshot
    for old, new in comparison.base.sources:
        if (
            old
            and old != new
            and not module_files(snapshot, snapshot.family_of(old)).ending_in(stem := module_stem(old))
        ):

            def is_use(document: Document, offset: int, stem: str = stem, old: str = old) -> bool:
                if document.language and document.prose_kind(offset) != "string":
                    return False
                wording = Words(document).at(offset, offset + len(stem.encode()))
                if wording.form == "template":
                    return not wording.is_member and wording.before.endswith(b" ") and b"load " in wording.before
                # An everyday word may mean anything, unless its folder's name leads up to it.
                is_placed = any(wording.before.endswith(f"{up}.".encode()) for up in old.split("/")[-2:-1])
                return wording.form == "name" and (is_placed or not stem.isalpha())

            yield _LostWord(stem, comparison.before.reader.document(old).module, f"{old} is gone", is_use)


def _pages(comparison: Comparison) -> Iterator[_LostWord]:
    """A template's name may be handed through several functions before one renders it."""
    snapshot = comparison.now.reader.snapshot
    for old in (old for old, new in comparison.base.pages if old and old != new):

        def is_use(document: Document, offset: int, old: str = old) -> bool:
            start = _PATH_BEFORE.search(document.data[max(offset - 200, 0) : offset])
            name = (start[1].decode() if start else "") + posixpath.basename(old)
            is_quoted = start and (not document.language or document.prose_kind(offset) == "string")
            is_whole = document.data[offset + len(posixpath.basename(old).encode()) :][:1] in (b"'", b'"', b"`")
            if not (is_quoted and is_whole and f"/{old}".endswith(f"/{name}")):
                return False
            return not any(f"/{path}".endswith(f"/{name}") for path in text_files(snapshot))

        yield _LostWord(
            posixpath.basename(old), comparison.before.reader.document(old).module, f"{old} is gone", is_use
        )


def _given(comparison: Comparison) -> Iterator[_LostWord]:
    """As `related_name="meals"` gives another class a member."""
    for old, new in comparison.diff.differences:
        keywords = "|".join(one.reverse_keyword for one in habits_of(old.language).mappers) if old else ""
        if old and keywords and old.kind == "field" and not is_old_migration(old.path):
            giving = re.compile(rf"""(?:{keywords})\s*=\s*["'](\w+)["']""")
            before, now = (set(giving.findall(_text(one))) if one else set[str]() for one in (old, new))
            for word in sorted(before - now):

                def is_use(
                    document: Document, offset: int, giving: re.Pattern[str] = giving, size: int = len(word)
                ) -> bool:
                    if is_old_migration(document.path) or giving.search(document.line(document.line_of(offset))):
                        return False
                    if document.language and not document.is_prose(offset):
                        is_lookup = b"__" in (document.data[offset - 2 : offset], document.data[offset + size :][:2])
                        return is_lookup or document.data[offset - 1] == ord(".")
                    wording = Words(document).at(offset, offset + size)
                    return wording.form == "name" or (wording.form == "template" and wording.is_member)

                yield _LostWord(
                    word, new or old, f"{old.declaration.qualified} no longer gives the name {word}", is_use
                )


def _keys(comparison: Comparison) -> Iterator[_LostWord]:
    """Of an object that a script's variable holds. To a compiler, such an object may have any member."""
    for old, new in comparison.kept():
        is_script = comparison.now.reader.languages[new.language].checking.directive
        if is_script and (old.kind in ("variable", "constant") or old.is_file):
            for word in sorted(_keys_of(old) - _keys_of(new)):
                owners = {new.name.lower(), module_stem(new.path).lower(), *(key.lower() for key in _keys_of(new))}

                def is_use(document: Document, offset: int, word: str = word, owners: set[str] = owners) -> bool:
                    receiver = (
                        None if document.is_prose(offset) else Occurrence(document, offset, word, "read").receiver
                    )
                    return bool(receiver) and receiver.word.lower() in owners

                yield _LostWord(word, new, f"{new.declaration.qualified or new.path} has no key {word} now", is_use)


def _keys_of(one: Entity) -> set[str]:
    document = one.document
    found = _KEY.finditer(document.data, one.part.start, one.part.end)
    return {key[1].decode() for key in found if not document.enclosing(key.start(1)).is_callable}


def _text(one: Entity) -> str:
    return one.document.text(one.part.start, one.part.end)
