"""What the servers object to in files or in texts that stand in for them, and which objections a change brought."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import anyio

from bridge.index.snapshot import Snapshot
from bridge.model.changes import Diagnostic
from bridge.model.records import Gap
from bridge.model.source import Source
from bridge.reading.servers import Servers

if TYPE_CHECKING:
    from bridge.lsp.analyzer import Analyzer


class Diagnosed(NamedTuple):
    """One version of a file, and a server's diagnostics of it."""

    text: Source
    diagnostics: Sequence[Diagnostic]


async def diagnose(
    servers: Servers, snapshot: Snapshot, paths: Iterable[str], overlay: Mapping[str, Source] | None = None
) -> dict[str, tuple[Diagnostic, ...] | Gap]:
    """As if the files of `overlay` held those texts. One may be absent from the disk; an empty text stands for none."""
    by_analyzer: defaultdict[Analyzer, list[str]] = defaultdict(list)
    for path in paths:
        by_analyzer[servers.at(path)].append(path)
    replies: dict[str, tuple[Diagnostic, ...] | Gap] = {}

    async def ask(analyzer: "Analyzer") -> None:
        replies.update(await analyzer.diagnostics(by_analyzer[analyzer], overlay))

    async with anyio.create_task_group() as tasks:
        for analyzer in by_analyzer:
            tasks.start_soon(ask, analyzer)
    return replies


def new_diagnostics(
    before: Diagnosed, after: Diagnosed, reword: Callable[[str], str] | None = None
) -> list[Diagnostic]:
    """Those of `after` that none of `before` accounts for. An old one may have moved, and accounts for one only.

    `reword` removes from messages and lines what the change is known to alter, such as a name. Since a server may cut
    a message at a length, the same code on the same line is then enough.
    """
    plain = reword or str
    # Surest first, so that of two equal messages the one on the new line is reported.
    likenesses: list[Callable[[str, str], Hashable]] = [
        lambda message, line: (message, line),
        lambda message, _: message,
    ]
    if reword:
        likenesses.append(lambda _, line: line)

    def keys(verdict: Diagnosed, likeness: Callable[[str, str], Hashable]) -> list[Hashable]:
        return [
            (one.severity, one.code, likeness(plain(one.message), plain(verdict.text.line(one.line).strip())))
            for one in verdict.diagnostics
        ]

    for likeness in likenesses:
        old, new = keys(before, likeness), keys(after, likeness)
        before, after = _without(before, old, Counter(new)), _without(after, new, Counter(old))
    return list(after.diagnostics)


def _without(verdict: Diagnosed, keys: list[Hashable], others: Counter[Hashable]) -> Diagnosed:
    unmatched: list[Diagnostic] = []
    for one, key in zip(verdict.diagnostics, keys, strict=True):
        others[key] -= 1
        if others[key] < 0:
            unmatched.append(one)
    return verdict._replace(diagnostics=unmatched)
