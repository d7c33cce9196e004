"""Every occurrence of a name that no other source accounts for, and that may be a use."""

import re
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from bridge.graph.edges import Edge
from bridge.graph.relations import FAINT, USES
from bridge.graph.source import EdgeSource, Explanation, Inquiry, Known, Opening
from bridge.graph.sources.unexplained.sought import Sought, Strength
from bridge.graph.spellings import (
    Likeness,
    files_with_longer,
    is_hook_for,
    likeness,
    longer_in,
    parts_of,
    twins_of,
)
from bridge.index.document import Document, Entity
from bridge.index.generated import is_built_path
from bridge.index.quoting import is_one_word, quotable_names
from bridge.languages.imports import files_of_module
from bridge.languages.language import standard_names
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.dotted import DottedPaths
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.module_uses import uses_of_name
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.texts import is_old_migration, text_kind, texts_holding, texts_of_kinds
from bridge.semantics.texts.wording import Wording, wording_at

_READ_BY_PROGRAMS = ("page", "xml", "schema", "tooling", "settings")
_PATH_BEFORE = re.compile(rb"(?:\w+[.:])+$")
_LABEL_END = re.compile(rb"\s*(?:=(?![=>])|[:,}])")


class _Lead(NamedTuple):
    sought: Sought
    site: Occurrence
    likeness: Likeness = "same"


class UnexplainedSource(EdgeSource):
    kinds = frozenset({"string", FAINT})

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy, explaining: EdgeSource) -> None:
        self._explaining = explaining
        self._reader = reader
        self._binder = binder
        self._paths = DottedPaths(reader, hierarchy)

    async def incoming(self, inquiry: Inquiry, known: Known) -> Iterable[Edge]:
        is_thorough = FAINT in inquiry.relation.kinds
        settled = {one: {edge.site.key for edge in known[one] if edge.site} for one in inquiry.targets}
        wanted = [one for one in inquiry.targets if one not in inquiry.crowded or one == inquiry.crowded[one][0]]
        sought = [Sought(self._reader, one, inquiry.crowded.get(one, ()), known[one]) for one in wanted]
        sought = [one async for one in paced(sought) if _may_be_named(one)]
        weighed: list[tuple[_Lead, Strength | None]] = []
        in_code: list[_Lead] = []
        async for lead in self._leads(sought, inquiry, is_thorough):
            document, offset = lead.site.document, lead.site.offset
            if lead.site.key in settled[symbol := lead.sought.symbol] or lead.site.key in inquiry.explained.get(
                symbol, ()
            ):
                continue
            if document.language and not document.prose_kind(offset):
                in_code.append(lead)
            elif is_thorough or not document.language or document.prose_kind(offset) == "string":
                weighed.append((lead, await self._in_text(lead)))
        weighed += await self._in_code(in_code, is_thorough)
        # Within a part of the tree, or among namesakes that share their sites, unused code cannot be told.
        is_partial = bool(inquiry.scope and not inquiry.scope.is_whole)
        used = {one for one in wanted if is_partial or one in inquiry.crowded or inquiry.is_used(known[one])}
        return [_edge(lead, strength, used) for lead, strength in weighed if strength]

    async def openings(self, targets: Sequence[Entity], known: Known) -> Iterable[Opening]:
        """The occurrences that the question's own rows leave out."""
        code = [one for one in targets if one.is_callable or one.is_type or one.kind == "property"]
        edges = await self.incoming(Inquiry(code, USES, None, {}), known)
        edges = [edge for edge in edges if edge.kind != FAINT]
        # The question may not have asked for the names that a rule reads as another's.
        inquiry = Inquiry(list(dict.fromkeys(edge.target for edge in edges)), USES, None, {})
        claims = list(await self._explaining.incoming(inquiry, known))
        others = {(one.target, (one.path, one.offset)) for one in claims if isinstance(one, Explanation)}
        others -= {(one.target, one.written.key) for one in claims if isinstance(one, Edge)}
        left = (edge for edge in sorted(edges, key=Edge.rank) if (edge.target, edge.written.key) not in others)
        places = ((edge.target, edge.written.place) for edge in left)
        return [
            Opening(one, "computed_name", f"{place.path}:{place.line} has its name as text", named_in=place.path)
            for one, place in places
        ]

    async def _leads(self, sought: list[Sought], inquiry: Inquiry, is_thorough: bool) -> AsyncIterator[_Lead]:
        reader, snapshot, scope = self._reader, self._reader.snapshot, inquiry.scope
        by_name: defaultdict[str, list[Sought]] = defaultdict(list)
        for one in sought:
            for name in self._names(one, is_thorough):
                by_name[name].append(one)
        by_path: defaultdict[str, list[str]] = defaultdict(list)
        async for name in paced(by_name):
            for path in snapshot.holding(name):
                by_path[path].append(name)
        stems = {one: stem for one in sought if (stem := _stem(one.symbol, is_thorough))}
        longer = {one: files_with_longer(snapshot, stem) async for one, stem in paced(stems.items())}

        def admits(path: str) -> bool:
            return (not scope or scope.admits_path(path)) and not (is_old_migration(path) or is_built_path(path))

        kinds = (*_READ_BY_PROGRAMS, "document") if is_thorough else _READ_BY_PROGRAMS
        others = filter(scope.admits_path if scope and not scope.is_whole else None, texts_of_kinds(snapshot, kinds))
        clues = {
            *by_name,
            *(spell(part) for stem in stems.values() for part in parts_of(stem)[:1] for spell in (str, str.title)),
        }
        texts = await texts_holding(reader, others, clues, is_vital=is_thorough)
        sources = map(reader.document, filter(admits, sorted(set(by_path).union(*longer.values()))))
        async for document in paced([*sources, *texts]):
            if document.is_minified and (document.language or text_kind(document.path) == "page"):
                continue
            names = by_path.get(document.path, []) if document.language else by_name
            leads = [
                _Lead(one, Occurrence(document, offset, name, "read"), "same" if name == one.symbol.name else "twin")
                for offset, name in document.offsets_of_each(names)
                for one in by_name[name]
            ]
            for one, stem in stems.items():
                if not document.language or document.path in longer[one]:
                    leads += _built_from(one, stem, document)
            async for lead in paced(leads):
                if not scope or scope.admits_at(document, lead.site.offset):
                    yield lead

    def _names(self, sought: Sought, is_thorough: bool) -> set[str]:
        symbol = sought.symbol
        is_restyled = is_thorough and ((sought.is_data and symbol.is_member) or sought.lends_its_name)
        fields = self._reader.languages[symbol.language].field_names(symbol.name) if symbol.kind == "method" else ()
        return {symbol.name, *(twins_of(symbol.name) if is_restyled else ()), *fields}

    async def _in_text(self, lead: _Lead) -> Strength | None:
        sought, site, alike = lead
        document, part = site.document, sought.symbol.part
        if document.path == sought.symbol.path and part.start <= site.offset < part.offset and alike == "same":
            return None  # Its decorator gives it a name of its own, which stays.
        if alike == "longer":
            return None
        wording = wording_at(document, site.offset, site.offset + len(site.name.encode()))
        is_accessor = alike == "accessor" or (alike == "twin" and not (sought.is_data or sought.lends_its_name))
        if is_accessor and not (wording.is_member and wording.form in ("template", "code")):
            return None
        if (
            alike != "same"
            and self._reader.snapshot.named(site.name, self._reader.snapshot.family_of(sought.symbol.path))
            and alike != "twin"
        ):
            return None
        strength = sought.weigh(site, wording)
        if strength and wording.form == "name" and await self._leads_elsewhere(lead, wording):
            return None
        return "pointed" if strength == "plain" and alike == "lookup" else strength

    async def _leads_elsewhere(self, lead: _Lead, wording: Wording) -> bool:
        """Whether a dotted path ends at another symbol of the tree, or starts in a dependency."""
        snapshot, symbol = self._reader.snapshot, lead.sought.symbol
        found = _PATH_BEFORE.search(wording.before[-200:])
        words = re.findall(r"\w+", found[0].decode()) if found else []
        if not words or symbol.path not in snapshot.entries:
            return False
        if meant := await self._paths.resolve(symbol.path, [*words, lead.site.name]):
            return symbol not in meant and not (symbol.is_member and lead.sought.is_ours(words[-1]))
        if lead.sought.is_ours(words[-1]):
            return False
        return any(self._is_dependency(symbol, word) for word in {words[0], words[-1]})

    def _is_dependency(self, symbol: Entity, word: str) -> bool:
        snapshot = self._reader.snapshot
        if files_of_module(snapshot, symbol.path, word) or any(snapshot.under(f"{up}{word}") for up in ("", "src/")):
            return False
        documents = map(snapshot.document, snapshot.holding(word, snapshot.family_of(symbol.path)))
        return any(one.module.partition(".")[0] == word for each in documents for one in each.facts.imports)

    async def _in_code(self, leads: list[_Lead], is_thorough: bool) -> list[tuple[_Lead, Strength | None]]:
        family_of = self._reader.snapshot.family_of
        weighed: list[tuple[_Lead, Strength | None]] = []
        unsure: list[_Lead] = []
        async for lead in paced(leads):
            sought, site, _ = lead
            if family_of(site.document.path) != family_of(sought.symbol.path):
                weighed.append((lead, "faint" if is_thorough and self._is_undeclared(lead) else None))
            elif declared := site.document.declared_at(site.offset):
                weighed.append((lead, "faint" if is_thorough and self._is_hook(lead, declared) else None))
            elif self._may_be_loose(lead, is_thorough):
                unsure.append(lead)
        bindings = await self._binder.bind(lead.site.place for lead in unsure)
        async for lead in paced(unsure):
            if gap := bindings[lead.site.place].gap:
                self._reader.caveats.add(gap)
            if not self._is_bound(lead.site, bindings[lead.site.place]):
                is_pointed = lead.likeness == "lookup" or any(map(lead.sought.is_ours, _callee_words(lead.site)))
                weighed.append((lead, "pointed" if is_pointed else "plain" if _is_label(lead.site) else "faint"))
        return weighed

    def _is_undeclared(self, lead: _Lead) -> bool:
        """Whether code in another language uses a name that it has from nowhere."""
        site, reader = lead.site, self._reader
        document = site.document
        language = reader.languages[document.language]
        is_standard = bool(language.models) and site.name in standard_names(language)
        if lead.likeness not in ("same", "twin") or is_standard or reader.named(site.name, document.path):
            return False
        if site.receiver:
            return lead.sought.is_data or bool(site.call)
        is_called = bool(site.call) and not (lead.sought.is_data or is_one_word(site.name))
        return is_called and not document.may_define(site.name)

    def _is_hook(self, lead: _Lead, declared: Entity) -> bool:
        """Whether a method that no code names is named after the field."""
        snapshot, owner = self._reader.snapshot, declared.parent
        if lead.likeness not in ("accessor", "longer") or declared.kind != "method" or declared.is_test_case:
            return False
        if not (
            owner
            and owner.document.bases_of(owner.declaration.qualified)
            and is_hook_for(lead.sought.symbol.name, declared)
        ):
            return False
        is_bodiless = declared.declaration.body >= declared.part.end
        documents = map(snapshot.document, snapshot.holding(declared.name))
        return is_bodiless or not any(any(uses_of_name(document, declared.name)) for document in documents)

    def _may_be_loose(self, lead: _Lead, is_thorough: bool) -> bool:
        """Whether it has a shape that the search by names passes over."""
        sought, site, alike = lead
        document, reader = site.document, self._reader
        if alike == "longer" or (alike != "same" and reader.named(site.name, document.path)):
            return False
        if site.receiver:
            return alike == "accessor"
        if _is_label(site):
            is_anothers = alike != "lookup" and any(map(sought.is_anothers, _callee_words(site)))
            return sought.may_be_key(document) and not is_anothers
        is_bare_member = alike == "same" and sought.symbol.is_member and not document.may_define(site.name)
        return is_thorough and is_bare_member and not reader.languages[document.language].sealed_builtins

    def _is_bound(self, site: Occurrence, binding: Binding) -> bool:
        """To a declaration of this name. A key's own place, and the parameter that collects keywords, are none."""
        if site.document.is_captured("shorthand", site.offset):
            return bool(binding.outside) or any(one.is_member for one in binding.symbols)
        local = (place for place in binding.local if place != site.place or not _is_label(site))
        documents = [(self._reader.document(place.path), place) for place in local]
        documents += [(self._reader.dependency(place.path), place) for place in binding.outside]
        words = (one.word_at(one.offset(place.line, place.column)) if one else site.name for one, place in documents)
        return any(one.name == site.name for one in binding.symbols) or site.name in words


def _may_be_named(sought: Sought) -> bool:
    symbol = sought.symbol
    is_hidden = symbol.declaration.local and not (symbol.is_member or sought.is_registered)
    return bool(quotable_names([symbol])) and not (is_hidden or symbol.is_title)


def _stem(symbol: Entity, is_thorough: bool) -> str:
    """What longer names may be built from."""
    if symbol.kind == "field" and parts_of(symbol.name):
        return symbol.name
    is_record = symbol.kind == "class" and symbol.document.bases_of(symbol.declaration.qualified)
    return symbol.name.lower() if is_thorough and is_record and parts_of(symbol.name) else ""


def _built_from(sought: Sought, stem: str, document: Document) -> Iterator[_Lead]:
    for offset, word in longer_in(document, stem):
        alike = likeness(stem, word)
        if alike and (sought.is_data or alike == "lookup" or word == f"{stem}_set"):
            yield _Lead(sought, Occurrence(document, offset, word, "read"), alike)


def _is_label(site: Occurrence) -> bool:
    document, offset = site.document, site.offset
    may_be = _LABEL_END.match(document.near(offset), offset + len(site.name.encode())) and not site.receiver
    return bool(may_be) and (document.is_captured("label", offset) or document.is_captured("shorthand", offset))


def _callee_words(keyword: Occurrence) -> Collection[str]:
    """The first and the last name of what is called with it: `Order` and `create` for `Order.objects.create(…)`."""
    call = keyword.taker
    return {call.name, keyword.document.word_at(call.start)} - {""} if call and keyword.name in call.keywords else ()


def _edge(lead: _Lead, strength: Strength, used: Collection[Entity]) -> Edge:
    """An everyday word is worth following only where it is the one lead."""
    symbol, site = lead.sought.symbol, lead.site
    is_telling = strength == "pointed" or (strength == "plain" and not (symbol in used and is_one_word(site.name)))
    kind = "string" if is_telling and not (symbol.is_fixture or symbol.is_test_case) else FAINT
    return Edge(site.caller, symbol, kind, "possible", site, "string", likelihood=strength == "pointed")
