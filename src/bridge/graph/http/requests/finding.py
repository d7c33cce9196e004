"""Finds the calls that send requests, and follows them in groups that an edit can spoil one at a time."""

import re
from collections import defaultdict
from collections.abc import Awaitable, Callable

from bridge.base.facts import Call
from bridge.base.source import Place
from bridge.graph.http.requests.fitting import Destinations
from bridge.graph.http.requests.followed import FollowedRequests
from bridge.graph.http.requests.gaps import is_to_itself
from bridge.graph.http.requests.senders import (
    Sender,
    conventions,
    has_url_argument,
    is_client,
    may_call_wrapper,
    senders_of,
    sending_calls,
)
from bridge.graph.http.requests.sent import CallSends, Followed, Lost, Sendings, Sent, joined
from bridge.graph.http.requests.written import WrittenRequests
from bridge.graph.http.routes.files import route_facts
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.semantics.pacing import paced
from bridge.semantics.parts import Semantics
from bridge.semantics.reader import Reader

_BEFORE_PATH = re.compile(rb"[(\s]*")
_MOST_IN_FULL = 2000

Paths = tuple[str, ...]
_Seed = tuple[str, Call, Sender]


async def sendings(
    reader: Reader, destinations: Destinations, folder: str, follow: Callable[[Paths, bool], Awaitable[Followed]]
) -> Sendings:
    """From under a folder. `follow` is given each group, and whether there are too many calls to follow wrappers."""
    snapshot, paths = reader.snapshot, set[str]()
    for family in {family for one in conventions().senders for family in one.families}:
        words = {word.lstrip("$") or sender.keys[0] for word, sender in senders_of(family).items()}
        paths.update(path for word in words for path in snapshot.holding(word, family))
    inside = sorted(path for path in paths if not folder or path.startswith(f"{folder}/"))
    counts = {path: _count(snapshot, path) async for path in paced(inside) if not reader.overdue}
    in_brief = sum(counts.values()) > _MOST_IN_FULL
    # A program's senders share its wrappers and constants, and it is far less work to follow them together.
    groups: defaultdict[str, list[str]] = defaultdict(list)
    for path in filter(counts.get, counts):
        groups[path if snapshot.is_test(path) and not in_brief else snapshot.family_of(path)].append(path)
    parts = [await follow(tuple(own), in_brief) async for own in paced(groups.values()) if not reader.overdue]
    if reader.overdue:
        reader.caveats.timed_out("the time ran out while the URLs of requests were worked out")
    lost = (one for part in parts for one in part.lost)
    # Of a URL that nothing is known of, the host is not known either.
    asked = {one: Sent(*one[:3], one.start._replace(is_open=not one.start.says_something)) for one in lost}
    own = [one for one, sent in asked.items() if is_to_itself(reader, sent, destinations)]
    return Sendings(joined((one for part in parts for one in part.calls), destinations), own)


async def followed_from(semantics: Semantics, destinations: Destinations, paths: Paths, in_brief: bool) -> Followed:
    reader, seeds, found = semantics.reader, list[_Seed](), Followed([], [])
    followed, written = (
        FollowedRequests(reader, semantics.binder, semantics.hierarchy, destinations),
        WrittenRequests(reader),
    )
    async for path in paced(path for path in paths if path in reader.snapshot.entries):
        document, calls = reader.document(path), _sending_calls(reader.snapshot, path)
        if followed.reads(path):
            seeds += ((path, *one) for one in calls)
        elif not reader.languages[document.language].models:
            sent, lost = written.of(document, calls)
            found.calls.extend(CallSends(0, [one]) for one in sent)
            found.lost.extend(lost)
        else:  # It is too large for flow.
            found.lost.extend(
                Lost(path, one.offset) for one, _ in calls if is_client(one) and may_call_wrapper(document, one)
            )
    sends, lost = await followed.of(await _may_be_senders(semantics, seeds), in_brief=in_brief)
    return Followed([*found.calls, *sends], [*found.lost, *lost])


async def _may_be_senders(semantics: Semantics, seeds: list[_Seed]) -> list[_Seed]:
    """Following what a database is given reads much of a program, so the server is asked whose method it is."""
    places = [_place_to_ask(semantics.reader, *one) for one in seeds]
    bindings = await semantics.binder.bind(filter(None, places))
    return [
        seed
        for seed, place in zip(seeds, places, strict=True)
        if not (place and any(re.search(seed[2].not_from, one.path) for one in bindings[place].outside))
    ]


def _place_to_ask(reader: Reader, path: str, call: Call, sender: Sender) -> Place | None:
    document = reader.document(path)
    is_doubted = sender.not_from and not (document.test or has_url_argument(document, call))
    return document.place(call.offset) if is_doubted else None


@per_snapshot
def _count(snapshot: Snapshot, path: str) -> int:
    return len(_sending_calls(snapshot, path))


@per_snapshot
def _sending_calls(snapshot: Snapshot, path: str) -> list[tuple[Call, Sender]]:
    document, family = snapshot.document(path), snapshot.family_of(path)

    def find() -> list[tuple[Call, Sender]]:
        every = [] if document.is_minified else document.calls_between(0, document.size)
        return list(sending_calls(document, family, every))

    calls = document.derived((sending_calls, family), find)
    routes = {one.offset for one in route_facts(snapshot, path).endpoints} if calls else set[int]()
    return [one for one in calls if not _declares(document, one[0], routes)]


def _declares(document: Document, call: Call, routes: set[int]) -> bool:
    gap = _BEFORE_PATH.match(document.near(call.offset), call.offset + len(call.name.encode()))
    return call.offset in routes or bool(gap and gap.end() in routes)
