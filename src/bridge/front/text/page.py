"""The text around a verb's results: the first line, gaps, notes, selectors that fit nothing, and what was cut."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import zip_longest
from typing import Any

from bridge.base.patterns import is_glob
from bridge.base.records import Result
from bridge.base.tokens import estimate
from bridge.front import budget
from bridge.front.text.rows import choice_line, counted, joined
from bridge.front.text.view import View

DEFAULT_TOKENS = 2000


class TextPage:
    def __init__(self, view: View[Any, Any]) -> None:
        self._view = view
        self._answer = view.answer
        self._results: tuple[Result, ...] = view.answer.results

    def documents(self) -> str | None:
        """The patches or graphs, if this verb makes any."""
        texts = [self._view.document(result) for result in self._results]
        if all(text is None for text in texts):
            return None
        return "".join(text if text.endswith("\n") else text + "\n" for text in texts if text)

    def text(self) -> str:
        """All but the documents."""
        allowance = budget.most_rows(self._results)
        allowance = min(allowance, self._view.usual_rows() or allowance)
        if not (tokens := self._tokens()):
            return _text(self._lines(allowance))
        allowance = budget.largest_fitting(allowance, lambda rows: self._size(self._lines(rows)), tokens)
        if allowance or len(self._results) < 2:
            return _text(self._lines(allowance))
        # Every selector keeps a line, even past the budget.
        forms = (list(self._lines(0)), list(self._headings(self._heading)), list(self._headings(_bare_heading)))
        return _text(next((one for one in forms if self._size(one) <= tokens * budget.BYTES_PER_TOKEN), forms[-1]))

    def _tokens(self) -> int:
        """0 where the answer was packed, or every row was asked for."""
        verb = self._view.verb
        if verb.text_budget:
            return 0
        return verb.budget or (DEFAULT_TOKENS if getattr(verb, "limit", None) != 0 else 0)

    def _size(self, lines: Iterable[str]) -> int:
        """In bytes. A budget that was asked for is in real tokens, of which paths and numbers take many."""
        text = _text(lines)
        if self._view.verb.budget:
            return math.ceil(estimate(text) * budget.BYTES_PER_TOKEN)
        return len(text.encode(errors="replace"))

    def _lines(self, allowance: int) -> Iterator[str]:
        yield from self._top()
        for result in self._results:
            if len(self._results) > 1:
                yield from ("", self._heading(result))
            yield from self._body(result, allowance)

    def _headings(self, heading: Callable[[Result], str]) -> Iterator[str]:
        yield from self._top()
        yield from map(heading, self._results)
        yield f"… no row fits: ask for fewer at once, or raise {self._view.option('budget', 'N')}"

    def _top(self) -> Iterator[str]:
        answer, alone = self._answer, len(self._results) == 1
        reasons = dict.fromkeys(one.reason.replace("_", " ") for result in self._results for one in result.unseen)
        state = "INCOMPLETE" if not answer.complete else f"open ({joined(*reasons)})" if reasons else "complete"
        totals = self._view.totals() or (self._heading(self._results[0]) if alone else self._totals())
        yield joined(totals, state, f"in {_homely(answer.root)}")
        for gap, following in zip_longest(answer.gaps, answer.gaps[1:]):
            is_last = gap.fix and not (following and following.fix == gap.fix)
            yield f"gap: {gap.language}{': ' * bool(gap.language)}{gap.detail}" + f"; fix: {gap.fix}" * bool(is_last)
        yield from (f"note: {note}" for note in answer.notes)
        yield from self._view.preface()

    def _totals(self) -> str:
        if not self._results:
            return ""
        statuses = Counter(result.status.replace("_", " ") for result in self._results if result.status != "ok")
        rows = sum(result.total for result in self._results if result.status == "ok")
        return joined(
            counted(len(self._results), "result"),
            rows and counted(rows, "row"),
            *(f"{count} {status}" for status, count in statuses.items()),
        )

    def _heading(self, result: Result) -> str:
        match result.status:
            case "ok":
                return f"{self._view.subject(result)}  {self._view.summary(result)}".strip()
            case "ambiguous":
                return f"{result.query}  ambiguous (ask again with one of these ids)"
            case "not_found":
                return f"{result.query}  not found"
            case "pending":
                return f"{result.query}  pending (ask again)"

    def _body(self, whole: Result, allowance: int) -> Iterator[str]:
        result = budget.cut(whole, allowance)
        detail = self._view.detail(whole) if whole.status == "ok" else whole.detail
        if detail and all(one.detail != detail for one in whole.unseen):
            yield detail
        yield from self._view.openings(whole)
        if result.status == "ok":
            yield from self._view.body(result)
        yield from map(choice_line, result.candidates)
        if result.suggestions:
            yield "did you mean"
            yield from map(choice_line, result.suggestions)
        elif result.status == "not_found" and not whole.suggestions:
            yield "try `find` with a glob such as *name*, or `context` with a few words"
        yield from self._left_out(whole, allowance)

    def _left_out(self, whole: Result, allowance: int) -> Iterator[str]:
        option, verb = self._view.option, self._view.verb
        lost = budget.left_out(whole, allowance)
        paged = self._view.paged(whole) if whole.status == "ok" and hasattr(verb, "offset") else ""
        if paged:
            lost.pop(paged, None)
            reached = verb.offset + min(len(getattr(whole, paged)), allowance)
            if verb.offset >= whole.total > 0:
                yield f"{option('offset', verb.offset)} is past the last row"
            elif whole.total > reached and not self._view.counts_the_rest(budget.cut(whole, allowance)):
                everything = "" if verb.budget or verb.text_budget else f", or {option('limit', 0)} for all"
                way = option("offset", reached) + everything if allowance else f"raise {option('budget', 'N')}"
                yield f"… {whole.total - reached} more: {way}"
        if lost:
            counts = joined(*(f"{count} more {name}" for name, count in lost.items()))
            yield f"… {counts}: raise {option('budget', 'N')}"


def _text(lines: Iterable[str]) -> str:
    return "".join(line + "\n" for line in lines)


def _bare_heading(result: Result) -> str:
    name = result.symbol.id if result.symbol and is_glob(result.query) else result.query
    said = (
        f"{result.total}{', open' * bool(result.unseen)}" if result.status == "ok" else result.status.replace("_", " ")
    )
    return f"{name}  {said}"


def _homely(root: str) -> str:
    home = os.path.expanduser("~").rstrip(os.sep) + os.sep
    folders = root.split(os.pathsep)
    return os.pathsep.join(
        f"~{os.sep}{folder[len(home) :]}" if folder.startswith(home) and home != os.sep else folder
        for folder in folders
    )
