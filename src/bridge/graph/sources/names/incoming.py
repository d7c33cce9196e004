"""All uses of a batch of symbols: our own occurrences, bound one by one, merged with what the server lists."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import chain

from bridge.base.analysis import Question
from bridge.base.records import Gap, Role
from bridge.base.source import Place
from bridge.graph.relations import ROLES
from bridge.graph.sources.names.unnamed import default_calls, inherited_writes, own_constructions
from bridge.index.assignments import assigned_at
from bridge.index.document import Entity
from bridge.languages.language import Language
from bridge.semantics.binding.aliases import Names, names_of, places_of
from bridge.semantics.binding.binder import Binder, Binding
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.imported import ImportedNames
from bridge.semantics.binding.judge import Case
from bridge.semantics.binding.occurrences import Occurrence, find_occurrences, occurrence_at
from bridge.semantics.binding.shape import arguments_fit, can_name, is_pattern_key, is_plainly_other
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader
from bridge.semantics.scope import Scope
from bridge.semantics.servers import Servers


@dataclass
class NameSearch:
    """The state of the search for one symbol."""

    target: Entity
    built: list[Entity]
    """The classes whose construction is a call of it."""
    children: list[Entity] = field(default_factory=list[Entity])
    """The classes that may call it as `super(…)`."""
    names: Names = field(default_factory=dict[str, set[str] | None])
    occurrences: dict[Place, Occurrence] = field(default_factory=dict[Place, Occurrence])
    confirmed: set[Place] = field(default_factory=set[Place])
    """Places that the server's own list settles."""
    listed: set[Place] = field(default_factory=set[Place])
    """Places on that list where it does not settle them."""
    unnamed: set[Place] = field(default_factory=set[Place])
    """Places that do not hold the symbol's name, and so are no namesakes if they turn out to be something else."""
    plainly_other: list[Occurrence] = field(default_factory=list[Occurrence])
    """Sites that syntax alone excludes."""

    def add(self, occurrence: Occurrence, language: Language) -> None:
        if occurrence.call and is_plainly_other(self.target, occurrence, language):
            self.plainly_other.append(occurrence)
            return
        self.occurrences[occurrence.place] = occurrence
        if occurrence.name != self.target.name:
            self.unnamed.add(occurrence.place)


class UseFinder:
    def __init__(self, reader: Reader, servers: Servers, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._servers = servers
        self._binder = binder
        self._hierarchy = hierarchy
        self._imported = ImportedNames(reader, hierarchy)

    async def search(
        self, targets: list[Entity], roles: Collection[Role], scope: Scope | None, *, is_walk: bool = False
    ) -> list[NameSearch]:
        searches = await self._searches(targets)
        await self._add_occurrences(searches, roles, scope)
        # A list costs a search of the tree. Without macros it adds only unnamed calls, and a walk goes on to the class.
        listed = [one for one in searches if not self._reader.languages[one.target.language].models]
        await self._add_from_server(listed if is_walk and roles != ROLES else searches, roles, scope)
        return searches

    async def cases(self, searches: list[NameSearch]) -> list[Case]:
        """Each site is bound once for the whole batch."""
        bindings = await self._binder.bind(
            p for search in searches for p in search.occurrences.keys() - search.confirmed
        )
        sites = (site for search in searches for site in search.occurrences.values() if site.place in bindings)
        amended = await self._imported.amend({site: bindings[site.place] async for site in paced(sites)})
        return [
            Case(search.target, occurrence, self._binding(search, occurrence, amended))
            for search in searches
            async for occurrence in paced(search.occurrences.values())
        ]

    async def _searches(self, targets: list[Entity]) -> list[NameSearch]:
        hierarchy = self._hierarchy
        owners = {
            target: owner for target in targets if target.kind == "constructor" and (owner := hierarchy.owner(target))
        }
        # A constructor that is named after its class is not inherited.
        inherited = {target: owner for target, owner in owners.items() if target.name != owner.name}
        descendants = await hierarchy.descendants(inherited.values())
        searches = [NameSearch(target, [target] if target.is_type else []) for target in targets]
        async for search in paced(searches):
            target = search.target
            if owner := owners.get(target):
                below = descendants[owner] if target in inherited else ()
                search.children = list(below) if self._reader.languages[target.language].super_constructs else []
                search.built = [owner, *(c for c in below if hierarchy.has(c, target))]
            for entity in dict.fromkeys((target, *search.built)):
                for name, only_in in names_of(self._reader, entity).items():
                    known = search.names.get(name, set[str]())
                    search.names[name] = None if known is None or only_in is None else known | only_in
        return searches

    async def _add_occurrences(self, searches: list[NameSearch], roles: Collection[Role], scope: Scope | None) -> None:
        wanted: defaultdict[tuple[str, str], list[NameSearch]] = defaultdict(list)
        async for search in paced(searches):
            for pair in places_of(self._reader, search.target, search.names, scope):
                wanted[pair].append(search)
        looked_for: set[Role] = set(roles)
        if any(search.target.kind == "property" for search in searches):
            looked_for |= {"read", "write"}
        found = await find_occurrences(self._reader, wanted, looked_for, scope)
        for pair, occurrences in found.items():
            for search in wanted[pair]:
                language = self._reader.languages[search.target.language]
                async for occurrence in paced(occurrences):
                    if occurrence.key == (search.target.path, search.target.part.offset):
                        continue
                    if self._is_wanted(search.target, occurrence, roles):
                        search.add(occurrence, language)
                    elif occurrence.role in roles:
                        search.plainly_other.append(occurrence)
        async for search in paced(searches if "call" in roles else ()):
            implied = chain(
                own_constructions(self._reader, self._hierarchy, search.built, search.children),
                default_calls(self._reader, search.target),
                inherited_writes(self._reader, search.target, roles),
            )
            for occurrence in implied:
                if not scope or scope.admits_at(occurrence.document, occurrence.offset):
                    search.occurrences[occurrence.place] = occurrence
                    search.unnamed.add(occurrence.place)

    def _is_wanted(self, target: Entity, occurrence: Occurrence, roles: Collection[Role]) -> bool:
        if occurrence.role == "call":
            return True
        if occurrence.role not in roles and (target.kind != "property" or occurrence.role not in ("read", "write")):
            return False
        if target.kind == "constructor" and (occurrence.name != target.name or not occurrence.receiver):
            return False
        # Bare reads of a member's name are local variables. The server's references bring the few that are not.
        return can_name(target, occurrence, self._reader.languages[occurrence.document.language])

    async def _add_from_server(self, searches: list[NameSearch], roles: Collection[Role], scope: Scope | None) -> None:
        """The server's lists see what names cannot: constructors, callable objects, macros and keyword arguments."""
        for question in ("references", "incoming_calls"):
            asking = [
                search async for search in paced(searches) if self._is_worth_asking(search.target, question, roles)
            ]
            replies = await self._servers.locate(question, (search.target.place for search in asking))
            await self._hierarchy.load(self._hierarchy.owner(search.target) for search in asking)
            for search in asking:
                reply = replies[search.target.place]
                if isinstance(reply, Gap):
                    # With no server at all, each site that there is brings its own gap.
                    if reply.reason not in ("unsupported", "no_server", "server_missing"):
                        self._reader.caveats.add(reply)
                    continue
                if question == "references":
                    (search.confirmed if self._references_are_exact(search.target) else search.listed).update(reply)
                async for place in paced(reply):
                    self._add_place(search, place, roles, scope)

    def _is_worth_asking(self, target: Entity, question: Question, roles: Collection[Role]) -> bool:
        """A server that is not a compiler scans the tree for each list, at many times the cost of binding our sites."""
        if target.document.word_at(target.part.offset) not in target.name:
            return False
        if question == "references":
            return roles == ROLES or self._servers.of(target.language).compiler or bool(self._skipped_for(target))
        return target.kind == "constructor" or target.name in self._reader.languages[target.language].call_methods

    def _skipped_for(self, target: Entity) -> str:
        """The name that the server may lead to from a call of a variable that is given an object's member."""
        language, offset = self._reader.languages[target.language], target.part.offset
        if target.is_callable or not language.calls_skip_aliases:
            return ""
        if language.is_pattern_key(target.document, offset, target.name):
            return target.name
        value = assigned_at(target.document, offset)
        return value.name if value and value.is_attribute and not value.is_annotated else ""

    def _references_are_exact(self, target: Entity) -> bool:
        """For a member that overrides or is overridden, servers also list the uses of its relatives."""
        if not self._servers.of(target.language).compiler:
            return False
        if not target.is_member:
            # A C compiler tells static functions apart by the last names of their files.
            twins = (one for one in self._reader.named(target.name, target.path) if one.path != target.path)
            return posixpath.basename(target.path) not in (posixpath.basename(one.path) for one in twins)
        hierarchy = self._hierarchy
        owner = hierarchy.owner(target)
        if not owner or self._reader.languages[target.language].structural or target.kind == "constructor":
            return False
        namesakes = self._reader.named(target.name, target.path)
        return all(hierarchy.owner(other) in (owner, None) for other in namesakes) and not hierarchy.foreign_bases(
            owner
        )

    def _add_place(self, search: NameSearch, place: Place, roles: Collection[Role], scope: Scope | None) -> None:
        if place in search.occurrences or place.path not in self._reader.snapshot.entries:
            return
        document = self._reader.document(place.path)
        occurrence = occurrence_at(document, document.offset(place.line, place.column))
        if (
            not occurrence
            or occurrence.role not in roles
            or (scope and not scope.admits_at(document, occurrence.offset))
        ):
            return
        is_keyword = occurrence.name in ("", "default", *self._reader.languages[document.language].self_names)
        if occurrence.call or not (is_keyword or (document.is_prose(occurrence.offset) and roles != ROLES)):
            search.occurrences[place] = occurrence
            search.unnamed.add(place)

    def _binding(self, search: NameSearch, occurrence: Occurrence, bindings: dict[Occurrence, Binding]) -> Binding:
        """What an occurrence binds to, with a class and its constructor standing for each other."""
        target, language = search.target, self._reader.languages[search.target.language]
        if occurrence.place in search.confirmed:
            return Binding((target,))
        binding = bindings[occurrence]
        if occurrence.place in search.listed:
            binding = binding._replace(listed=True)
            skipped = self._skipped_for(target) if occurrence.role == "call" else ""
            # The list for the variable of `const { start } = jobs` has `jobs.start()` too.
            is_member_itself = occurrence.receiver and skipped == target.name and not target.is_member
            if skipped in (one.name for one in binding.symbols) and not is_member_itself:
                return Binding((target,))
        if occurrence.role == "call" and occurrence.document.is_prose(occurrence.offset):
            # The name of a module that is called as it is required.
            reached = {*(place.path for place in binding.local), *(symbol.path for symbol in binding.symbols)}
            return Binding((target,)) if target.path in reached else binding
        if (
            occurrence.role == "read"
            and is_pattern_key(occurrence, language)
            and not any(s.is_member or s == target for s in binding.symbols)
            and not binding.outside
        ):
            # The server knows only the variable. A module too can be taken apart.
            return Binding(unbound=target.is_member or language.default_exports, gap=binding.gap)
        if not search.built or occurrence.role != "call":
            return binding
        hierarchy = self._hierarchy
        if occurrence.name in language.class_self_names and not binding.gap:
            is_own = hierarchy.type_around(occurrence.document, occurrence.offset) in search.built
            return Binding((target,)) if is_own else binding
        types = [symbol for symbol in binding.symbols if symbol.is_type]
        constructors = [symbol for symbol in binding.symbols if symbol.kind == "constructor"]
        if target.is_type:
            named_constructor = occurrence.name in (target.name, *search.names) or not occurrence.receiver
            builds = not types and named_constructor and target in map(hierarchy.owner, constructors)
        else:
            builds = not constructors and any(one in search.built for one in types)
            builds = builds and (not language.overloads or arguments_fit(target, occurrence, language))
        return Binding((target,)) if builds else binding
