"""Names that are gone, in the expressions of templates that no source of edges reads."""

import re

from bridge.checking.comparison import Comparison, Finding
from bridge.checking.removals import fate_of, gone_symbols
from bridge.index.quoting import quotable_names
from bridge.search.mentions import mention_sites

_IN_EXPRESSION = re.compile(rb"(?:\{\{|\{%|<%)(?:(?!\}\}|%\}|%>).)*$")
_RECEIVER = re.compile(rb"(\w+)\.$")


async def template_findings(comparison: Comparison) -> list[Finding]:
    """Sure where the receiver is named after the class, and nothing else in the tree declares the name."""
    reader = comparison.now.reader
    gone = {one.name: one for one in gone_symbols(comparison) if not one.is_test}
    owners = {name: one.qualifier.rpartition(".")[2].lower() for name, one in gone.items()}
    findings: list[Finding] = []
    for site, kind in await mention_sites(reader, quotable_names(gone.values()), telling=True):
        one, document = gone[site.name], site.document
        before = document.data[document.line_span(site.place.line)[0] : site.offset]
        if kind != "text" or not _IN_EXPRESSION.search(before):
            continue
        receiver = _RECEIVER.search(before)
        is_named = bool(receiver) and receiver[1].decode().replace("_", "").lower().endswith(owners[site.name])
        is_only = not reader.named(one.name, one.path)
        if (receiver and (is_only or is_named)) if one.is_member else is_only:
            is_sure = one.is_member and is_only and is_named
            findings.append(Finding(document, site.offset, "gone", fate_of(comparison, one), one, is_sure))
    return findings
