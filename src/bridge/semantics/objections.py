"""What the servers object to in files or in texts that stand in for them, and which objections a change brought."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import anyio
from msgspec.structs import replace

from bridge.base.records import Gap
from bridge.base.results.changes import Diagnostic
from bridge.base.source import Source
from bridge.index.snapshot import Snapshot
from bridge.semantics.caveats import Caveats
from bridge.semantics.servers import Servers

if TYPE_CHECKING:
    from bridge.servers.analyzer import Analyzer

_SKIPPED_NAMED = 10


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


async def diagnose_patiently(
    servers: Servers, snapshot: Snapshot, paths: Iterable[str]
) -> dict[str, tuple[Diagnostic, ...] | Gap]:
    """A server may cancel a request while it takes in the files that are opened for the others."""
    replies = await diagnose(servers, snapshot, paths)
    failed = [path for path, reply in replies.items() if isinstance(reply, Gap) and reply.reason == "server_failed"]
    for path in failed if len(failed) < len(replies) else ():
        replies |= await diagnose(servers, snapshot, [path])
    return replies


def report_unchecked(caveats: Caveats, gaps: Mapping[str, Gap]) -> None:
    """Each gap once, with the files that it left unchecked."""
    skipped: defaultdict[Gap, list[str]] = defaultdict(list)
    for path in sorted(gaps):
        skipped[gaps[path]].append(path)
    for gap, own in skipped.items():
        named = ", ".join(own[:_SKIPPED_NAMED]) + f" and {len(own) - _SKIPPED_NAMED} more" * bool(own[_SKIPPED_NAMED:])
        caveats.add(gap if named in gap.detail else replace(gap, detail=f"{gap.detail} (not checked: {named})"))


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
