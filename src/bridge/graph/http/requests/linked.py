"""The requests that a page makes when it is used: its links, its forms' actions and its `hx-` attributes."""

import html
import re
from collections.abc import Iterator

from bridge.base.facts.routing import ANY_METHOD
from bridge.graph.http.requests.senders import METHOD, conventions
from bridge.graph.http.requests.sent import Sent
from bridge.graph.http.requests.urls import Url, url_of
from bridge.index.document import Document
from bridge.index.generated import is_built_path
from bridge.semantics.flow.values import ANYTHING
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_files, texts_holding

_CODE = r"\{\{.{0,400}?\}\}|\{%.{0,400}?%\}|<%.{0,400}?%>"
_VALUE = rf""""(?>{_CODE}|[^"])*+"|'(?>{_CODE}|[^'])*+\'"""
_COMMENT = r"<!--.*?(?:-->|\Z)|\{#.{0,4000}?#\}|\{%\s*comment\b.*?(?:endcomment|\Z)"
_TAG = re.compile(rf"{_COMMENT}|<(?P<name>[\w:-]+)(?P<attributes>\s(?>{_CODE}|{_VALUE}|[^<>])*+)>".encode(), re.DOTALL)
_ATTRIBUTE = re.compile(rf"(?<![\w:@.-])([\w:-]+)\s*=\s*({_VALUE})".encode(), re.DOTALL)
_PART = re.compile(rf"{_CODE}|\$\{{[^}}]*\}}|__\$\{{[^}}]*\}}__", re.DOTALL)
_BRANCH = re.compile(r"\{[%{]-?\s*(?:if|else|for|range)\b")
_THYMELEAF = re.compile(r"@\{\|?(.*?)\|?(?:\(.*\))?\}", re.DOTALL)


async def linked_requests(reader: Reader) -> list[Sent]:
    pages = [path for path, kind in text_files(reader.snapshot).items() if kind == "page" and not is_built_path(path)]
    documents = await texts_holding(reader, pages, conventions().link_words)
    return [one async for document in paced(documents) for one in links_in(document)]


def links_in(document: Document) -> list[Sent]:
    return document.derived(links_in, lambda: [] if document.is_minified else list(_links(document)))


def _links(document: Document) -> Iterator[Sent]:
    for tag in (one for one in _TAG.finditer(document.data) if one["name"]):
        attributes = {
            _plain(one[1].decode().lower()): (one.start(2) + 1, one[2][1:-1].decode(errors="replace"))
            for one in _ATTRIBUTE.finditer(document.data, *tag.span("attributes"))
        }
        for name, (offset, text) in attributes.items():
            rules = conventions().links
            method = rules.get(f"{tag['name'].decode().lower()} {name}") or rules.get(name)
            if method and (url := _url(text)):
                if method.islower():  # It names the attribute that has the method.
                    method = attributes.get(method, (0, "GET"))[1].upper()
                is_known = bool(METHOD.fullmatch(method))
                yield Sent(document.path, offset, method if is_known else ANY_METHOD, url, is_known, is_link=True)


def _plain(attribute: str) -> str:
    return attribute.removeprefix("data-").removeprefix("th:") if "hx-" in attribute or ":" in attribute else attribute


def _url(text: str) -> Url | None:
    """None for a relative one, which rests on the URL of the page."""
    known, text = conventions(), text.strip()
    calls, tags = "|".join(known.reversers), "|".join(known.reversing_tags)
    named = re.match(rf"""(?:\{{%-?\s*(?:{tags})\s+|\{{\{{-?\s*[\w.]*?\b(?:{calls})\(\s*)(["'])([\w.:-]+)\1""", text)
    if named:
        rest = _PART.sub("", text, count=1)
        return Url("/", name=named[2]) if not rest or rest[0] in "?#{" else None
    if expression := _THYMELEAF.fullmatch(text):
        text = expression[1]
    if _BRANCH.search(re.split(r"[?#]", text)[0]):
        return None
    url = url_of(html.unescape(_PART.sub(ANYTHING, text)), in_test=False)
    return url if url and url.says_something else None
