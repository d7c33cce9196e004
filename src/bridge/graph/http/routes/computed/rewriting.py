"""Puts what evaluation finds in the place of each route and mount that is not written out."""

from msgspec.structs import replace

from bridge.base.facts.expressions import Applied, Constant, Display, Expression
from bridge.base.facts.routing import (
    ANY_METHOD,
    FILE_ROUTER,
    Endpoint,
    Mount,
    Name,
    Router,
    RouterKey,
    Segment,
)
from bridge.graph.http.routes.computed.cases import RunCase
from bridge.graph.http.routes.computed.edits import FactEdits
from bridge.graph.http.routes.computed.evaluator import CaseEvaluator
from bridge.graph.http.routes.computed.registration import Registration, registration_of
from bridge.graph.http.routes.computed.runs import EFFORT, Runs
from bridge.graph.http.routes.computed.targets import adapter_call, handler_in, name_in, named_parts
from bridge.semantics.flow.texts import text_of
from bridge.semantics.flow.values import ANYTHING
from bridge.semantics.pacing import paced
from bridge.semantics.parts import Semantics

_UNKNOWN = "${…}"


class Rewriter:
    def __init__(self, semantics: Semantics, edits: FactEdits) -> None:
        self._semantics = semantics
        self.runs = Runs(semantics)
        self._edits = edits
        self._written = edits.written

    async def rewrite(self) -> None:
        reader, sources = self._semantics.reader, self.runs.sources
        every = [(path, one) for path, facts in self._written.items() for one in facts.computed]
        async for path, parts in paced(every):
            if reader.overdue:
                reader.caveats.timed_out("the time ran out while routes were worked out")
                return
            if sources.is_followed(path):
                await self._rewrite(registration_of(sources, path, parts))

    async def _rewrite(self, one: Registration) -> None:
        facts, router = self._written[one.path], one.parts.router
        endpoints = [own for own in facts.endpoints if own.router == router]
        mounts = [own for own in facts.mounts if own.parent == router]
        cases = await self.runs.cases(one.path, one.choices)
        if one.parts.resource is not None and any(own.has_chosen for own in cases):
            endpoints = [own for own in facts.endpoints if own.offset == one.parts.resource]
            self._edits.drop(one.path, endpoints, mounts)
            async for case in paced(cases):
                await self._add_resource(one, case, endpoints)
            return
        holds_more = any(own.parent == router for own in facts.routers)
        if holds_more or not (endpoints or mounts) or (mounts and not any(own.has_chosen for own in cases)):
            segments = [segment for case in cases for segment in await self._segments(one, case)]
            self._edits.set_segments(RouterKey(one.path, router), tuple(dict.fromkeys(segments)))
            return
        self._edits.drop(one.path, endpoints, mounts)
        async for case in paced(cases):
            for endpoint in endpoints:
                await self._add_endpoint(one, case, endpoint)
            if mounts:
                await self._add_mounts(one, case, mounts)

    async def _texts(self, expression: Expression, case: RunCase) -> list[str]:
        listed = case.given(origin := case.origin(expression)) or origin
        if isinstance(listed, Display) and not any(one.spread for one in listed.slots):
            return await self._elements(listed, case)
        return await self._evaluated(expression, case)

    async def _elements(self, listed: Display, case: RunCase) -> list[str]:
        """Each by itself, since one that is unknown overrides no other."""
        return sorted({text for slot in listed.slots for text in await self._evaluated(slot.value, case)})

    async def _evaluated(self, expression: Expression, case: RunCase) -> list[str]:
        """A known value stands for an unknown one that may override it, as the environment may a default."""
        flow = CaseEvaluator(self._semantics, case)
        cell = flow.texts(expression)
        await flow.solver.solve(EFFORT)
        texts = sorted({text_of(value) for value in cell.values})
        known = [text for text in texts if ANYTHING not in text]
        return known if known and not cell.is_cut else texts

    async def _segments(self, one: Registration, case: RunCase) -> tuple[Segment, ...]:
        written = self._written[one.path].routers[one.parts.router].segments
        if not one.text:
            return written
        if _is_nothing(case.origin(one.text)):
            return ()
        texts = await self._texts(one.text, case)
        is_read = all("${" not in own.text for own in written)
        is_known = any(ANYTHING not in text for text in texts)
        is_told_apart = case.has_chosen and any(text.strip("/" + ANYTHING) for text in texts)
        if not (is_known or is_told_apart) or (is_read and not texts[1:] and not case.has_chosen):
            return written
        return tuple(
            Segment(own.replace(ANYTHING, _UNKNOWN), "regex" if one.parts.is_regex else "after") for own in texts
        )

    async def _add_endpoint(self, one: Registration, case: RunCase, endpoint: Endpoint) -> None:
        home, segments, framework = one.path, await self._segments(one, case), one.framework
        adapted = adapter_call(one.target, case, framework.adapters) if one.target else None
        parts = named_parts(one.target, case, framework.adapters) if one.target else []
        is_given = bool(one.target and (adapted or self._is_chosen(one.target, case)))
        if is_given and (found := handler_in(parts, case)):
            home, handler = found
            endpoint = self._placed(
                one, case, replace(endpoint, handler=replace(handler, action=endpoint.handler.action)), home
            )
        elif parts and case.choice_at(parts[0]):
            # Its handler is not known, so its requests are not either. An unknown URL says so.
            segments = self._written[home].routers[endpoint.router].segments
        endpoint = await self._with_options(one, case, endpoint, adapted)
        for segment in segments or (Segment(""),):
            router = self._edits.add_router(home, Router(FILE_ROUTER, (segment,)), self._parent(one, case))
            self._edits.add(home, replace(endpoint, router=router))

    async def _add_resource(self, one: Registration, case: RunCase, actions: list[Endpoint]) -> None:
        routers, parent, framework = self._written[one.path].routers, self._parent(one, case), one.framework
        parts = named_parts(one.target, case, framework.adapters) if one.target else []
        home, handler = handler_in(parts, case) or (one.path, actions[0].handler)
        names = await self._texts(one.name, case) if one.name else []
        written = routers[one.parts.router]
        stem = names[0].replace(ANYTHING, _UNKNOWN) if len(names) == 1 else written.name_prefix
        for start in await self._segments(one, case):
            under = self._edits.add_router(home, Router(FILE_ROUTER, (start,), name_prefix=stem), parent)
            for name in handler.names[:1]:
                self._edits.add(home, Mount(under, name, framework.name, name.offset))
            for action in actions:
                end = routers[action.router].segments[0].text.removeprefix(written.segments[0].text)
                router = self._edits.add_router(home, Router(FILE_ROUTER, (Segment(start.text + end),)), parent)
                served = replace(handler, action=action.handler.action)
                called = stem + action.name.removeprefix(written.name_prefix)
                own = replace(action, router=router, handler=served, name=called)
                self._edits.add(home, self._placed(one, case, own, home))

    async def _with_options(
        self, one: Registration, case: RunCase, endpoint: Endpoint, adapted: Applied | None
    ) -> Endpoint:
        """With its methods and its name. `adapted` is the call that makes a view of a class."""
        framework = one.framework
        methods, name = one.methods or one.option("methods", case), one.name or one.option("name", case)
        if adapted and framework.named_after_handler and not (name or endpoint.name) and adapted.arguments:
            name = adapted.arguments[0].value
        if methods and not _is_nothing(case.origin(methods)):
            texts = [text.upper() for text in await self._texts(methods, case)]
            is_known = texts and all(text.isalpha() and text != "ALL" for text in texts)
            endpoint = replace(endpoint, methods=tuple(texts) if is_known else (ANY_METHOD,))
        elif adapted and framework.class_views and not self._writes_methods(one):
            endpoint = replace(endpoint, methods=(ANY_METHOD,))
        if name and len(names := await self._texts(name, case)) == 1:
            endpoint = replace(endpoint, name=names[0].replace(ANYTHING, _UNKNOWN))
        return endpoint

    def _writes_methods(self, one: Registration) -> bool:
        keyword = one.framework.option_keywords.get("methods")
        calls = (user for user in (one.target.users if one.target else ()) if isinstance(user, Applied))
        return not one.methods and any(slot.key == keyword for call in calls for slot in call.arguments)

    def _is_chosen(self, expression: Expression, case: RunCase) -> bool:
        return any(case.chosen.get(one) for one in case.choices_in([expression]))

    def _placed(self, one: Registration, case: RunCase, endpoint: Endpoint, home: str) -> Endpoint:
        """Where its URL is given, if that is in the handler's file, and else where the handler is."""
        if not case.has_chosen:
            return endpoint
        handler = endpoint.handler
        start, end = handler.inline or (handler.names[0].offset, handler.names[0].offset + 1)
        text = case.origin(one.text) if one.text else None
        is_beside = text and text.scope.path == home and text is not one.text and isinstance(text, Constant)
        offset = text.offset if text and is_beside and text.offset >= 0 else start
        return replace(endpoint, offset=offset, span=(start, end))

    async def _add_mounts(self, one: Registration, case: RunCase, mounts: list[Mount]) -> None:
        segments = await self._segments(one, case)
        own = replace(self._written[one.path].routers[one.parts.router], segments=segments, parent=FILE_ROUTER)
        replaces = one.parts.replaces and bool(segments)
        targets = await self._mounted(one, case, mounts[-1]) if one.target and self._is_chosen(one.target, case) else []
        for home, target in targets or [(one.path, mount.target) for mount in mounts]:
            parent = self._edits.add_router(home, own, self._parent(one, case))
            offset = mounts[0].offset if home == one.path else target.offset if isinstance(target, Name) else 0
            self._edits.add(home, Mount(parent, target, one.parts.framework, offset, replaces))

    async def _mounted(self, one: Registration, case: RunCase, mount: Mount) -> list[tuple[str, int | Name | None]]:
        if not one.target:
            return []
        texts = await self._texts(one.target, case)
        if texts and all(ANYTHING not in text for text in texts):
            return [(one.path, Name(text, mount.offset, is_module=True)) for text in texts]
        origin = case.origin(one.target)
        if isinstance(origin, Applied) and not self._semantics.reader.named(_last_name(origin), origin.scope.path):
            router = self._edits.router_at(origin.scope.path, origin.offset)
            return [(origin.scope.path, router)] if router is not None else []
        named = origin.callee if isinstance(origin, Applied) else named_parts(origin, case, one.framework.adapters)[0]
        router = self._edits.router_at(origin.scope.path, origin.offset) if isinstance(origin, Applied) else None
        return [*filter(None, [name_in(named, case)]), *([(origin.scope.path, router)] if router else [])]

    def _parent(self, one: Registration, case: RunCase) -> RouterKey:
        written = self._written[one.path].routers[one.parts.router].parent
        if not (one.on and case.rests_on_choice(one.on)):
            return RouterKey(one.path, written or FILE_ROUTER)
        origin = case.origin(one.on)
        home = origin.scope.path
        if isinstance(origin, Applied):
            return RouterKey(home, self._edits.router_at(home, origin.offset) or FILE_ROUTER)
        scope = case.choice_at(origin)
        parameter = getattr(scope, "parameters", {}).get(_last_name(origin))
        if parameter and (router := self._edits.router_at(home, parameter.offset)):
            return RouterKey(home, router)
        _, name = name_in(origin, case) or (home, None)
        is_local = not name or name.text.partition(".")[0] in self.runs.sources.language(home).self_names
        return RouterKey(
            home, self._edits.add_router(home, Router(FILE_ROUTER, imported=name, is_handed=is_local), None)
        )


def _is_nothing(expression: Expression) -> bool:
    return isinstance(expression, Constant) and expression.value is None


def _last_name(expression: Expression) -> str:
    return getattr(expression.callee if isinstance(expression, Applied) else expression, "name", "")
