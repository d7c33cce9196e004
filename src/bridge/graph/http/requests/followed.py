"""Requests in the languages that value flow reads, from each sender out through the project's own wrappers."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence

from bridge.base.facts import Call
from bridge.base.facts.expressions import Applied, Member
from bridge.base.facts.routing import ANY_METHOD
from bridge.graph.http.requests.attempts import Attempt, Outcome, variables_in
from bridge.graph.http.requests.built import picked_calls, sending_of, takers_of
from bridge.graph.http.requests.callers import SendingCalls
from bridge.graph.http.requests.evaluator import UrlEvaluator
from bridge.graph.http.requests.fitting import Destinations
from bridge.graph.http.requests.gaps import is_to_itself
from bridge.graph.http.requests.senders import METHOD, Sender, is_client
from bridge.graph.http.requests.sent import CallSends, Followed, Lost, Sent, is_served
from bridge.graph.http.requests.urls import Url
from bridge.graph.http.values.scopes import applied_at, named_scope
from bridge.index.document import Entity
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.flow.values import ANYTHING, Instance
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_EFFORT = 60_000
_EFFORT_PER_SITE = 400
_MOST_ATTEMPTS = 20_000
_BRIEF_EFFORT_PER_SITE = 40


class FollowedRequests:
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, destinations: Destinations) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._destinations = destinations
        self._quick = UrlEvaluator(reader, binder, hierarchy, skips_segments=True)
        self._flow = UrlEvaluator(reader, binder, hierarchy, skips_segments=False)
        self._wrapper_calls = SendingCalls(self._flow)

    def reads(self, path: str) -> bool:
        return self._flow.sources.is_followed(path)

    async def of(self, seeds: Iterable[tuple[str, Call, Sender]], *, in_brief: bool) -> Followed:
        attempts = [one async for seed in paced(seeds) if not self._reader.overdue for one in self._attempts(*seed)]
        if in_brief:
            return await self._in_brief(attempts)
        found: dict[Applied, list[Sent]] = {}
        origins: dict[Applied, Attempt] = {}
        own: dict[Applied, list[Sent]] = defaultdict(list)
        lost: list[Lost] = []
        cut: dict[Applied, list[Lost]] = defaultdict(list)
        used: set[Applied] = set()
        ways: set[Hashable] = set()
        left = _MOST_ATTEMPTS
        while attempts and not self._reader.overdue:
            attempts = await self._with_heirs(attempts)
            lost += (Lost(one.site.scope.path, max(one.site.offset, 0)) for one in attempts[left:])
            attempts = attempts[:left]
            left -= len(attempts)
            outcomes = await self._outcomes(attempts)
            level: dict[Applied, list[Sent]] = defaultdict(list)
            wrapping: list[Attempt] = []
            async for attempt, outcome in paced(outcomes.items()):
                is_wrapper = self._is_wrapper(attempt, outcome)
                # The ways from one call to a sender multiply, and those that make the same of it go on as one.
                way = attempt.call, attempt.site, attempt.passed, attempt.receiver, attempt.is_sent, outcome.texts
                wrapping += [attempt] * (is_wrapper and way not in ways)
                ways.add(way)
                cut[attempt.call] += () if is_wrapper else self._lost(outcome)
                if attempt.steps:
                    origins[attempt.site] = attempt
                    if not self._reader.snapshot.is_test(attempt.site.scope.path):
                        used.add(attempt.call)
                elif is_wrapper:
                    own[attempt.call] += outcome.sent
                level[attempt.site] += (one for one in outcome.sent if not is_wrapper or self._is_served([one]))
            # What a wrapper makes of a URL counts for more than the name that it is called by.
            for site, sent in level.items():
                if self._is_served(sent) or not self._is_served(found.get(site, ())):
                    found[site] = sent or found.get(site, [])
            attempts = await self._lifted(wrapping)
        # If no caller makes a served URL of what a function sends, the function is no wrapper: its route is missing.
        wrappers = {one.call: None for site, one in origins.items() if self._is_served(found[site])}
        for call in (call for call, sent in own.items() if call not in wrappers and any(map(_is_whole, sent))):
            found[call] = own[call]
            found |= {site: [] for site, one in origins.items() if one.call is call}
        # What a server fetches for its own ends is no likelier to come from itself because a test had it do so.
        abroad = {call: None for call in used if call not in wrappers and not self._may_go_to_itself(call)}
        lost += (one for call, own in cut.items() for one in own if one.start.says_something or call not in abroad)
        steps = {site: len(one.steps) for site, one in origins.items()}
        return Followed([CallSends(steps.get(site, 0), sent) for site, sent in found.items() if sent], lost)

    async def _in_brief(self, attempts: Sequence[Attempt]) -> Followed:
        """Each call by itself. Following wrappers too would take minutes."""
        outcomes = await _evaluated(self._quick, attempts, with_harness=False, effort=_BRIEF_EFFORT_PER_SITE)
        lost: list[Lost] = []
        async for attempt, outcome in paced(list(outcomes.items())):
            if outcome.may_send and (outcome.is_client or outcome.sent) and not self._is_settled(outcome):
                outcomes[attempt] = outcome._replace(sent=[one._replace(is_certain=False) for one in outcome.sent])
                partial = (one for one in outcome.sent if ANYTHING in one.url.path or not one.is_certain)
                lost += (Lost(*one[:2], one.method if one.is_certain else ANY_METHOD, one.url) for one in partial)
                lost += [] if outcome.sent else [Lost(attempt.site.scope.path, max(attempt.site.offset, 0))]
        return Followed([CallSends(0, one.sent) for one in outcomes.values() if one.sent], lost)

    def _attempts(self, path: str, call: Call, sender: Sender) -> list[Attempt]:
        sources = self._flow.sources
        if not (applied := applied_at(sources, path, call.offset)):
            return []
        if sender.picks_from:
            return [Attempt(sender, one, call.name, is_named_as_client=True) for one in picked_calls(sources, applied)]
        members = (user.name.upper() for user in applied.users if isinstance(user, Member))
        if not call.receiver and any(map(METHOD.fullmatch, members)):  # `request(app).get(…)` makes a client first.
            return []
        sending = sending_of(takers_of(sources, applied)) if call.name in sender.builders else "sent"
        is_named = is_client(call) or bool(sender.method)
        return [] if sending == "never" else [Attempt(sender, applied, call.name, is_named, sending == "sent")]

    def _lost(self, outcome: Outcome) -> Iterator[Lost]:
        """A part that was cut where a route has a parameter is that parameter's value, like any unknown part."""
        served = {one.url.path for one in outcome.sent if one.is_certain and is_served(one, self._destinations)}
        return (one for one in outcome.lost if one.start.path not in served or not one.start.says_something)

    def _may_go_to_itself(self, call: Applied) -> bool:
        unknown = Sent(call.scope.path, max(call.offset, 0), ANY_METHOD, Url("/", is_open=True))
        return is_to_itself(self._reader, unknown, self._destinations)

    def _is_served(self, sent: Iterable[Sent]) -> bool:
        return any(is_served(one, self._destinations) for one in sent)

    async def _with_heirs(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """A method whose URL comes from its object is read once for each class that inherits it."""
        methods = {one: method async for one in paced(attempts) if (method := self._method_using_receiver(one))}
        owners = {method: owner for method in methods.values() if (owner := self._hierarchy.owner(method))}
        extended = {one for one in owners.values() if self._reader.snapshot.naming("extends", one.name)}
        heirs = await self._hierarchy.descendants(list(extended)) if extended else {}
        await self._hierarchy.load([*extended, *(heir for own in heirs.values() for heir in own)])
        found: list[Attempt] = []
        for attempt in attempts:
            method = methods.get(attempt)
            owner = owners.get(method) if method else None
            if method and owner and heirs.get(owner):
                classes = (one for one in (owner, *heirs[owner]) if self._runs(one, method))
                found += (attempt._replace(receiver=Instance(one)) for one in classes)
            else:
                found.append(attempt)
        return found

    def _method_using_receiver(self, attempt: Attempt) -> Entity | None:
        scope, sources = named_scope(attempt.site), self._flow.sources
        if not scope or variables_in(attempt.inputs, scope).isdisjoint(sources.language(scope.path).self_names):
            return None
        return entity if (entity := sources.entity(scope)) and entity.is_member else None

    def _runs(self, heir: Entity, method: Entity) -> bool:
        """It inherits the method, or overrides it with one that calls it."""
        own = self._hierarchy.look_up(self._hierarchy.order(heir), method.name)
        calls = (call for one in own for call in one.calls())
        return method in own or any(call.name == method.name and call.receiver.startswith("super") for call in calls)

    async def _outcomes(self, attempts: Sequence[Attempt]) -> dict[Attempt, Outcome]:
        """First with unknown segments, which settles most, and then in full."""
        found = await _evaluated(self._quick, attempts, with_harness=False)
        doubted = [one async for one, own in paced(found.items()) if own.may_send and not self._is_settled(own)]
        async for attempt, outcome in paced((await _evaluated(self._flow, doubted, with_harness=True)).items()):
            before = [one for one in found[attempt].sent if self._is_served([one])]
            # While a segment may still be anything, the values that were seen there are only examples.
            if not before or (self._is_served(outcome.sent) and not set(before) <= set(outcome.sent)):
                found[attempt] = outcome
        return found

    def _is_settled(self, outcome: Outcome) -> bool:
        destinations = self._destinations
        for one in outcome.sent:
            fitting = {fit.destination for fit in destinations.fits(one.method, one.url, one.path)}
            if (
                not one.is_certain
                or one.url.is_open
                or not fitting.issuperset(destinations.rivals(one.method, one.url))
            ):
                return False
        return self._is_served(outcome.sent)

    def _is_wrapper(self, attempt: Attempt, outcome: Outcome) -> bool:
        scope = named_scope(attempt.site)
        if not (scope and outcome.is_client and outcome.may_send) or self._flow.is_run_by_harness(scope):
            return False
        given = scope.parameters.keys() - self._flow.sources.language(scope.path).self_names
        can_fit = (not _is_whole(one) or self._destinations.rivals(one.method, one.url) for one in outcome.sent)
        is_open = outcome.lacks_method or not (self._is_served(outcome.sent) or (outcome.sent and not any(can_fit)))
        return is_open and not given.isdisjoint(variables_in(attempt.inputs, scope))

    async def _lifted(self, wrapping: Sequence[Attempt]) -> list[Attempt]:
        """Each attempt again, from every call of the function that it stands in."""
        scopes = {scope: None for one in wrapping if (scope := named_scope(one.site))}
        steps = await self._wrapper_calls.of(scopes)
        lifted = (
            one.lifted(step, has_receiver_parameter=not self._flow.sources.language(scope.path).hooks.receiver)
            for one in wrapping
            if (scope := named_scope(one.site))
            for step in steps[scope]
            if all(scope is not earlier.scope for earlier in one.steps)
        )
        return list(dict.fromkeys(lifted))


def _is_whole(sent: Sent) -> bool:
    return len(re.findall(r"/\w", sent.url.path)) > 1 and sent.is_certain


async def _evaluated(
    flow: UrlEvaluator, attempts: Sequence[Attempt], *, with_harness: bool, effort: int = _EFFORT_PER_SITE
) -> dict[Attempt, Outcome]:
    asked = {one: one.ask(flow, with_harness=with_harness) async for one in paced(attempts)}
    await flow.solver.solve(_EFFORT + effort * len(asked))
    return {one: one.outcome(flow, cells) async for one, cells in paced(asked.items())}
