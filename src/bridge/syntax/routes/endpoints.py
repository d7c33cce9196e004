"""The routes that a clause declares."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from msgspec.structs import replace

from bridge.base.facts.routing import ANY_METHOD, Endpoint, Handler, Mount, Segment
from bridge.syntax.routes import paths, values
from bridge.syntax.routes.clauses import Clause
from bridge.syntax.routes.routers import Routers
from bridge.syntax.routes.variables import Variables

_METHOD = re.compile(r"GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|TRACE|CONNECT|WEBSOCKET")
_ACTION = re.compile(r"([\w/\\]*)[#@](\w+)")


class Endpoints:
    def __init__(self, path: str, data: bytes, variables: Variables, routers: Routers) -> None:
        self._path = path
        self._data = data
        self._variables = variables
        self._routers = routers

    def of(self, clause: Clause) -> Iterator[Endpoint]:
        parent = self._routers.parent_of(clause)
        if replacement := paths.for_parameter(clause):
            parent = self._routers.add(parent, replacement)
        if "resources" in clause.properties:
            yield from self._resources(clause, parent)
            return
        if "unmounted" in clause.properties:
            self._routers.await_mount(parent, clause.properties["unmounted"] or "")
        elif clause.framework.lists_routes:
            self._routers.hand_over(clause.span[0])
        for (method, text), span in zip_longest(self._paths(clause), paths.spans(clause)):
            handler = self._handler(clause, parent, text)
            router = self._routers.add(parent, (paths.segment(clause, text),))
            self._routers.note_computed(clause, router, span)
            offset = (clause.first("path") or clause.first("method") or clause.span)[0]
            methods = (method,) if method else self._methods(clause, parent)
            name = self._name(clause, "route_name")
            if "named_by_action" in clause.properties:
                name = "-" + (name or self._text(clause, "declared").replace("_", "-"))
            yield Endpoint(clause.framework.name, methods, router, offset, handler, name, clause.own_span)

    def _paths(self, clause: Clause) -> list[tuple[str, str]]:
        """Each with its method, where the path says that too."""
        if by_file := clause.framework.route_of(self._path):
            return [by_file]
        texts = paths.written(clause, self._variables)
        if template := clause.properties.get("template"):
            texts = [template.replace("%s", text) for text in texts or [self._text(clause, "declared")]]
        return [paths.split_method(text) for text in texts or [""]]

    def _methods(self, clause: Clause, parent: int) -> tuple[str, ...]:
        """`get`, `GetMapping`, `HttpGet`, `http.MethodGet` and `["GET", "POST"]` all name their methods."""
        outer = (one for one in self._enclosing(parent) if "shares_methods" in one.properties)
        spans = (span for one in (clause, *outer) for span in one.all("method"))
        written = " ".join(map(self._variables.source, spans))
        methods = tuple(dict.fromkeys(_METHOD.findall(written.upper())))
        default = None if "any_method" in clause.properties else clause.properties.get("method")
        return methods or (default or ANY_METHOD,)

    def _resources(self, clause: Clause, parent: int) -> Iterator[Endpoint]:
        only, without = self._words(clause, "only"), self._words(clause, "except")
        actions = clause.framework.resources[clause.properties["resources"] or ""]
        for span in clause.all("path"):
            name = self._variables.text(span)
            nested = clause.properties.get("nested") or ""
            written = self._text(clause, "path.override") or name
            *outer, last = [written] if "mounts_handler" in clause.properties else written.split(".")
            base = "".join(f"{each}{paths.with_parameter(nested, each)}/" for each in outer) + last
            handler = self._named(clause) or Handler(controller=self._controller(clause, parent, name))
            stem = self._name(clause, "base_name") or (name if "named_by_path" in clause.properties else "")
            if "mounts_handler" in clause.properties and handler.names:
                under = self._routers.add(parent, (Segment(base),), name_prefix=stem)
                self._routers.mounts.append(Mount(under, handler.names[0], clause.framework.name, clause.span[0]))
                self._routers.note_computed(clause, under, span)
            for action, route in actions.items():
                if action not in without and (action in only or not clause.all("only")):
                    methods, _, suffix = route.partition(" ")
                    router = self._routers.add(parent, (Segment(base + paths.with_parameter(suffix, last)),))
                    served = replace(handler, action=action)
                    called = clause.framework.resource_names.get(action, "").replace("%s", stem)
                    yield Endpoint(clause.framework.name, tuple(methods.split(",")), router, span[0], served, called)

    def _handler(self, clause: Clause, parent: int, path: str) -> Handler:
        if declared := clause.first("declared"):
            return Handler(offset=declared[0])
        action = self._text(clause, "action") or clause.properties.get("action") or ""
        if spelled := _ACTION.fullmatch(action):
            return Handler(controller=self._controller(clause, parent, spelled[1]), action=spelled[2])
        if named := self._named(clause):
            return replace(named, action="" if named.inline else action)
        # With no more said, Rails sends `photos/search` to photos#search.
        controller, _, last = path.strip("/").rpartition("/")
        inherited = self._controller(clause, parent, "")
        controller = inherited or self._controller(clause, parent, controller)
        return Handler(controller=controller, action=action or last.replace("-", "_"))

    def _named(self, clause: Clause) -> Handler | None:
        span = clause.first("handler")
        if span is None:
            return None
        if function := self._variables.scopes.first_within(span):
            return Handler(offset=function[1] - 1, inline=function)
        return Handler(names=values.names_in(self._data, span, clause.framework.adapters))

    def _controller(self, clause: Clause, parent: int, given: str) -> str:
        """The class that the clause or the nearest block around it names, in the namespaces of those blocks."""
        enclosing = [clause, *self._enclosing(parent)]
        is_resource = "resources" in clause.properties
        name = (self._text(clause, "controller") if is_resource else "") or given
        source = clause
        if not name:
            source = next((each for each in enclosing if self._controller_name(each)), clause)
            name = self._controller_name(source)
        if not name:
            return ""
        name = values.plural(name) if "plural" in source.properties and (is_resource or not given) else name
        namespaces = [self._text(each, "namespace") for each in reversed(enclosing)]
        words = values.components(" ".join([*namespaces, name]))
        return ".".join(map(values.camel_case, words)) + clause.framework.controller_suffix if words else ""

    def _controller_name(self, clause: Clause) -> str:
        return self._text(clause, "controller") or (
            self._text(clause, "path") if "resources" in clause.properties else ""
        )

    def _enclosing(self, router: int | None) -> Iterator[Clause]:
        seen = set[int]()
        while router is not None and router not in seen:
            seen.add(router)
            if router in self._routers.clause_of:
                yield self._routers.clause_of[router]
            router = self._routers.routers[router].parent

    def _name(self, clause: Clause, capture: str) -> str:
        """With `${…}` for what the file does not give."""
        span = clause.first(capture)
        return self._variables.text(span) if span else ""

    def _text(self, clause: Clause, capture: str) -> str:
        span = clause.first(capture)
        return self._variables.text(span).removeprefix("${").removesuffix("}") if span else ""

    def _words(self, clause: Clause, capture: str) -> set[str]:
        return set(values.components(" ".join(map(self._variables.source, clause.all(capture)))))
