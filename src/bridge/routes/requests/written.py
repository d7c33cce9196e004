"""Requests in the languages that value flow does not read, from what their arguments say."""

import re
from collections.abc import Iterator, Sequence

from bridge.flow.values import ANYTHING
from bridge.index.document import Document
from bridge.model.facts import Call
from bridge.reading.reader import Reader
from bridge.routes.requests.senders import METHOD, Sender, conventions
from bridge.routes.requests.sent import Sent
from bridge.routes.requests.urls import NAMED, url_of
from bridge.syntax.routes.arguments import WrittenTexts

_CONSTANT_DEPTH = 3
_PATH_HELPER = re.compile(r"(\w+)_(?:path|url)")


class WrittenRequests:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._texts: dict[str, WrittenTexts] = {}

    def of(self, document: Document, calls: Sequence[tuple[Call, Sender]]) -> Iterator[Sent]:
        for call, sender in calls:
            given = self._texts_of(document).arguments(call.offset, lambda name: self._named(document.path, name, 0))
            at = {str(place): argument for place, argument in enumerate(given)}
            words = (
                re.split(r"\W|Method", at[place].source.strip("\"'"))[-1] for place in sender.method if place in at
            )
            method = next((word.upper() for word in words if METHOD.fullmatch(word.upper())), None)
            in_test = document.is_test_at(call.offset)
            urls = (url_of(at[place].text, in_test=in_test) for place in sender.url if place in at)
            if url := next((url for url in urls if url and url.says_something), None):
                is_certain = bool(method or not sender.method)
                yield Sent(document.path, call.offset, method or sender.default_method(call.name), url, is_certain)

    def _texts_of(self, document: Document) -> WrittenTexts:
        if document.path not in self._texts:
            known = conventions()
            self._texts[document.path] = WrittenTexts(document.language, document, known.formatters, known.reversers)
        return self._texts[document.path]

    def _named(self, path: str, name: str, depth: int) -> str:
        """Of a name that its file does not assign: another file's constant, or a helper that is named after a route."""
        if name.startswith(NAMED):
            return name + NAMED
        declared = self._reader.named(name, path)
        if not declared and (helper := _PATH_HELPER.fullmatch(name)):
            return NAMED + helper[1] + NAMED
        if len(declared) != 1 or not (declared[0].kind == "constant" or name.isupper()) or depth >= _CONSTANT_DEPTH:
            return ANYTHING
        home = declared[0].document
        return self._texts_of(home).variable(
            name, len(home.data), lambda inner: self._named(home.path, inner, depth + 1)
        )
