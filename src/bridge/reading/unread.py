"""The gaps and notes for what was not read, where that bears on a question."""

from collections.abc import Collection, Sequence

from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.model.spans import in_spans
from bridge.reading.caveats import Caveats
from bridge.reading.scope import Scope


def account_for_unparsed(caveats: Caveats, document: Document, words: Collection[str]) -> None:
    """The empty word stands for any."""
    facts = document.facts
    if facts.refused and any(not word or any(True for _ in document.offsets_of(word)) for word in words):
        fix = "have git ignore it, or pass --exclude"
        caveats.gap("not_parsed", f"{document.path}: {facts.refused}", fix, document.language)
    elif any(in_spans(facts.garbled, offset) for word in words if word for offset in document.offsets_of(word)):
        report_garbled(caveats, document)


def report_garbled(caveats: Caveats, document: Document) -> None:
    line = document.line_of(document.facts.garbled[0])
    what = "a merge conflict at" if document.line(line).startswith("<<<<<<<") else "a syntax error at or after"
    detail = f"{document.path}: {what} line {line} may hide declarations and uses"
    caveats.gap("not_parsed", detail, "finish the edit, or pass --exclude", document.language)


def account_for_absences(caveats: Caveats, snapshot: Snapshot, family: str, scope: Scope | None) -> None:
    for kind, paths, cause in snapshot.absences:
        if kind == "submodule":
            caveats.note(
                f"the submodule {paths[0]} is not checked out, and is not searched (git submodule update --init)"
            )
        elif kind == "damaged":
            detail = f"the repository in {paths[0].rstrip('/') or '.'} is damaged: {cause}"
            caveats.gap("git_failed", detail, "repair it (git fsck), or have git ignore the folder")
    left_out = _left_out(snapshot, family)
    if first := next((path for path in left_out if not scope or scope.admits_path(path)), None):
        detail = f"a sparse checkout leaves out {len(left_out)} source file{'s' * bool(left_out[1:])}, such as {first}"
        caveats.gap("unreadable", detail, "git sparse-checkout add FOLDER, or search them with git grep --cached")


@per_snapshot
def _left_out(snapshot: Snapshot, family: str) -> Sequence[str]:
    paths = (path for one in snapshot.absences if one.kind == "sparse" for path in one.paths)
    return [path for path in paths if (own := snapshot.family_of(path)) and family in ("", own)]
