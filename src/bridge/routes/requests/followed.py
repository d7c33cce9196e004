"""Requests in the languages that value flow reads, from each sender out through the project's own wrappers."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Hierarchy
from bridge.flow.code import is_model
from bridge.flow.values import UNKNOWN, Arrival, Function, Instance, Value
from bridge.index.document import Entity
from bridge.model.expressions import Applied, CodeScope, Member
from bridge.model.facts import Call
from bridge.reading.pacing import paced
from bridge.reading.reader import Reader
from bridge.routes.requests.attempts import Attempt, Outcome, WrapperCall, name_of, named_scope, variables_in
from bridge.routes.requests.evaluator import UrlEvaluator
from bridge.routes.requests.fitting import Destinations
from bridge.routes.requests.senders import Sender, is_client, may_call_wrapper, senders_of
from bridge.routes.requests.sent import Sent, distinct, is_served

_EFFORT = 60_000
_EFFORT_PER_SITE = 400
_FEW_NAMESAKES = 3
_MOST_WRAPPERS = 4
_MOST_ATTEMPTS = 20_000
_MOST_IN_FULL = 2000
_BRIEF_EFFORT_PER_SITE = 40


class FollowedRequests:
    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, destinations: Destinations) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._destinations = destinations
        self._quick = UrlEvaluator(reader, binder, hierarchy, skips_segments=True)
        self._flow = UrlEvaluator(reader, binder, hierarchy, skips_segments=False)
        self.is_brief = False
        """There were too many requests to follow in full."""

    def reads(self, path: str) -> bool:
        return self._flow.sources.is_followed(path)

    async def of(self, seeds: Iterable[tuple[str, Call, Sender]]) -> list[Sent]:
        attempts = [
            Attempt(sender, applied, call.name, is_client(call) or bool(sender.method))
            async for path, call, sender in paced(seeds)
            if not self._reader.overdue and (applied := self._applied(path, call.offset))
        ]
        self.is_brief = len(attempts) > _MOST_IN_FULL
        if self.is_brief:
            return await self._in_brief(attempts)
        found: dict[Applied, list[Sent]] = {}
        origins: dict[Applied, Attempt] = {}
        own: dict[Applied, list[Sent]] = defaultdict(list)
        for _ in range(_MOST_WRAPPERS + 1):
            what = "{count} calls may send requests; only the first {most} were read"
            attempts = list(self._reader.caveats.capped(attempts, _MOST_ATTEMPTS, what))
            outcomes = await self._outcomes(await self._with_heirs(attempts))
            level: dict[Applied, list[Sent]] = defaultdict(list)
            wrapping: list[Attempt] = []
            async for attempt, outcome in paced(outcomes.items()):
                is_wrapper = self._is_wrapper(attempt, outcome)
                wrapping += [attempt] * is_wrapper
                if attempt.steps:
                    origins[attempt.site] = attempt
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
        return [one async for sent in paced(found.values()) for one in distinct(set(sent), self._destinations)]

    async def _in_brief(self, attempts: Sequence[Attempt]) -> list[Sent]:
        """Each call by itself. Following wrappers too would take minutes."""
        outcomes = await _evaluated(self._quick, attempts, with_harness=False, effort=_BRIEF_EFFORT_PER_SITE)
        return [one async for own in paced(outcomes.values()) for one in distinct(set(own.sent), self._destinations)]

    def _applied(self, path: str, offset: int) -> Applied | None:
        name = self._flow.sources.named_at(path, offset)
        return (
            next((one for one in name.users if isinstance(one, Applied) and one.callee is name), None) if name else None
        )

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
        flow = self._flow
        scopes = {scope: None for one in wrapping if (scope := named_scope(one.site))}
        calls = {
            scope: [(c, flow.value(c.callee)) for c in self._calls_by_name(scope)] async for scope in paced(scopes)
        }
        # That search finds calls under other names, but stops early for a common one.
        others = {scope: flow.callers(scope) for scope in scopes if not self._is_common(scope)}
        await flow.solver.solve(_EFFORT + _EFFORT_PER_SITE * sum(map(len, calls.values())))
        steps: dict[CodeScope, dict[Applied, WrapperCall]] = {scope: {} for scope in scopes}
        for scope, own in steps.items():
            for one in others[scope].values if scope in others else ():
                if isinstance(one, Arrival) and (call := one.application.call) and not is_model(call.scope.path):
                    own[call] = WrapperCall(call, scope, one.function)
            for call, callees in calls[scope]:
                if function := self._called(scope, call, callees.values):
                    own[call] = WrapperCall(call, scope, function)
        lifted = (
            one._replace(steps=(step, *one.steps), receiver=None)
            for one in wrapping
            if (scope := named_scope(one.site))
            for step in steps[scope].values()
            if all(scope is not earlier.scope for earlier in one.steps)
        )
        return list(dict.fromkeys(lifted))

    def _name(self, scope: CodeScope) -> str:
        return name_of(scope, self._reader.document(scope.path))

    def _is_common(self, scope: CodeScope) -> bool:
        snapshot, name = self._reader.snapshot, self._name(scope)
        is_senders = name in senders_of(snapshot.family_of(scope.path))
        return is_senders or len(snapshot.naming("declares", name)) > _FEW_NAMESAKES

    def _calls_by_name(self, scope: CodeScope) -> Iterator[Applied]:
        snapshot, name = self._reader.snapshot, self._name(scope)
        is_common = self._is_common(scope)
        for path in filter(self.reads, snapshot.holding(name, snapshot.family_of(scope.path))):
            document = self._reader.document(path)
            for call in filter(None, map(document.call_at, document.offsets_of(name))):
                is_likely = may_call_wrapper(document, call) if is_common else call.positional or call.keywords
                if is_likely and (applied := self._applied(path, call.offset)):
                    yield applied

    def _called(self, scope: CodeScope, call: Applied, callees: Iterable[Value]) -> Function | None:
        known = [one for one in callees if one is not UNKNOWN]
        own = (one for one in known if isinstance(one, Function) and (one.path, one.body) == (scope.path, scope.body))
        if known:
            return next(own, None)
        name = self._name(scope)
        is_sole = len(self._reader.named(name, scope.path)) <= 1 and re.search(r"[_A-Z]", name[1:])
        entity = self._flow.sources.entity(scope)
        owner = self._hierarchy.owner(entity) if entity and isinstance(call.callee, Member) else None
        return Function(scope.path, scope.body, None, Instance(owner, True) if owner else None) if is_sole else None


def _is_whole(sent: Sent) -> bool:
    return len(re.findall(r"/\w", sent.url.path)) > 1 and sent.is_certain


async def _evaluated(
    flow: UrlEvaluator, attempts: Sequence[Attempt], *, with_harness: bool, effort: int = _EFFORT_PER_SITE
) -> dict[Attempt, Outcome]:
    asked = {one: one.ask(flow, with_harness=with_harness) async for one in paced(attempts)}
    await flow.solver.solve(_EFFORT + effort * len(asked))
    return {one: one.outcome(flow, cells) async for one, cells in paced(asked.items())}
