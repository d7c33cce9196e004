"""`{ scan }` and `<Card :caption />` are a key and a variable at once. Only one of the two is renamed."""

import re
from collections.abc import Iterable, Iterator

from bridge.base.analysis import Edit
from bridge.base.source import Place
from bridge.index.document import Document, Entity
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.occurrences import Occurrence

_LONGEST_TAG = 2000
_SCRIPT = re.compile(rb"<script\b.*?</script>", re.DOTALL)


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


def spelled_out(document: Document, edits: Iterable[Edit], target: Entity, new_name: str) -> Iterator[Edit]:
    """The edits, with each that falls on such a word made into the long form."""
    old, data = target.name, document.data
    is_variable = not target.is_member and (target.path == document.path or document.may_define(old))
    key, value = (old, new_name) if is_variable else (new_name, old)
    rules = habits_of(document.language).shorthands
    scripts = [found.span() for found in _SCRIPT.finditer(data)] if rules else []
    for edit in edits:
        start, end = document.offset(*edit.start[1:]), document.offset(*edit.end[1:])
        is_word = data[start:end] == old.encode() and edit.text in (new_name, f"{key}: {value}")
        for rule in rules if is_word and not any(first <= start < last for first, last in scripts) else ():
            before = re.compile(f"(?:{rule.before})\\Z".encode()).search(data, max(start - _LONGEST_TAG, 0), start)
            if before and (after := re.compile(rule.after.encode()).match(data, end)):
                first, last = before.start(1) if before.groups() else start, after.end(1) if after.groups() else end
                text = re.sub("KEY|VALUE", lambda word: key if word[0] == "KEY" else value, rule.long)
                yield Edit(document.place(first), document.place(last), text)
                break
        else:
            yield edit
