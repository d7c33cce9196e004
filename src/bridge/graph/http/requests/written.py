"""Requests in the languages that value flow does not read, from what their arguments say."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from bridge.base.facts import Call
from bridge.graph.http.requests.built import sending_of
from bridge.graph.http.requests.senders import METHOD, Sender, conventions, senders_of
from bridge.graph.http.requests.sent import Lost, Sendings, Sent
from bridge.graph.http.requests.urls import NAMED, Url, url_of, without_origin
from bridge.graph.http.routes.names import declared_value, is_constant
from bridge.index.document import Document, Entity
from bridge.semantics.flow.values import ANYTHING
from bridge.semantics.reader import Reader
from bridge.syntax.routes.arguments import TextWork, WrittenArgument, WrittenTexts
from bridge.syntax.routes.constants import Constants, WrittenValue

_UNKNOWN = re.compile(r"\$\{[^}]*\}")
_PARAMETER = re.compile("\2([0-9]+)\3")
"""With its position."""
_URL_NAME = re.compile(r"(?i)url|uri|path|route|endpoint|target|/")
_DEEPEST_WRAPPER = 6
_PATH_HELPER = re.compile(r"(\w+)_(?:path|url)")


class Spelled(NamedTuple):
    """What one call says of a request. `_PARAMETER` stands for each parameter of the function around it."""

    document: Document
    offset: int
    method: str
    url: str
    is_certain: bool

    @property
    def is_wrapper(self) -> bool:
        """Its function is given the method, or more of the URL than one segment."""
        start, _, end = self.url.partition("?")[0].rpartition("\3")
        before = start.rpartition("\2")[0]
        is_segment = before.endswith("/") and bool(re.search(r"/\w", without_origin(_PARAMETER.sub("", before))))
        return "\2" in self.method or (bool(start) and not (end or is_segment))


class WrittenRequests:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._constants = Constants(self._only_constant)
        self._texts: dict[str, WrittenTexts] = {}

    def of(self, document: Document, calls: Sequence[tuple[Call, Sender]]) -> Sendings:
        found = Sendings([], [])
        for call, sender in calls:
            takers = self._texts_of(document).takers(call.offset, conventions().copies_built)
            if (sending := sending_of(takers) if call.name in sender.builders else "sent") == "never":
                continue
            at = self._arguments(document, call.offset, (*sender.url, *sender.method), found)
            method, text = _method_and_url(at, sender, in_test=document.is_test_at(call.offset))
            if text:
                is_certain = bool(method or not sender.method) and sending == "sent"
                spelled = Spelled(document, call.offset, method or sender.default_method(call.name), text, is_certain)
                self._add(spelled, found, ())
        return found

    def _add(self, spelled: Spelled, found: Sendings, inner: tuple[Entity, ...]) -> None:
        """A wrapper's request belongs to each of its calls."""
        document, offset = spelled.document, spelled.offset
        function = document.enclosing(offset)
        is_followed = spelled.is_wrapper and function not in inner
        calls = list(self._calls_of(function)) if is_followed and len(inner) < _DEEPEST_WRAPPER else []
        if is_followed and len(inner) >= _DEEPEST_WRAPPER:
            found.lost.append(Lost(document.path, offset))
        for caller, at in calls:
            places = _PARAMETER.findall(spelled.method + spelled.url)
            self._add(
                _filled(spelled, caller, at, self._arguments(caller, at, places, found)), found, (*inner, function)
            )
        if not calls and (url := _url_in(spelled.url, in_test=document.is_test_at(offset))):
            is_known = spelled.method.isalpha()
            is_certain = spelled.is_certain and is_known and Lost(document.path, offset) not in found.lost
            found.sent.append(Sent(document.path, offset, spelled.method if is_known else "GET", url, is_certain))

    def _calls_of(self, function: Entity) -> Iterator[tuple[Document, int]]:
        """By its name: anywhere if it has no namesake, and else in the folder or the file in which it has none."""
        namesakes = [one.path for one in self._reader.named(function.name, function.path) if one != function]
        snapshot, folder = self._reader.snapshot, posixpath.dirname(function.path)
        paths = snapshot.holding(function.name, snapshot.family_of(function.path))
        if function.path in namesakes or function.name in senders_of(snapshot.family_of(function.path)):
            return
        if folder in map(posixpath.dirname, namesakes):
            paths = [function.path]
        elif namesakes:
            paths = [path for path in paths if posixpath.dirname(path) == folder]
        for document in map(self._reader.document, paths):
            yield from ((document, at) for at in document.offsets_of(function.name) if document.call_at(at))

    def _arguments(
        self, document: Document, offset: int, places: Collection[str], found: Sendings
    ) -> dict[str, WrittenArgument]:
        parameters = document.enclosing(offset).declaration.parameters
        names, work = list(parameters.names[parameters.takes_receiver :]) if parameters else [], TextWork()

        def elsewhere(name: str) -> str:
            return f"\2{names.index(name)}\3" if name in names else self._named(document.path, work, name)

        given = self._texts_of(document).arguments(offset, places, elsewhere, work)
        if work.is_cut:
            found.lost.append(Lost(document.path, offset))
        return given

    def _texts_of(self, document: Document) -> WrittenTexts:
        if document.path not in self._texts:
            known = conventions()
            self._texts[document.path] = WrittenTexts(document.language, document, known.formatters, known.reversers)
        return self._texts[document.path]

    def _named(self, path: str, work: TextWork, name: str) -> str:
        """Of a name that its file does not assign: another file's constant, or a helper that is named after a route."""
        if name.startswith(NAMED):
            return name + NAMED
        if not self._reader.named(name, path) and (helper := _PATH_HELPER.fullmatch(name)):
            return NAMED + helper[1] + NAMED
        text, is_cut = self._constants.named(path, name)
        work.is_cut |= is_cut
        return _UNKNOWN.sub(ANYTHING, text)

    def _only_constant(self, path: str, name: str, _: int) -> WrittenValue | None:
        declared = self._reader.named(re.split(r"\W", name)[-1], path)
        declared = [one for one in declared if one.path == path] or declared
        return declared_value(declared[0]) if len(declared) == 1 and is_constant(declared[0]) else None


def _method_and_url(at: dict[str, WrittenArgument], sender: Sender, *, in_test: bool) -> tuple[str, str]:
    """A parameter is the URL rather than the body or the method if it is named so, and else if it comes first."""
    texts = [at[place].text for place in sender.url if place in at]
    whole = [text for text in texts if _url_in(text, in_test=in_test)]
    passed = [at[place] for place in sender.url if place in at and _PARAMETER.search(at[place].text)]
    passed.sort(key=lambda one: not _URL_NAME.search(one.source))
    url = next(iter(whole or [one.text for one in passed]), "")
    arguments = [at[place] for place in sender.method if place in at]
    given = [one.text for one in reversed(arguments) if _PARAMETER.fullmatch(one.text) and one.text not in url]
    methods = [_method_in(one) for one in arguments] + given
    return next((one for one in methods if one), ""), url


def _method_in(argument: WrittenArgument) -> str:
    word = re.split(r"\W|Method", argument.source.strip("\"'"))[-1].upper()
    return next((one for one in (word, argument.text.upper()) if METHOD.fullmatch(one)), "")


def _url_in(text: str, *, in_test: bool) -> Url | None:
    url = url_of(_PARAMETER.sub(ANYTHING, text), in_test=in_test)
    return url if url and url.says_something else None


def _filled(wrapper: Spelled, document: Document, offset: int, given: dict[str, WrittenArgument]) -> Spelled:
    """What a wrapper sends for one of its calls."""

    def text(parameter: re.Match[str]) -> str:
        return given[parameter[1]].text if parameter[1] in given else ANYTHING

    def method(parameter: re.Match[str]) -> str:
        return (parameter[1] in given and _method_in(given[parameter[1]])) or text(parameter)

    url = _PARAMETER.sub(text, wrapper.url)
    return Spelled(document, offset, _PARAMETER.sub(method, wrapper.method), url, wrapper.is_certain)
