"""A draft as the bytes of files, and as a patch."""

import hashlib
import os
from typing import NamedTuple

from bridge.base.results.changes import FileWrite
from bridge.features.common.refactoring.draft import Draft
from bridge.index import notebooks
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize
from bridge.index.git.conversions import conversions_of
from bridge.index.git.patches import edited, file_patch, placement
from bridge.index.parsing import unindexed_document


class PatchedFile(NamedTuple):
    path: str
    target: str
    old: bytes | None
    new: bytes | None
    """Both are None for a file that only moves."""

    def write(self) -> FileWrite:
        digest = None if self.old is None else hashlib.sha256(self.old).hexdigest()
        return FileWrite(path=self.path, target=self.target, digest=digest, data=self.new)


def changes_of(draft: Draft) -> list[PatchedFile]:
    """None at all if a file is no longer as it was read. It blocks."""
    found: list[PatchedFile] = []
    for path in draft.paths:
        if path in draft.created:
            ends = b"\r\n" if b"\r\n" in _raw(draft, draft.created[path]) else b"\n"
            found.append(PatchedFile(path, path, None, draft.text(path).replace(b"\n", ends)))
            continue
        if not (path in draft.deleted or draft.splices(path)):
            found.append(PatchedFile(path, draft.path_after(path), None, None))
            continue
        old, document = _raw(draft, path), draft.document(path)
        text, edits = normalize(old)[0], [] if path in draft.deleted else draft.edits(path)
        if path.endswith(notebooks.SUFFIX) and unindexed_document(path, old, document.language).data == document.data:
            edits = edits if document.facts.refused else notebooks.edits_in_file(text, document, edits)
        elif text != document.data:
            draft.reader.caveats.gap("changed_during_query", f"{path} changed meanwhile", "ask again")
            return []
        is_gone = path in draft.deleted
        found.append(
            PatchedFile(path, path if is_gone else draft.path_after(path), old, None if is_gone else edited(old, edits))
        )
    return found


def _raw(draft: Draft, path: str) -> bytes:
    try:
        return read_file(draft.snapshot.roots.absolute(path))
    except OSError:
        return b""


def patch_of(draft: Draft, changes: list[PatchedFile]) -> str:
    """It blocks."""
    roots = draft.snapshot.roots
    folder, is_one_root = roots.folders[0], len(roots.folders) == 1
    prefix, algorithm = placement(folder)
    if not is_one_root:
        prefix = ""
        draft.reader.caveats.note(
            "each path in the patch starts with its root's name: apply it in the folder that holds the roots"
        )
    # With several roots it is applied outside their repositories, where git converts nothing.
    conversions = conversions_of(folder, [one.path for one in changes]) if is_one_root and changes else {}
    pieces: list[str] = []
    for path, target, old, new in changes:
        if conversion := conversions.get(path):
            old, new = (raw and conversion.stored(path, raw) for raw in (old, new))
        is_program = new is None and os.name == "posix" and os.access(roots.absolute(path), os.X_OK)
        pieces.append(file_patch(prefix + path, prefix + target, old, new, algorithm, is_program=is_program))
    return "".join(pieces)
