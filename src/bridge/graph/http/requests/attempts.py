"""One sender's call, read from one place: where it stands, or a call of the wrappers around it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bridge.base.facts.expressions import (
    Applied,
    CodeScope,
    Constant,
    Expression,
    Item,
    Member,
    Parameter,
    Slot,
    Variable,
)
from bridge.base.facts.routing import ANY_METHOD
from bridge.graph.http.requests.evaluator import ANY_CALL, UrlEvaluator
from bridge.graph.http.requests.senders import METHOD, Sender, conventions
from bridge.graph.http.requests.sent import Lost, Sent
from bridge.graph.http.requests.urls import NAMED, Url, under, url_of, without_origin
from bridge.graph.http.values.calls import WrapperCall
from bridge.graph.http.values.scopes import named_scope
from bridge.semantics.flow.cells import Cell
from bridge.semantics.flow.texts import text_of
from bridge.semantics.flow.values import (
    ANYTHING,
    UNKNOWN,
    Application,
    Arrival,
    Collection,
    Container,
    Foreign,
    Frame,
    Function,
    Instance,
    Text,
    Value,
    is_mapping,
)


class Asked(NamedTuple):
    urls: list[Cell]
    methods: list[Cell]
    clients: Cell
    bases: Cell


class Outcome(NamedTuple):
    sent: list[Sent]
    may_send: bool = False
    is_client: bool = False
    lacks_method: bool = False
    lost: tuple[Lost, ...] = ()
    texts: frozenset[str] = frozenset()
    """What the URL and the method were seen to be."""


class Attempt(NamedTuple):
    sender: Sender
    call: Applied
    name: str
    is_named_as_client: bool
    is_sent: bool = True
    """False if it is built and handed to something that may not send it, or if a step is not sure."""
    steps: tuple[WrapperCall, ...] = ()
    """The outermost first."""
    passed: tuple[Expression, ...] = ()
    """The arguments of the outermost step that lead to the URL or the method."""
    receiver: Instance | None = None
    """Of the method that the site stands in."""

    @property
    def site(self) -> Applied:
        return self.steps[0].call if self.steps else self.call

    @property
    def inputs(self) -> list[Expression]:
        """What the URL and the method may come from."""
        if self.steps:
            return list(self.passed)
        return [one for place in (*self.sender.url, *self.sender.method) for one in _arguments(self.call, place)]

    def lifted(self, step: WrapperCall, *, has_receiver_parameter: bool) -> "Attempt":
        """Read from a call of the function that it stands in."""
        scope, function = step.scope, step.function
        used = [scope.parameters[name] for name in variables_in(self.inputs, scope) & scope.parameters.keys()]
        place = int(bool(function.receiver and has_receiver_parameter))
        is_shifted, passed = bool(function.given or function.drops_first), list[Expression]()
        for slot in step.call.arguments:
            is_shifted |= bool(slot.spread)
            if is_shifted or any(_takes(one, slot, place) for one in used):
                passed.append(slot.value)
            place += not slot.key
        is_sent = self.is_sent and step.is_sure
        return self._replace(steps=(step, *self.steps), passed=tuple(passed), receiver=None, is_sent=is_sent)

    def ask(self, flow: UrlEvaluator, *, with_harness: bool) -> Asked:
        """`with_harness` gives a test's parameters their cases and fixtures. Others' are always unknown."""
        frame, scope = None, named_scope(self.site)
        if scope:
            is_given = with_harness and flow.is_run_by_harness(scope)
            arrival = None if is_given else Arrival(ANY_CALL, Function(scope.path, scope.body))
            frame = Frame(scope, self.receiver, arrival, None, 0) if arrival or self.receiver else None
        for call, scope, function, _ in self.steps:
            is_own = isinstance(call.callee, Member) and getattr(call.callee.of, "name", "") in ("self", "this")
            receiver = (frame and is_own and frame.receiver) or function.receiver
            frame = Frame(scope, receiver, Arrival(Application(call, frame), function), function.closure, 0)
        callee = self.call.callee
        clients = flow.value(callee.of if isinstance(callee, Member) else callee, frame)
        bases = flow.derived(clients, "bases", lambda client: _base_of(flow, client))
        urls, methods = (_read(flow, self.call, frame, places) for places in (self.sender.url, self.sender.method))
        return Asked(urls, methods, clients, bases)

    def outcome(self, flow: UrlEvaluator, asked: Asked) -> Outcome:
        clients = list(asked.clients.values)
        is_library = any(isinstance(one, Foreign) and _is_named(one) for one in clients)
        if (clients and all(map(_is_no_client, clients))) or (self._is_query and not is_library):
            return Outcome([])
        written = [value for cell in asked.urls for value in cell.values]
        if written and all(isinstance(one, Container) and one.display.is_ordered for one in written):  # A map's key.
            return Outcome([])
        path, offset = self.site.scope.path, max(self.site.offset, 0)
        in_test = flow.reader.document(path).is_test_at(offset)
        # What a test has production code fetch from example.com is another site's.
        by_test = in_test and flow.reader.document(self.call.scope.path).is_test_at(max(self.call.offset, 0))
        given = [value for cell in asked.methods for value in cell.values]
        methods = {text for value in given if METHOD.fullmatch(text := text_of(value).upper())}
        lacks_method = not methods and any(value is UNKNOWN or value == Text(ANYTHING) for value in given)
        if self.steps and len(methods) > 1:  # It is the wrapper's default, which this call overrides.
            methods.discard("GET")
        texts = {text_of(value) for cell in asked.urls for value in cell.values}
        texts = {text for text in texts if not METHOD.fullmatch(text.upper())}
        bases = {text_of(value) for value in asked.bases.values}
        # An object may be given a base anywhere, but a test's client and a plain function seldom have one.
        is_bare = in_test or not (isinstance(self.call.callee, Member) or self.sender.keys)
        urls = {url for text in texts for url in self._urls(text, bases, in_test=by_test, is_bare=is_bare)}
        sent = [
            Sent(path, offset, method, url, self.is_sent and not lacks_method)
            for url in urls
            for method in methods or [self.sender.default_method(self.name)]
        ]
        may_send = bool(sent) or not texts or any(ANYTHING in text for text in texts)
        is_client, lost = self.is_named_as_client or is_library, ()
        # No base makes a URL of a text that is itself unknown.
        cells = (*asked.urls, *asked.methods, *([asked.bases] if sent else ()))
        if (is_client or sent) and any(one.is_cut for one in cells):
            method = ANY_METHOD if self.sender.method else self.sender.default_method(self.name)
            partial = [text for text in texts if ANYTHING in text] or ([] if texts else [ANYTHING])
            starts = {
                url
                for text in partial
                for url in self._urls(text, bases, in_test=by_test, is_bare=True) or _any_url(text)
            }
            lost = tuple(Lost(path, offset, method, url) for url in sorted(starts))
        return Outcome(sent, may_send, is_client, lacks_method, lost, frozenset(texts | methods))

    @property
    def _is_query(self) -> bool:
        """As `links.get(url=…)`: a manager takes its conditions as keywords, and is not named like a client."""
        callee = self.call.callee
        if self.name != "get" or not isinstance(callee, Member) or _arguments(self.call, "0"):
            return False
        owner = callee.of.callee if isinstance(callee.of, Applied) else callee.of
        name = getattr(owner, "name", "")
        return name not in ("self", "super") and not re.search(conventions().clients, name)

    def _urls(self, text: str, bases: set[str], *, in_test: bool, is_bare: bool) -> list[Url]:
        if bases:
            whole = ((url_of(under(base, text), in_test=in_test), without_origin(base).rstrip("/")) for base in bases)
            return [url._replace(base=base) if url.path.startswith(f"{base}/") else url for url, base in whole if url]
        is_relative = bool(re.match(r"[\w.-]+/", text))
        url = url_of(f"/{text.removeprefix('./')}" if is_relative else text, in_test=in_test)
        is_open = not is_bare and (is_relative or text.startswith("/"))
        return [url._replace(is_open=True) if is_open else url] if url else []


def _takes(parameter: Parameter, slot: Slot, place: int) -> bool:
    if slot.key:
        return parameter.name == slot.key or parameter.takes == "keywords"
    return parameter.position == place or parameter.takes == "rest"


def _any_url(text: str) -> list[Url]:
    """For a text that is no URL of ours as it stands, but may become one."""
    return [Url(f"/{ANYTHING}", is_open=True)] if text.count(NAMED) > 1 and ANYTHING in text.split(NAMED)[1] else []


def variables_in(expressions: Iterable[Expression], scope: CodeScope) -> set[str]:
    """With those that they are assigned from, inside a function."""
    waiting, seen = list(expressions), set[str]()
    while waiting:
        one = waiting.pop()
        if isinstance(one, Variable) and one.name not in seen:
            seen.add(one.name)
            waiting += [*scope.assigned.get(one.name, ()), *one.scope.assigned.get(one.name, ())]
        waiting += one.parts()
    return seen


def _arguments(call: Applied, place: str) -> list[Expression]:
    head = place.partition(".")[0]
    if not head.isdigit():
        return [slot.value for slot in call.arguments if slot.key == head]
    plain = [slot.value for slot in call.arguments if not (slot.key or slot.spread)]
    rest = next((slot.value for slot in call.arguments if slot.spread == "items"), None)
    if (beyond := int(head) - len(plain)) < 0 or not rest:
        return plain[int(head) : int(head) + 1]
    return [Item(rest.scope, rest.offset, [], rest, Constant(rest.scope, rest.offset, [], beyond))]


def _read(flow: UrlEvaluator, call: Applied, frame: Frame | None, places: Iterable[str]) -> list[Cell]:
    cells: list[Cell] = []
    for place in places:
        key = place.partition(".")[2]
        for argument in _arguments(call, place):
            cell = flow.value(argument, frame)
            cells.append(_option(flow, cell, key, call.scope.path) if key else cell)
    return cells


def _option(flow: UrlEvaluator, options: Cell, key: str, path: str) -> Cell:
    def under_key(owner: Value) -> Cell | Value | None:
        return flow.item(owner, key, path) if is_mapping(owner) else UNKNOWN if owner is UNKNOWN else None

    return flow.derived(options, ("option", key), under_key)


def _base_of(flow: UrlEvaluator, client: Value) -> Cell | None:
    made = client.made_by if isinstance(client, Foreign) else None
    if not (isinstance(client, Foreign) and made and (call := made.call)):
        return None
    known = conventions()
    places = [place for key in known.base_options for place in (key, f"0.{key}")]
    keywords = {slot.key for slot in call.arguments if isinstance(slot.key, str)}
    # Such a client hands the request to the application, whatever host it names.
    is_in_process = re.search(known.in_process, client.name) or keywords & known.in_process_options

    def fill(cell: Cell) -> None:
        for base in [] if is_in_process and not keywords & set(places) else _read(flow, call, made.frame, places):
            flow.each(base, cell, lambda one: Text(without_origin(text_of(one))) if is_in_process else one)

    return flow.solver.cell(("base", client), fill)


def _is_no_client(value: Value) -> bool:
    if isinstance(value, Foreign):
        return bool(re.search(conventions().not_senders, value.name))
    if isinstance(value, Container) and value.display.is_mapping:  # An object, which may have such methods.
        return not any(slot.spread or METHOD.search(str(slot.key).upper()) for slot in value.display.slots)
    return isinstance(value, Collection | Text)


def _is_named(client: Foreign) -> bool:
    return bool(re.search(conventions().clients, client.name))
