"""Whether the compiler sees what a change breaks through the inferred type of a result."""

import re

from bridge.features.check.comparison import Comparison
from bridge.index.brackets import open_brackets
from bridge.index.document import Entity
from bridge.semantics.changes.inference import types_checked

_GIVES = re.compile(r"\b(?:return|yield)\b")
_WORD = re.compile(r"[^\W\d]\w*")


async def languages_without_inference(comparison: Comparison) -> set[str]:
    """Of the changed files. Where types are checked but not inferred, a function with another result is a gap."""
    now = comparison.now
    changed = (now.reader.document(new) for _, new in comparison.base.sources if new)
    soundest = {one.language: one for one in sorted(changed, key=lambda one: not one.facts.has_errors)}
    checked = {
        name: await types_checked(now.servers, now.reader.snapshot, one)
        for name, one in soundest.items()
        if now.reader.languages[name].inference_probe
    }
    for old, new in comparison.kept():
        is_unseen = checked.get(new.language) == "declared" and new.is_callable and not new.is_test_case
        if is_unseen and now.reader.languages[new.language].infers_result(new) and _result(old) != _result(new):
            detail = (
                f"{new.id} may now return another type, and the server infers none here, so its users are unchecked"
            )
            fix = "declare the type of its result, or set the server to infer results"
            now.reader.caveats.gap("too_wide", detail, fix, new.language)
    return {name for name, types in checked.items() if types != "inferred"}


def _result(function: Entity) -> list[str]:
    """The statements that give its result, and those that assign to a name in them."""
    document, statements = function.document, _statements(function)
    kept = {span for span in statements if _GIVES.search(document.text(*span))}
    written = [(at, document.word_at(at)) for at in document.facts.writes if function.holds(at)]
    waiting = list(kept)
    for span in waiting:
        words = set(_WORD.findall(document.text(*span)))
        giving = {one for one in statements for at, word in written if one[0] <= at < one[1] and word in words}
        waiting += giving - kept
        kept |= giving
    return [" ".join(document.text(*span).split()) for span in sorted(kept)]


def _statements(function: Entity) -> list[tuple[int, int]]:
    """The spans of its body's lines, joined while a bracket is open. Comments and docstrings are left out."""
    document, spans = function.document, list[tuple[int, int]]()
    start = body = function.declaration.body
    for mark in re.compile(rb"\n|\Z").finditer(document.data, body, function.part.end):
        if next(open_brackets(document, at := mark.start()), -1) < body:
            first = at - len(document.data[start:at].lstrip())
            spans += [(first, at)] if first < at and not document.is_prose(first) else []
            start = at + 1
    return spans
