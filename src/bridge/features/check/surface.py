"""What a change does to the declarations and exports that other code can use."""

from collections.abc import Iterator

from bridge.base.results.checking import SurfaceChange
from bridge.features.check.comparison import Comparison
from bridge.index.document import Document, Entity
from bridge.semantics.changes.versions import import_rows
from bridge.semantics.reader import Reader


def declaration_changes(comparison: Comparison) -> Iterator[SurfaceChange]:
    reader = comparison.now.reader
    whole = {one for old, new in comparison.diff.differences if not (old and new) for one in (old, new)}
    for pair in comparison.diff.differences:
        old, new = (one if one and _is_public(reader, one) else None for one in pair)
        if old and new and (old.id, old.declaration.signature) != (new.id, new.declaration.signature):
            before = old.declaration.signature + (f" in {old.path}" if old.path != new.path else "")
            place = {"id": new.id, "path": new.path}
            yield SurfaceChange(
                kind="signature",
                change="changed",
                line=new.declaration.line,
                before=before,
                after=new.declaration.signature,
                **place,
            )
        # The members of a class that came or went go without saying.
        elif (one := old or new) and not (old and new) and not (one.parent and one.parent in whole):
            yield _export(
                one.id, one.path, one.declaration.line, one.declaration.signature or one.name, is_added=one is new
            )


def export_changes(comparison: Comparison) -> Iterator[SurfaceChange]:
    """Names that a file hands on, or lists as its own."""
    reader = comparison.now.reader
    declared = {(one.path, one.name) for pair in comparison.diff.differences if not all(pair) for one in pair if one}
    for old, new in comparison.base.sources:
        before = _exported(reader, comparison.before.reader.document(old)) if old else {}
        after = _exported(reader, reader.document(new)) if new else {}
        for path, own, others in ((old, before, after), (new, after, before)):
            for name, line in own.items():
                if path and name not in others and (path, name) not in declared:
                    yield _export(path, path, line, name, is_added=own is after)


def _export(symbol_id: str, path: str, line: int, text: str, *, is_added: bool) -> SurfaceChange:
    before, after = ("", text) if is_added else (text, "")
    change = "added" if is_added else "removed"
    return SurfaceChange(kind="export", change=change, id=symbol_id, path=path, line=line, before=before, after=after)


def _exported(reader: Reader, document: Document) -> dict[str, int]:
    if document.test:
        return {}
    language = reader.languages[document.language]
    listed = {
        document.text(*span).strip("\"'"): document.line_of(span[0]) for span in language.listed_exports(document)
    }
    if listed:
        return listed
    handed_on = [one for one in document.facts.imports if language.hands_on(document, one.module_offset)]
    lines = {(one.module, one.name): document.line_of(max(one.offset, one.module_offset)) for one in handed_on}
    return {
        f"* from {module}" if name == "*" else name: lines[module, original]
        for name, module, original in sorted(import_rows(document))
        if (module, original) in lines
    }


def _is_public(reader: Reader, one: Entity) -> bool:
    if one.is_file or one.is_test or one.declaration.local or one.is_assigned:
        return False
    return reader.languages[one.language].is_public(one) and (not one.parent or _is_public(reader, one.parent))
