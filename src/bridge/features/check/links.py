"""Strings and links that spell the URL of a route that is gone, where no request was seen."""

import re
from collections.abc import Iterable, Iterator, Mapping

from bridge.base.facts.routing import ANY_METHOD
from bridge.features.check.comparison import Comparison, Finding
from bridge.features.common.mentions import mention_sites
from bridge.graph.http.requests.fitting import Destination, Destinations
from bridge.graph.http.requests.urls import url_of
from bridge.index.document import Document
from bridge.semantics.flow.values import ANYTHING
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_PATH = re.compile(rb"""(?<=["'`])/(?:\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|[^"'`\s])*(?=["'`])""")
_FIELD = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|[$#]?\{[^{}]*\}|%[sdv]|\$\w+")
_CONTINUED = re.compile(rb". *(?:\+|\. )")
_DOCUMENTATION = (".md", ".mdx", ".rst", ".txt", ".adoc")


async def documents_holding(reader: Reader, words: Iterable[str]) -> list[Document]:
    """Source files that hold one in a string, and templates and settings that hold one anywhere."""
    sites = await mention_sites(reader, {word: set() for word in words}, telling=True)
    found = {site.document.path: site.document for site, _ in sites}
    return [one for path, one in sorted(found.items()) if not (path.endswith(_DOCUMENTATION) or one.is_minified)]


async def link_findings(
    comparison: Comparison,
    removed: Mapping[tuple[str, str], Destination],
    left: Iterable[tuple[str, str]],
    known: list[Finding],
) -> list[Finding]:
    """A link, a form, a redirect, a setting, a client's types. Routes go by method and pattern."""
    reader, before = comparison.now.reader, comparison.before
    patterns = {pattern for _, pattern in left}
    gone = [one for (_, pattern), one in removed.items() if pattern not in patterns and one.literals]
    if not gone:
        return []
    old, new = await before.requests.destinations(), await comparison.now.requests.destinations()
    endings = _endings(gone, patterns)
    served = await before.requests.routes.handlers_of(list({one.declared: None for one in gone}))
    listed = {one.document.enclosing(one.offset) for one in known}
    words = {word for one in gone for word in re.findall(r"\w+", one.pattern.text) if word.lower() in one.literals[-1]}
    findings: list[Finding] = []
    async for document in paced(await documents_holding(reader, words)):
        spelled = [(found.start(), one) for ending, one in endings.items() for found in ending.finditer(document.data)]
        for offset, route in (*spelled, *_whole_urls(document, old, new)):
            around = document.enclosing(offset)
            is_new = around.is_file or around not in listed
            if is_new and route in gone and document.prose_kind(offset) != "comment":
                cause = served[route.declared].handler or before.reader.document(route.declared.path).module
                message = f"the route {route.pattern.text} is gone"
                findings.append(Finding(document, offset, "request", message, cause, is_sure=False))
    return findings


def _endings(gone: Iterable[Destination], left: set[str]) -> dict[re.Pattern[bytes], Destination]:
    """The last two parts of each, unless a route that is left ends in them too."""
    endings = {"/".join(["", *one.pattern.text.rstrip("/").split("/")[-2:]]): one for one in gone}
    return {
        re.compile(re.escape(ending.encode()) + rb"/?[\"'`?]"): one
        for ending, one in endings.items()
        if "//" not in ending and ending.count("/") == 2
        if not any(pattern.rstrip("/").endswith(ending) for pattern in left)
    }


def _whole_urls(document: Document, old: Destinations, new: Destinations) -> Iterator[tuple[int, Destination]]:
    """The quoted paths that a route served and none serves now."""
    declared = {one.declared.endpoint.offset for one in new.every if one.declared.path == document.path}
    for found in _PATH.finditer(document.data):
        text = _FIELD.sub(ANYTHING, found[0].decode(errors="replace"))
        url = url_of(text + ANYTHING * bool(_CONTINUED.match(document.data, found.end())), in_test=False)
        if not url or found.start() - 1 in declared or new.serves(ANY_METHOD, url, document.path):
            continue
        if old.serves(ANY_METHOD, url, document.path):
            yield from ((found.start(), one) for one, _ in old.fits(ANY_METHOD, url, document.path))
