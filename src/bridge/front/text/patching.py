"""The verbs that make a patch."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from bridge.base.results.changes import PatchResult
from bridge.base.verbs import Patching
from bridge.front.text.rows import counted, joined, site_rows
from bridge.front.text.view import View

_FILES_NAMED = 12


class PatchView(View[Patching[Any], PatchResult]):
    def summary(self, result: PatchResult) -> str:
        reasons = Counter(
            site.reason in ("string", "text", "comment") for site in result.unsure if site.through != "sole"
        )
        guessed = len(result.unsure) - reasons.total()
        return joined(
            f"{counted(result.total, 'edit')} in {counted(result.files, 'file')}",
            guessed and f"{counted(guessed, 'use')} edited by the name alone",
            reasons[False] and f"{counted(reasons[False], 'unsure use')} left alone",
            reasons[True] and f"{counted(reasons[True], 'mention')} left alone",
            result.everyday and f"{result.everyday} as a word in prose",
            "applied" if result.applied else self.verb.apply and "NOT applied",
        )

    def body(self, result: PatchResult) -> Iterator[str]:
        if result.applied:
            was = {to: path for path, to in result.moved.items()}
            files = [_file(path, count, was.get(path), result) for path, count in result.edits.items()]
            rest = files[_FILES_NAMED:]
            yield joined(*files[:_FILES_NAMED], len(rest) and f"and {len(rest)} more")
        yield from site_rows(result.unsure)
        if result.command:
            yield f"run: {result.command}"

    def document(self, result: PatchResult) -> str | None:
        return None if self.verb.apply else result.patch


class RenameView(PatchView):
    def summary(self, result: PatchResult) -> str:
        return f"-> {getattr(self.verb, 'new_name', '')}: {super().summary(result)}"


def _file(path: str, count: int, was: str | None, result: PatchResult) -> str:
    return f"{path} deleted" if path in result.deleted else f"{was} -> " * bool(was) + path + f" {count}" * bool(count)
