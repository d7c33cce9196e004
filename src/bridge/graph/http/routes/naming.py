"""The names by which a framework looks routes up, as `reverse` and `url_for` take them."""

import re

from bridge.base import limits
from bridge.base.facts.routing import FILE_ROUTER, Endpoint, RouterKey
from bridge.graph.http.routes.prefixes import Prefixes
from bridge.index.document import Document
from bridge.syntax.routes.frameworks import frameworks
from bridge.syntax.routes.values import components, singular

_MOST_PREFIXES = 200
_UNKNOWN = "${many}"


def name_of_route(document: Document, endpoint: Endpoint, pattern: str) -> str:
    """What code may call it by: the name that it is given, its handler's, or its words, as in `edit_user_post`."""
    if endpoint.name:
        return endpoint.name
    if endpoint.handler.controller:
        parts = re.sub(r"\(.*\)", "", pattern).strip("/").split("/")
        pairs = zip(parts, [*parts[1:], ""], strict=True)
        words = [singular(one) if after[:1] == ":" or after == "new" else one for one, after in pairs if one[:1] != ":"]
        is_action = len(words) > 1 and words[-1] == endpoint.handler.action
        return "_".join([words[-1], *words[:-1]] if is_action else words) or "root"
    if endpoint.handler.offset >= 0:
        return document.word_at(endpoint.handler.offset)
    return "".join(components(" ".join(name.text for name in endpoint.handler.names[:1]))[-1:])


def full_names(prefixes: Prefixes, document: Document, endpoint: Endpoint) -> tuple[str, ...]:
    """With every namespace that leads to it. `${…}` stands for an unknown part. A route may have none."""
    is_derived = frameworks()[endpoint.framework].named_after_handler and not endpoint.handler.inline
    name = endpoint.name or (name_of_route(document, endpoint, "") if is_derived else "")
    if not name:
        return ()
    starts = _name_prefixes(prefixes, RouterKey(document.path, endpoint.router), (), {})
    return tuple(start + name for start in starts)


def _name_prefixes(
    prefixes: Prefixes, node: RouterKey, inner: tuple[RouterKey, ...], known: dict[RouterKey, list[str]]
) -> list[str]:
    if node in known:
        return known[node]
    if len(inner) >= limits.NESTING_DEPTH:
        return [_UNKNOWN]
    own, found = prefixes.router(node).name_prefix, list[str]()
    for outer in (one for one in prefixes.outer(node) if one != node and one not in inner):
        mount = prefixes.router(outer)
        ends = [*mount.aliases, *([own] if not mount.aliases or (own and not mount.renames) else ())]
        found += [start + end for start in _name_prefixes(prefixes, outer, (*inner, node), known) for end in ends]
    # A file's namespace holds only where it is included, which may be by something that was not followed.
    found = list(dict.fromkeys(found or [own, *[""] * (node.router == FILE_ROUTER)]))
    known[node] = found if len(found) <= _MOST_PREFIXES else [_UNKNOWN]
    return known[node]
