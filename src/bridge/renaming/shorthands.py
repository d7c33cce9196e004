"""`const { scan } = module` names a member and declares a variable at once. Only the member is renamed."""

from collections.abc import Iterator

from bridge.binding.occurrences import Occurrence
from bridge.index.document import Document
from bridge.model.analysis import Edit
from bridge.model.source import Place


class Shorthands:
    """The shorthands of one name in one file."""

    def __init__(self, document: Document, name: str) -> None:
        self._document = document
        self._name = name
        self._patterns = {span[0] for span in document.spans_of("unpacked") if document.text(*span) == name}
        self._blocks = [self._block_around(offset) for offset in self._patterns]

    def keys_holding(self, uses: set[Place]) -> list[Place]:
        """Where an object is built with the symbol under its name, as in `return { scan }`."""
        document = self._document
        offsets = (span[0] for span in document.spans_of("shorthand") if document.text(*span) == self._name)
        return [document.place(at) for at in offsets if document.place(at) in uses or self.is_variable(at)]

    def is_variable(self, offset: int) -> bool:
        """Whether the name here is the variable that such a pattern declares."""
        document = self._document
        is_inside = any(start <= offset < end for start, end in self._blocks)
        return is_inside and not (
            offset in self._patterns
            or Occurrence(document, offset, self._name, "read").receiver
            or document.is_captured("label", offset)
            or document.role_at(offset, self._name) in ("declaration", "prose")
        )

    def corrected(self, edits: list[Edit], new_name: str) -> Iterator[Edit]:
        for edit in edits:
            offset = self._document.offset(edit.start.line, edit.start.column)
            if offset in self._patterns and edit.text == new_name:
                yield edit._replace(text=f"{new_name}: {self._name}")
            elif not self.is_variable(offset):
                yield edit

    def _block_around(self, offset: int) -> tuple[int, int]:
        around = (span for span in self._document.spans_of("variable_scope") if span[0] <= offset < span[1])
        return min(around, key=lambda span: span[1] - span[0], default=(0, len(self._document.data)))
