"""Cuts an answer to a budget. Every list of rows in a batch gets the same allowance, so none starves the others."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, cast

import msgspec
from msgspec.structs import asdict, replace

from bridge.base.records import Answer, Result, ResultT
from bridge.base.verbs import AnswerT, Verb

BYTES_PER_TOKEN = 4


def row_lists(result: Result) -> dict[str, tuple[object, ...]]:
    """All that can be cut. Text, such as a patch or a graph, is not among it, nor is the warning in `unseen`."""
    return {name: value for name, value in asdict(result).items() if isinstance(value, tuple) and name != "unseen"}


def cut(result: ResultT, allowance: int) -> ResultT:
    return replace(result, **{name: rows[:allowance] for name, rows in row_lists(result).items()})


def left_out(result: Result, allowance: int) -> dict[str, int]:
    return {name: len(rows) - allowance for name, rows in row_lists(result).items() if len(rows) > allowance}


def most_rows(results: Sequence[Result]) -> int:
    return max((len(rows) for result in results for rows in row_lists(result).values()), default=0)


def largest_fitting(most: int, size: Callable[[int], int], tokens: int) -> int:
    """The largest number up to `most` whose size in bytes fits, or 0."""
    room = tokens * BYTES_PER_TOKEN
    return most if size(most) <= room else max(bisect_right(range(most), room, key=size) - 1, 0)


def fit(answer: AnswerT, verb: Verb[AnswerT]) -> AnswerT:
    """For JSON and Python. A note counts what was cut."""
    if not verb.budget or verb.text_budget:
        return answer

    def size(allowance: int) -> int:
        return len(msgspec.json.encode(_cut_answer(answer, allowance)))

    return cast("AnswerT", _cut_answer(answer, largest_fitting(most_rows(answer.results), size, verb.budget)))


def _cut_answer(answer: Answer[Any], allowance: int) -> Answer[Any]:
    lost = sum((Counter(left_out(result, allowance)) for result in answer.results), Counter[str]())
    if not lost:
        return answer
    counts = ", ".join(f"{count} {name}" for name, count in lost.items())
    note = f"the budget left out {counts}: raise `budget`, or page with `offset`"
    results = tuple(cut(result, allowance) for result in answer.results)
    return replace(answer, results=results, notes=(*answer.notes, note))
