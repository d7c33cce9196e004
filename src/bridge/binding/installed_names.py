"""The names that the installed dependencies declare, read once for each state of the folders that hold them."""

from collections.abc import Hashable, Set

from bridge.languages.language import Language
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.workspace.files import read_file, signatures

_MOST_KEPT = 8
_known: dict[Hashable, Set[bytes]] = {}


async def installed_names(reader: Reader, language: Language) -> Set[bytes] | None:
    """None if the deadline came first. An installer adds or replaces a folder, which changes the one around it."""
    folders = language.installed_folders(reader.snapshot)
    key = language.models, *folders, *signatures(folders)
    if key not in _known:
        names: set[bytes] = set()
        async for path in paced(path for folder in folders for path in language.library_files(folder)):
            if reader.overdue:
                reader.caveats.timed_out("the names that the dependencies declare were not all read in time")
                return None
            try:
                names.update(language.declared_names(read_file(path)))
            except OSError:  # A broken link or a huge generated file declares nothing that code here calls.
                continue
        if len(_known) >= _MOST_KEPT:
            del _known[next(iter(_known))]
        _known[key] = names
    return _known[key]
