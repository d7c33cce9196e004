"""What a verb must say about its results. The page around them, and the budget, are shared."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from bridge.base.records import Answer, Result
from bridge.base.verbs import Verb
from bridge.front.budget import row_lists
from bridge.front.text.rows import plain_rows

VerbT = TypeVar("VerbT", bound=Verb[Any])
ResultT = TypeVar("ResultT", bound=Result)


class View(Generic[VerbT, ResultT]):
    """Override what the verb needs. Only results whose status is `ok` come here."""

    def __init__(self, verb: VerbT, answer: Answer[ResultT], *, flags: bool) -> None:
        self.verb = verb
        self.answer = answer
        self._flags = flags

    def subject(self, result: ResultT) -> str:
        return result.symbol.id if result.symbol else result.query

    def summary(self, result: ResultT) -> str:
        """The totals, for the result's first line. It is given the result before any cut."""
        return f"{result.total} {self.paged(result)}".strip()

    def detail(self, result: ResultT) -> str:
        return result.detail

    def openings(self, result: ResultT) -> Iterable[str]:
        return (f"open: {one.detail}" for one in result.unseen)

    def body(self, result: ResultT) -> Iterable[str]:
        """The lines below. It is given the result with its lists cut to the budget; the page counts what was cut."""
        for name, rows in _own_lists(result).items():
            if rows and name != self.paged(result):
                yield name
            yield from plain_rows(rows)

    def paged(self, result: ResultT) -> str:
        """The name of the list that `total` counts and `offset` pages: by default, the result's first."""
        return next(iter(_own_lists(result)), "")

    def usual_rows(self) -> int | None:
        """How many rows of a list the text shows, where that is fewer than `limit` and the budget allow."""
        return None

    def counts_the_rest(self, result: ResultT) -> bool:
        """Whether the body has said what follows the rows that it was given."""
        return False

    def document(self, result: ResultT) -> str | None:
        """A patch or a graph. It is never cut, and the command line prints it alone on standard output."""
        return getattr(result, "patch", getattr(result, "graph", None))

    def totals(self) -> str:
        """The answer's first line, where its results' own totals would not do."""
        return ""

    def preface(self) -> Iterable[str]:
        """Lines about the answer as a whole, below its first line."""
        return ()

    def option(self, name: str, value: object = True) -> str:
        """An option as this front's user would write it."""
        if self._flags:
            return f"--{name}" if value is True else f"--{name} {value}"
        return f"{name}={'true' if value is True else value}"


def _own_lists(result: Result) -> dict[str, tuple[object, ...]]:
    return {name: rows for name, rows in row_lists(result).items() if name not in Result.__struct_fields__}
