"""A use of a symbol, and its record."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from bridge.binding.occurrences import Occurrence
from bridge.index.document import Entity
from bridge.model.records import CONFIDENCES, Confidence, Site

MISMATCHED = "mismatched"
UNLIKELY = "unlikely"
THROUGH_OVERRIDE = "through_override"
_TEXT_CHARACTERS = 160


class Use(NamedTuple):
    occurrence: Occurrence
    confidence: Confidence
    reason: str | None = None
    likelihood: float = 0
    named: bool = False
    """It is unbound, but its receiver is named after the symbol's class or module."""

    @property
    def caller(self) -> Entity:
        return self.occurrence.caller

    @property
    def is_aside(self) -> bool:
        """`callers` counts these, and lists them only when asked for all."""
        return self.reason in (MISMATCHED, UNLIKELY, THROUGH_OVERRIDE)

    def rank(self) -> tuple[bool, int, float, bool, str, int]:
        document, offset = self.occurrence.document, self.occurrence.offset
        order = CONFIDENCES.index(self.confidence)
        return self.is_aside, order, -self.likelihood, document.is_test_at(offset), document.path, offset

    def site(self, confidence: Confidence | None = None, **more: Any) -> Site:
        occurrence = self.occurrence
        path, line, column = occurrence.place
        return Site(
            path=path,
            line=line,
            column=column,
            caller=self.caller.id,
            signature=self.caller.declaration.signature,
            text=_excerpt(occurrence.document.line(line), column),
            test=occurrence.document.is_test_at(occurrence.offset),
            reason=self.reason,
            confidence=confidence or self.confidence,
            **more,
        )


@dataclass
class Uses:
    rows: list[Use] = field(default_factory=list[Use])
    """Best first."""
    excluded: int = 0
    """Calls of the same name that were shown to be something else."""
    excluded_others: int = 0


def weakest(*confidences: Confidence) -> Confidence:
    return max(confidences, key=CONFIDENCES.index)


def _excerpt(line: str, column: int) -> str:
    if len(text := line.strip()) <= _TEXT_CHARACTERS:
        return text
    start = max(column - _TEXT_CHARACTERS // 2, 0)
    before, after = line[:start].strip(), line[start + _TEXT_CHARACTERS :].strip()
    return "…" * bool(before) + line[start : start + _TEXT_CHARACTERS].strip() + "…" * bool(after)
