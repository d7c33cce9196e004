"""Which files import which, from the tree alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bridge.index.snapshot import Snapshot
from bridge.languages.imports import files_of_module, submodule_of
from bridge.languages.registry import language_at


class FileImport(NamedTuple):
    offset: int
    files: Sequence[str]
    """One file, or those of a package where the language imports folders."""


def imports_in(snapshot: Snapshot, path: str) -> Iterator[FileImport]:
    """Those of other files of the tree. `from package import module` is an import of the module alone."""
    takes_all = language_at(snapshot, path).imports_folders
    for one in snapshot.document(path).facts.imports:
        found = submodule_of(snapshot, path, one) or files_of_module(snapshot, path, one.module)
        if files := [file for file in (found if takes_all else found[:1]) if file != path]:
            yield FileImport(one.module_offset, files)
