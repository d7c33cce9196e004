"""Requests in the languages that value flow does not read, from what their arguments say."""

import re
from collections.abc import Sequence
from functools import partial

from bridge.base.facts import Call
from bridge.graph.http.requests.built import sending_of
from bridge.graph.http.requests.senders import METHOD, Sender, conventions
from bridge.graph.http.requests.sent import Lost, Sendings, Sent
from bridge.graph.http.requests.urls import NAMED, url_of
from bridge.graph.http.routes.names import declared_value, is_constant
from bridge.index.document import Document
from bridge.semantics.flow.values import ANYTHING
from bridge.semantics.reader import Reader
from bridge.syntax.routes.arguments import TextWork, WrittenTexts
from bridge.syntax.routes.constants import Constants, WrittenValue

_UNKNOWN = re.compile(r"\$\{[^}]*\}")
_PATH_HELPER = re.compile(r"(\w+)_(?:path|url)")


class WrittenRequests:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._constants = Constants(self._only_constant)

    def of(self, document: Document, calls: Sequence[tuple[Call, Sender]]) -> Sendings:
        found, known = Sendings([], []), conventions()
        texts = WrittenTexts(document.language, document, known.formatters, known.reversers)
        for call, sender in calls:
            takers = texts.takers(call.offset, known.copies_built)
            if (sending := sending_of(takers) if call.name in sender.builders else "sent") == "never":
                continue
            work = TextWork()
            elsewhere = partial(self._named, document.path, work)
            at = texts.arguments(call.offset, (*sender.url, *sender.method), elsewhere, work)
            words = (
                re.split(r"\W|Method", at[place].source.strip("\"'"))[-1] for place in sender.method if place in at
            )
            method = next((word.upper() for word in words if METHOD.fullmatch(word.upper())), None)
            in_test = document.is_test_at(call.offset)
            urls = (url_of(at[place].text, in_test=in_test) for place in sender.url if place in at)
            if url := next((url for url in urls if url and url.says_something), None):
                is_certain = bool(method or not sender.method) and sending == "sent" and not work.is_cut
                method = method or sender.default_method(call.name)
                found.sent.append(Sent(document.path, call.offset, method, url, is_certain))
            if work.is_cut:
                found.lost.append(Lost(document.path, call.offset))
        return found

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
