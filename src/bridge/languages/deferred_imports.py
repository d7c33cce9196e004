"""Imports that do not run when their file is loaded."""

from bisect import bisect_right
from collections.abc import Sequence

from bridge.base.facts import Import
from bridge.base.spans import in_spans
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot
from bridge.languages.imports import DEFAULT
from bridge.languages.registry import language_at


def is_deferred(snapshot: Snapshot, document: Document, offset: int, files: Sequence[str]) -> bool:
    """Whether the import whose module is at an offset is for types only, or stands in a function."""
    language = language_at(snapshot, document.path)
    if any(path.endswith(language.stub_suffixes) for path in (document.path, *files)):
        return True
    if any(one.is_callable for one in document.around(offset)):
        return True
    if any(start <= offset < end for start, end in document.spans_of("deferred")):
        return True
    # TypeScript drops an import that brings only types, whether or not it says so.
    spans = document.facts.import_spans
    if not (language.default_exports and in_spans(spans, offset)):
        return False
    start = spans[bisect_right(spans, offset) - 1]
    head = document.text(start, offset).rpartition(";")[2].split()
    if head[1:2] == ["type"] and head[2:3] != ["from"]:
        return True
    names = [one for one in document.facts.imports if one.module_offset == offset]
    is_dropped = language.typed and head[:1] == ["import"]
    return all(_is_type(snapshot.document(files[0]), one) or (is_dropped and _types(document, one)) for one in names)


def _is_type(exporter: Document, one: Import) -> bool:
    declared = exporter.named(one.name)
    return bool(declared) and all(each.kind in ("interface", "type") for each in declared)


def _types(document: Document, one: Import) -> bool:
    """Whether the file uses the name in annotations alone."""
    if one.name in ("", "*", DEFAULT):
        return False
    name = next((alias.name for alias in document.facts.aliases if alias.target_offset == one.offset), one.name)
    roles = [document.role_at(offset, name) for offset in document.offsets_of(name)]
    return roles.count("import") == 1 and set(roles) <= {"import", "type", "prose"}
