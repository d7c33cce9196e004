"""The files that are not source code, as documents. No snapshot holds them, so they are read from the disk."""

from bridge.base.facts import FileFacts
from bridge.base.facts.packing import pack
from bridge.index.document import Document
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize
from bridge.index.snapshot import Snapshot


def text_document(snapshot: Snapshot, path: str, data: bytes = b"") -> Document:
    return Document(path, data, pack(FileFacts()), "", reencoded=False, test=snapshot.is_test(path))


def read_text(snapshot: Snapshot, path: str) -> Document | str:
    """Or why not."""
    try:
        raw = snapshot.old_texts[path] if path in snapshot.old_texts else read_file(snapshot.roots.absolute(path))
        return text_document(snapshot, path, normalize(raw)[0])
    except FileNotFoundError:
        return text_document(snapshot, path)
    except OSError as error:
        return error.strerror or "it cannot be read"
