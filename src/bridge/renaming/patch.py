"""Edits as a patch for the files on disk."""

from bridge.index import notebooks
from bridge.index.parsing import unindexed_document
from bridge.model.analysis import Edit
from bridge.reading.reader import Reader
from bridge.workspace.conversions import conversions_of
from bridge.workspace.decoding import normalize
from bridge.workspace.files import read_file
from bridge.workspace.patches import edited, file_patch, placement


def patch_of(reader: Reader, edits: dict[str, list[Edit]], moved: dict[str, str]) -> str:
    """It blocks."""
    roots = reader.snapshot.roots
    folder = roots.folders[0]
    prefix, algorithm = placement(folder)
    if len(roots.folders) > 1:
        prefix = ""
        reader.caveats.note(
            "each path in the patch starts with its root's name: apply it in the folder that holds the roots"
        )
    # With several roots it is applied outside their repositories, where git converts nothing.
    conversions = {} if len(roots.folders) > 1 else conversions_of(folder, list(edits))
    pieces: list[str] = []
    for path, own in edits.items():
        try:
            old = read_file(roots.absolute(path))
        except OSError:
            old = b""
        text, document = normalize(old)[0], reader.document(path)
        if path.endswith(notebooks.SUFFIX) and unindexed_document(path, old, document.language).data == document.data:
            placed = own if document.facts.refused else notebooks.edits_in_file(text, document, own)
        elif text == document.data:
            placed = own
        else:
            reader.caveats.gap("changed_during_query", f"{path} changed meanwhile", "ask again")
            return ""
        new = edited(old, placed)
        if conversion := conversions.get(path):
            old, new = conversion.stored(path, old), conversion.stored(path, new)
        pieces.append(file_patch(prefix + path, prefix + moved.get(path, path), old, new, algorithm))
    return "".join(pieces)
