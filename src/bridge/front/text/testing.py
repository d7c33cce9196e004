"""Lists of tests. A long one shows its first few by name, since an agent runs tests and seldom reads them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from bridge.base.results.changes import FIRST_TESTS, WHOLE_FILES, CoveringTest, TestsResult
from bridge.base.verbs import Tests
from bridge.front.text.rows import (
    MOST_NAMED,
    by_confidence,
    by_file,
    counted,
    history,
    hub_lines,
    joined,
    label_of,
    short,
    some,
)
from bridge.front.text.view import View

_FILES_NAMED = 2


class TestsView(View[Tests, TestsResult]):
    def summary(self, result: TestsResult) -> str:
        observed = {
            True: "observed to run by a coverage file",
            False: "never ran according to a coverage file",
            None: "",
        }
        unsure = result.unsure and f"{result.unsure} possible left out"
        listing = "listed last" if self.verb.all else f"{self.option('all')} lists them"
        ruled_out = result.ruled_out and f"{result.ruled_out} ruled out by a recording ({listing})"
        total = counted(result.total, "test") + by_confidence(result.counts)
        return joined(total, unsure, ruled_out, observed[result.covered])

    def usual_rows(self) -> int | None:
        verb = self.verb
        is_default = verb.limit == Tests().limit and not (verb.offset or verb.budget or verb.all)
        return FIRST_TESTS if is_default else None

    def detail(self, result: TestsResult) -> str:
        is_replaced = self._is_brief(result) and result.first_command
        return result.detail.replace(WHOLE_FILES, "").lstrip("; ") if is_replaced else result.detail

    def openings(self, result: TestsResult) -> Iterable[str]:
        """Where many tests were found, the ways that could not be followed matter little."""
        if not self._is_brief(result) or not result.unseen:
            return super().openings(result)
        first, is_cut, _ = result.unseen[0].detail.partition("; ")
        return [f"open: {first.partition('::')[2] or first}" + "; …" * bool(is_cut or result.unseen[1:])]

    def body(self, result: TestsResult) -> Iterator[str]:
        is_brief = self._is_brief(result)
        yield from brief_test_lines(result.tests) if is_brief else test_lines(result.tests, named=not result.symbol)
        if self.counts_the_rest(result):
            way = f"{self.option('offset', len(result.tests))}, or {self.option('limit', 0)} for all"
            yield f"… {result.total - len(result.tests)} more ({_others_in_brief(result)}): {way}"
        elif result.tests and not self.verb.offset and (rest := _others(result)):
            names = [f"{count} in {path}" for path, count in rest.items()]
            yield f"the others: {some(names, len(rest))}" + " files" * (len(rest) > MOST_NAMED)
        yield from hub_lines(result.hubs[: 1 if is_brief else None], result.hub_count)
        if is_brief and result.first_command:
            yield f"run: {result.first_command}  # the first files only"
        elif result.command:
            yield f"run: {result.command}"
        if result.record_command:
            yield f"to learn which really run it: {result.record_command}"

    def counts_the_rest(self, result: TestsResult) -> bool:
        return self._is_brief(result) and bool(result.tests)

    def _is_brief(self, result: TestsResult) -> bool:
        return bool(self.usual_rows()) and result.total > FIRST_TESTS


def _others(result: TestsResult) -> Counter[str]:
    """By file, the tests that are not shown."""
    return Counter(result.by_file) - Counter(one.path for one in result.tests)


def _others_in_brief(result: TestsResult) -> str:
    rest, listed = _others(result), {one.path for one in result.tests}
    here, new = sum(rest[path] for path in listed), [path for path in rest if path not in listed]
    far = [f"{rest.total() - here} in {len(new)} other files"]
    return joined(
        here and f"{here} in these files", *(far if new[_FILES_NAMED:] else (f"{rest[one]} in {one}" for one in new))
    )


def test_lines(tests: Sequence[CoveringTest], *, named: bool) -> Iterator[str]:
    def line(test: CoveringTest) -> str:
        between = test.chain[1 : None if named else -1]
        steps = between if len(between) < 4 else (between[0], "…", between[-1])
        way = "".join(f" -> {label_of(step)}" for step in steps)
        return f"{test.line} {short(test.id)}{way}{_marks(test)}{history(test)}"

    return by_file(tests, lambda test: test.path, line)


def brief_test_lines(tests: Sequence[CoveringTest]) -> Iterator[str]:
    """Without classes or chains. Sure is sure, however it is reached."""

    def line(test: CoveringTest) -> str:
        return f"{test.line} {test.name}{_marks(test, 'dispatch')}{history(test)}"

    return by_file(tests, lambda test: test.path, line)


def _marks(test: CoveringTest, *unsaid: str) -> str:
    marks = (test.evidence.replace("_", " "), test.confidence, "skipped" * test.skipped)
    said = joined(*(mark for mark in marks if mark not in ("calls", "resolved", *unsaid)))
    return f" ({said})" if said else ""
