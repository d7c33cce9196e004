"""An edge of the graph: one way in which a symbol depends on another."""

from typing import Any, Literal, NamedTuple

from bridge.base.records import CONFIDENCES, Confidence, Role, Site, Through, ValueStep
from bridge.index.document import Entity
from bridge.semantics.binding.judge import MISMATCHED, THROUGH_OVERRIDE, UNLIKELY
from bridge.semantics.binding.occurrences import Occurrence

EdgeKind = Literal[
    Role,
    "string",
    "fixture",
    "setup",
    "override",
    "subtype",
    "stub",
    "encloses",
    "implicit",
    "member",
    "dangling",
    "faint",
]
_TEXT_CHARACTERS = 160


class Edge(NamedTuple):
    dependent: Entity
    target: Entity
    kind: EdgeKind
    """Reading or writing a property is a `call`, while its site keeps the role that is written."""
    confidence: Confidence = "resolved"
    site: Occurrence | None = None
    """None where nothing is written, as between a method and its override."""
    through: Through | None = None
    reason: str | None = None
    """Why it is set aside, or the reason of the gap that left it unchecked."""
    likelihood: float = 0
    named: bool = False
    """It is unbound, but its receiver is named after the target's class or module."""
    is_contested: bool = False
    """The server bound it to something else, though that is no proof: a variable, or part of a type."""
    trail: tuple[Occurrence, ...] = ()
    """Where the value passed on its way here."""
    is_relayed: bool = False
    """The dependent calls it only for callers that pass it in, and those have edges of their own."""
    is_fixed: bool = False
    """Its site cannot simply take a new name: it spells one that is made of the target's, or means others too."""

    @property
    def is_pointed(self) -> bool:
        """It is not sure, but something beside the name says that it means the target."""
        return self.named or (self.through in ("string", "template") and self.likelihood > 0)

    @property
    def is_in_code(self) -> bool:
        """Its site is ordinary code, which a server can bind and which passes its arguments as they are written."""
        return self.through in (None, "flow", "sole")

    @property
    def rests_on_name(self) -> bool:
        """It breaks if the target's name changes. A URL, an RPC, an export, a task and an event have their own."""
        return self.through not in ("http", "rpc", "ffi", "task", "event")

    @property
    def is_aside(self) -> bool:
        """`callers` counts these, and lists them only when asked for all."""
        return self.reason in (MISMATCHED, UNLIKELY, THROUGH_OVERRIDE)

    @property
    def is_unchecked(self) -> bool:
        return bool(self.reason) and not self.is_aside

    @property
    def written(self) -> Occurrence:
        """The site of an edge that is known to have one."""
        if not self.site:
            raise LookupError(f"the {self.kind} edge from {self.dependent} to {self.target} has no site")
        return self.site

    def rank(self) -> tuple[bool, int, float, bool, str, int]:
        document, offset = self.written.document, self.written.offset
        order = CONFIDENCES.index(self.confidence)
        return self.is_aside, order, -self.likelihood, document.is_test_at(offset), document.path, offset

    def row(self, confidence: Confidence | None = None, *, explain: bool = False, **more: Any) -> Site:
        if explain and self.trail:
            more["steps"] = tuple(_step(place) for place in self.trail)
        if self.confidence == "possible" and (receiver := self.written.receiver) and receiver.word:
            more["receiver"] = receiver.word + "()" * receiver.is_call
        if self.confidence == "possible" and not (self.is_pointed or self.reason) and self.written.receiver:
            more["faint"] = self.through in (None, "template")
        return site_row(self.written, confidence or self.confidence, reason=self.reason, through=self.through, **more)


def site_row(site: Occurrence, confidence: Confidence, **more: Any) -> Site:
    path, line, column = site.place
    return Site(
        path=path,
        line=line,
        column=column,
        caller=site.caller.id,
        signature=site.caller.declaration.signature,
        text=_excerpt(site.document.line(line), column),
        test=site.document.is_test_at(site.offset),
        confidence=confidence,
        **more,
    )


def _step(site: Occurrence) -> ValueStep:
    path, line, column = site.place
    return ValueStep(path=path, line=line, text=_excerpt(site.document.line(line), column))


def _excerpt(line: str, column: int) -> str:
    if len(text := line.strip()) <= _TEXT_CHARACTERS:
        return text
    start = max(column - _TEXT_CHARACTERS // 2, 0)
    before, after = line[:start].strip(), line[start + _TEXT_CHARACTERS :].strip()
    return "…" * bool(before) + line[start : start + _TEXT_CHARACTERS].strip() + "…" * bool(after)
