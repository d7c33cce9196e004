"""The keys of messages, which files of properties define."""

import re

from bridge.graph.lookups.uses import Lookup, Use, nearest_to, slip_for
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.reader import Reader
from bridge.semantics.texts import texts_holding

_KEY = re.compile(rb"^[ \t]*([^\s#!=:]+)", re.MULTILINE)
_SUFFIX = ".properties"


def keys_in(catalogue: Document) -> set[str]:
    return catalogue.derived(keys_in, lambda: {one.decode(errors="replace") for one in _KEY.findall(catalogue.data)})


@per_snapshot
def _property_files(snapshot: Snapshot) -> list[str]:
    return [path for path in snapshot.under("") if path.endswith(_SUFFIX)]


class MessageKeys:
    def __init__(self, reader: Reader, catalogues: str) -> None:
        self._reader = reader
        self._catalogues = catalogues

    async def message(self, use: Use) -> list[Lookup]:
        """A setting may make a catalogue of any file of properties, and a template has one beside it."""
        paths = _property_files(self._reader.snapshot)
        holding = await texts_holding(self._reader, paths, [use.name])
        if defining := [one.module for one in holding if use.name in keys_in(one)]:
            return [use.means(defining)]
        catalogues = [self._reader.document(path) for path in paths if re.search(self._catalogues, path)]
        if not catalogues:
            return [use.unknown()]
        keys = {key for one in catalogues for key in keys_in(one)}
        slip = slip_for(use.name, keys)
        return [use.fails(f"no message has the key {use.name}", slip or nearest_to(use.name, keys), is_sure=bool(slip))]
