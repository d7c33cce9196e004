"""The names that a framework looks up and that mean a symbol, a route or a template."""

import re
from collections.abc import AsyncIterator, Iterable, Iterator

from bridge.graph.edges import Edge, EdgeKind
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.lookups.generic_views import implied_uses
from bridge.graph.lookups.route_names import PREFIX, is_held_as_name, last_word, quoted_names
from bridge.graph.lookups.routes import names_routes_after_handlers, route_uses
from bridge.graph.lookups.table import Lookups
from bridge.graph.lookups.template_files import template_names
from bridge.graph.lookups.typed.claims import typed_claims
from bridge.graph.lookups.uses import InCode, Lookup, Resolved, Use
from bridge.graph.relations import FAINT
from bridge.graph.source import EdgeSource, Exclusion, Explanation, Inquiry, Known
from bridge.graph.spellings import files_with_longer, longer_in, parts_of
from bridge.index.document import Document, Entity
from bridge.index.generated import is_built_path
from bridge.index.modules import module_stem
from bridge.index.quoting import home_of
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.texts import is_old_migration, texts_holding, texts_of_kinds
from bridge.semantics.texts.wording import wording_at

_Claim = Edge | Exclusion | Explanation
_KEYWORD = re.compile(rb"\w*\s*=(?!=)")
_RECEIVER = re.compile(rb"(\w+)\.$")
# These are never a symbol's, so it takes no work to know that one is no use.
_NO_SYMBOLS = ("macro", "variable", "translation")


class LookupSource(EdgeSource):
    kinds = frozenset({"call", "read", "string", "import", FAINT})

    def __init__(self, requests: RequestTable) -> None:
        self._requests = requests
        self._reader = requests.routes.reader
        self._snapshot = self._reader.snapshot

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[_Claim]:
        claims: list[_Claim] = []
        scope = inquiry.scope
        async for target in paced(one for one in inquiry.targets if not (one.is_title or one.is_test_case)):
            lookups = Lookups(self._requests)
            async for use in self._uses(lookups, target, inquiry):
                if not scope or scope.admits_at(use.document, use.offset):
                    found = [use.means(())] if self._is_of_another_kind(use, target) else await lookups.of(use)
                    claims += self._claims(target, use, found)
            claims += [claim async for claim in typed_claims(lookups.typed, target, scope)]
            if target.is_file and target.path in template_names(self._snapshot):
                sites = (_site(use, target) for use in implied_uses(lookups.code, target.path))
                wanted = (one for one in sites if not scope or scope.admits_at(one.document, one.offset))
                claims += [Edge(site.caller, target, "read", "dispatch", site, "string") for site in wanted]
            if target.kind == "route":
                loose = await self._loose(target)
                claims += [one for one in loose if not scope or scope.admits_path(one.dependent.path)]
        return claims

    async def _uses(self, lookups: Lookups, target: Entity, inquiry: Inquiry) -> AsyncIterator[Use]:
        reader, snapshot, kinds = self._reader, self._snapshot, inquiry.relation.kinds
        if target.is_file and not (target.language or target.path in template_names(snapshot)):
            return
        rules = (rule for one in lookups.code.frameworks(target.path) for rule in one.rules)
        is_named_by_rule = any(rule.kind not in _NO_SYMBOLS for rule in rules)
        if target.language and not (is_named_by_rule or target.kind == "route" or self._names_its_route(target)):
            return
        word = last_word(target.name) if target.kind == "route" else target.name
        word = module_stem(target.path) if target.is_file and target.language else word
        words = {word, *self._other_names(lookups, target)}
        is_data = target.kind in ("field", "property", "variable", "constant")
        paths = set(snapshot.holding(word) if is_data or "string" in kinds or not target.language else ())
        longer = files_with_longer(snapshot, word) if target.kind == "field" and parts_of(word) else set[str]()
        paths = {one for one in paths | longer if not (is_old_migration(one) or is_built_path(one))}
        pages = texts_of_kinds(snapshot, ("page",)) if target.kind == "route" else template_names(snapshot)
        documents = [*map(reader.document, sorted(paths)), *await texts_holding(reader, pages, words)]
        async for document in paced(documents):
            if inquiry.scope and not inquiry.scope.admits_path(document.path):
                continue
            offsets = [at for at, _ in document.offsets_of_each(words)]
            offsets += [at for at, _ in longer_in(document, word)] if document.path in longer else []
            offsets = [at for at in offsets if not document.language or _may_be_looked_up(document, at, word)]
            uses = lookups.uses_around(document, offsets) if offsets and target.kind != "route" else []
            is_routed = (offsets and "string" in kinds and not target.is_file) or target.kind == "route"
            for use in (*uses, *(route_uses(document, words) if is_routed else ())):
                if not (isinstance(use.place, Resolved) or words.isdisjoint(_words_of(use, target))):
                    yield use

    def _is_of_another_kind(self, use: Use, target: Entity) -> bool:
        if isinstance(use.place, InCode) and use.place.rule.declares:
            return False
        if use.kind == "route" and target.kind != "route":
            return not self._names_its_route(target)
        return bool(target.language) if use.kind == "template" else use.kind in _NO_SYMBOLS

    def _names_its_route(self, target: Entity) -> bool:
        return target.is_callable and names_routes_after_handlers(self._snapshot, target.path)

    def _other_names(self, lookups: Lookups, target: Entity) -> Iterator[str]:
        """Those that it is registered under."""
        words = {word for one in lookups.code.frameworks(target.path) for word in one.declaring_words}
        if not (target.is_callable and words and template_names(self._snapshot)):
            return
        declared = lookups.code.declarations_in(self._snapshot.holding(target.name))
        yield from (use.name for use, place in declared if target in lookups.code.symbols(place.value))

    def _claims(self, target: Entity, use: Use, lookups: list[Lookup]) -> Iterator[_Claim]:
        own = [one for one in lookups if target in one.found or target.name in re.split(r"\W", one.use.name)]
        for lookup in own:
            site = _site(lookup.use, target)
            through = "string" if site.document.language else "template"
            if target in lookup.found:
                is_alone = lookup.is_sure and (not lookup.found[1:] or use.kind == "member")
                confidence = "dispatch" if is_alone else "possible"
                yield Edge(site.caller, target, _kind(use, target), confidence, site, through)
            elif lookup.is_settled and lookup.found and site.name == target.name:
                yield Exclusion(target, site)
            elif use.kind == "member" and not lookup.found and site.role == "call" and self._may_mean(site, target):
                yield Edge(site.caller, target, "call", "possible", site, through, likelihood=1)
        if own and all(one.is_settled or target in one.found for one in own):
            starts = use.word_starts | {one.use.offset for one in own}
            yield from (Explanation(target, use.document.path, at) for at in sorted(starts))

    def _may_mean(self, site: Occurrence, target: Entity) -> bool:
        """Unless its variable is named after another class that has the name."""
        found = _RECEIVER.search(site.document.data, max(site.offset - 80, 0), site.offset)
        word = "".join(parts_of(found[1].decode())) if found else ""
        homes = {home_of(one).lower(): one for one in self._reader.named(target.name, target.path) if one.is_member}
        meant = [home for home in homes if word.endswith(home)]
        return target.is_member and (not meant or home_of(target).lower() in meant)

    async def _loose(self, route: Entity) -> list[Edge]:
        """The other strings that spell a route's name."""
        reader, word, full = self._reader, last_word(route.name), route.declaration.qualified.removeprefix(PREFIX)
        texts = await texts_holding(reader, texts_of_kinds(self._snapshot, ("page", "settings")), [word])
        edges: list[Edge] = []
        async for document in paced([*map(reader.document, self._snapshot.holding(word)), *texts]):
            taken = {use.offset for use in route_uses(document, {word})}
            for offset, name in quoted_names(document, {word}):
                is_own = document.path == route.path and route.holds(offset)
                if name not in (full, route.name) or offset in taken or is_own:
                    continue
                is_telling = is_held_as_name(document, offset) or (name == full and not name.isidentifier())
                if is_telling or wording_at(document, offset, offset + len(name.encode())).form == "name":
                    start = offset + len(name.removesuffix(route.name).encode())
                    site, kind = Occurrence(document, start, route.name, "read"), "string" if is_telling else FAINT
                    edges.append(Edge(site.caller, route, kind, "possible", site, "string"))
        return edges


def _words_of(use: Use, target: Entity) -> list[str]:
    """The parts of its path. A relation's column has its name too."""
    if target.is_file:
        return use.name.split("/")
    return [*use.words, use.words[-1].removesuffix("_id")]


def _may_be_looked_up(document: Document, offset: int, name: str) -> bool:
    """Whether its function is worth parsing: it is in a string, a keyword, a method's name or a constant member."""
    if kind := document.prose_kind(offset):
        return kind == "string"
    is_keyword = _KEYWORD.match(document.near(offset), offset) and any(document.calls_around(offset))
    is_hook = (declared := document.declared_at(offset)) and declared.kind == "method" and declared.name != name
    return bool(is_keyword or is_hook) or (name.isupper() and document.follows_dot(offset))


def _site(use: Use, target: Entity) -> Occurrence:
    is_called = use.kind in ("tag", "filter", "function", "member") and not use.document.language
    is_code = target.is_callable or target.kind == "property"
    return Occurrence(use.document, use.offset, use.name, "call" if is_called and is_code else "read")


def _kind(use: Use, target: Entity) -> EdgeKind:
    """Like an import, a route's name and a library break with the symbol, but do not run it."""
    if use.kind in ("route", "library") or (isinstance(use.place, InCode) and use.place.rule.declares):
        return "read" if target.kind == "route" else "import"
    return "string" if use.kind in ("field", "class", "column") else _site(use, target).role
