"""What a change breaks in scripts that the compiler checks only if they ask for it."""

from collections.abc import Iterable

from msgspec.structs import replace

from bridge.base.records import Gap
from bridge.base.results.changes import Diagnostic
from bridge.base.source import Source
from bridge.features.check.comparison import Comparison, Side
from bridge.index.document import Document
from bridge.index.generated import is_built_path
from bridge.semantics.objections import Diagnosed, diagnose, new_diagnostics, report_unchecked


async def script_errors(comparison: Comparison, paths: Iterable[str]) -> list[tuple[Document, Diagnostic, bool]]:
    """Each with whether it is sure. Such code was not written to please a checker, so only broken names count."""
    now = comparison.now
    documents = [one for one in map(now.reader.document, paths) if _opts_out(now, one)]
    after = await _errors(now, documents)
    earlier = {one: comparison.earlier(one.path) for one in documents if after.get(one.path)}
    before = await _errors(comparison.before, [one for one in earlier.values() if one])
    found: list[tuple[Document, Diagnostic, bool]] = []
    for document, old in earlier.items():
        if old and old.path not in before:
            continue
        rules = now.reader.languages[document.language].checking
        known = Diagnosed(old or document, before[old.path] if old else ())
        for error in new_diagnostics(known, Diagnosed(document, after[document.path])):
            offset = document.offset(error.line, error.column)
            if error.code == rules.no_module:
                # A package may only be not installed, and a file may be made by a build.
                found += [(document, error, False)] if document.data.startswith(b".", offset + 1) else []
            elif not comparison.is_written(document.path, error.line):
                found.append((document, error, error.code in rules.no_name))
    return found


def _opts_out(side: Side, document: Document) -> bool:
    directive = side.reader.languages[document.language].checking.directive
    is_written_here = not (document.is_minified or is_built_path(document.path))
    return bool(directive) and is_written_here and directive.encode() not in document.data


async def _errors(side: Side, documents: list[Document]) -> dict[str, list[Diagnostic]]:
    rules = {one.path: side.reader.languages[one.language].checking for one in documents}
    # Only the first line can be a `#!` line.
    texts = {one.path: b"//" + one.data[2:] if one.data.startswith(b"#!") else one.data for one in documents}
    overlay = {path: Source(path, f"{rules[path].directive}\n".encode() + text) for path, text in texts.items()}
    replies = await diagnose(side.servers, side.reader.snapshot, overlay, overlay)
    report_unchecked(side.reader.caveats, {path: reply for path, reply in replies.items() if isinstance(reply, Gap)})
    return {
        path: [replace(one, line=one.line - 1) for one in reply if one.code in rules[path].codes]
        for path, reply in replies.items()
        if not isinstance(reply, Gap)
    }
