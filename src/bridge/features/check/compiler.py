"""The compiler's errors that are new."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from msgspec.structs import replace

from bridge.base.records import Gap
from bridge.base.results.changes import Diagnostic
from bridge.features.check.comparison import Comparison, Finding, Side
from bridge.features.check.inference import languages_without_inference
from bridge.features.check.scripts import script_errors
from bridge.index.document import Document, Entity
from bridge.languages.imports import files_of_module
from bridge.semantics.changes.exposure import Exposure
from bridge.semantics.objections import Diagnosed, diagnose_patiently, new_diagnostics, report_unchecked

_MOST_FILES = 1500
_WORD = re.compile(r"[\w$]+")
Errors = dict[str, list[Diagnostic]]


async def compiler_findings(comparison: Comparison) -> tuple[list[Finding], int]:
    """With the number of files that the compiler reported on."""
    now = comparison.now
    exposure = Exposure(now.reader, await languages_without_inference(comparison))
    await exposure.trace(comparison.files, comparison.diff.differences)
    reader = now.reader
    paths = [path for path in exposure.paths if reader.scope.admits_path(path)]
    paths = [path for path in paths if not reader.languages[reader.document(path).language].is_schema]
    what = "{most} of the {count} files that the change reaches were compiled, the nearest first"
    after, gaps = await _errors(now, reader.caveats.capped(paths, _MOST_FILES, what, "narrow it with --within"))
    report_unchecked(reader.caveats, gaps)
    earlier = {path: comparison.earlier(path) for path in after if after[path]}
    before, gaps = await _errors(comparison.before, (one.path for one in earlier.values() if one))
    report_unchecked(comparison.before.reader.caveats, gaps)
    reword = _rewording(comparison)
    fresh: Errors = {}
    for path, old in earlier.items():
        known = Diagnosed(old, before.get(old.path, ())) if old else Diagnosed(reader.document(path), ())
        fresh[path] = new_diagnostics(known, Diagnosed(reader.document(path), after[path]), reword)
    await _drop_moved(comparison, fresh, after, reword)
    findings: list[Finding] = []
    for path, errors in fresh.items():
        document, old = reader.document(path), earlier[path]
        for error in errors:
            offset = document.offset(error.line, error.column)
            cause = _cause(comparison, exposure, document, offset, error)
            is_written = comparison.is_written(path, error.line)
            if old and old.path in gaps:
                # Without a verdict on the base, an error is suspect only where it touches the change.
                if is_written or cause.name in _WORD.findall(document.line(error.line)):
                    findings.append(Finding(document, offset, "error", _message(error), cause, is_sure=False))
                continue
            is_usual = bool(old) and is_written and _is_usual(error, before[old.path], document, cause)
            is_sure = not (is_usual or _is_missing_dependency(now, document, offset))
            findings.append(Finding(document, offset, "error", _message(error), cause, is_sure))
    for document, error, is_sure in await script_errors(comparison, after):
        offset = document.offset(error.line, error.column)
        cause = _cause(comparison, exposure, document, offset, error)
        findings.append(Finding(document, offset, "error", _message(error), cause, is_sure))
    return findings, len(after)


async def _errors(side: Side, paths: Iterable[str]) -> tuple[Errors, dict[str, Gap]]:
    replies = await diagnose_patiently(side.servers, side.reader.snapshot, paths)
    gaps = {path: reply for path, reply in replies.items() if isinstance(reply, Gap)}
    reports = {path: reply for path, reply in replies.items() if not isinstance(reply, Gap)}
    errors = {path: [one for one in own if one.severity == "error"] for path, own in reports.items()}
    return {path: [replace(one, message=_gist(one.message)) for one in own] for path, own in errors.items()}, gaps


def _gist(message: str) -> str:
    """Without a server's reasoning, which may name lines that have moved."""
    return " ".join(message.partition("\ninfo:")[0].partition("\n\n")[0].split())


def _message(error: Diagnostic) -> str:
    return error.message + (f" [{error.code}]" if error.code else "")


def _rewording(comparison: Comparison) -> Callable[[str], str]:
    """An old error is still old when a name in it was changed."""
    new_names = {old.name: new.name for old, new in comparison.kept() if old.name != new.name}
    return lambda text: _WORD.sub(lambda word: new_names.get(word[0], word[0]), text)


async def _drop_moved(comparison: Comparison, fresh: Errors, after: Errors, reword: Callable[[str], str]) -> None:
    """Code that moves to another file takes its old errors along."""
    origins: defaultdict[str, set[str]] = defaultdict(set)
    for old, new in comparison.kept():
        if old.path != new.path and fresh.get(new.path):
            origins[old.path].add(new.path)
    before, _ = await _errors(comparison.before, origins)
    for path, errors in before.items():
        old, left = comparison.before.reader.document(path), comparison.later(path)
        if left:
            errors = new_diagnostics(Diagnosed(left, after.get(left.path, ())), Diagnosed(old, errors), reword)
        spare = Counter((one.message, old.line(one.line).strip()) for one in errors)
        for heir in sorted(origins[path]):
            for error in list(fresh[heir]):
                if spare[key := (error.message, comparison.now.reader.document(heir).line(error.line).strip())] > 0:
                    spare[key] -= 1
                    fresh[heir].remove(error)


def _cause(comparison: Comparison, exposure: Exposure, document: Document, offset: int, error: Diagnostic) -> Entity:
    """The change whose name stands nearest, in the line or the message, or else the one that the error is in."""
    family = comparison.now.reader.snapshot.family_of(document.path)
    words = [document.word_at(offset), *_WORD.findall(f"{document.line(error.line)} {error.message}")]
    causes: Mapping[str, Entity] = {word: cause for word in words if (cause := exposure.names.get((family, word)))}
    if direct := next((cause for word, cause in causes.items() if cause.name == word), None):
        return direct
    around = document.enclosing(offset)
    if comparison.is_written(document.path, error.line) or around in comparison.diff.present:
        return around
    above = reversed(_WORD.findall(document.text(around.part.start, offset)))
    nearby = (cause for word in above if (cause := exposure.names.get((family, word))))
    return next(iter(causes.values()), None) or next(nearby, exposure.paths[document.path])


def _is_usual(error: Diagnostic, old: list[Diagnostic], document: Document, cause: Entity) -> bool:
    """New code that repeats what the file was already blamed for, which its project evidently lives with."""
    is_own = cause.document is document and cause.holds(document.offset(error.line, error.column))
    return is_own and any((one.code, one.message) == (error.code, error.message) for one in old)


def _is_missing_dependency(side: Side, document: Document, offset: int) -> bool:
    """An import of what is neither in the tree nor was: it may only be not installed here."""
    snapshot = side.reader.snapshot
    for one in document.facts.imports:
        if abs(one.module_offset - offset) <= len(one.module) and not one.module.startswith("."):
            starts = (one.module, *re.split(r"[./]", one.module)[:1])
            return not any(files_of_module(snapshot, document.path, start) for start in starts)
    return False
