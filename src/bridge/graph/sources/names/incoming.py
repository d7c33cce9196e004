"""All uses of a batch of symbols: our own occurrences, bound one by one, merged with what the server lists."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import get_args

from bridge.config import Language
from bridge.binding.aliases import Names, names_of
from bridge.binding.hierarchy import Hierarchy
from bridge.binding.judge import Case, Judge
from bridge.binding.binder import Binding, Binder
from bridge.binding.occurrences import Occurrence, find_occurrences, occurrence_at
from bridge.binding.shape import can_name, is_pattern_keyword, is_plainly_other
from bridge.graph.sources.names.unnamed import default_calls, inherited_writes, own_constructions
from bridge.graph.edges import UNLIKELY, Use, Uses
from bridge.index.document import Entity
from bridge.query.query import Query
from bridge.reading.scope import Scope
from bridge.model.analysis import Question
from bridge.model.records import Gap, Role
from bridge.model.source import Place

ALL_ROLES: frozenset[Role] = frozenset(get_args(Role))
CALLS_AND_VALUES: frozenset[Role] = frozenset({"call", "read"})


@dataclass
class _Search:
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
    plainly_other: int = 0
    """Calls that syntax alone excludes."""

    def add(self, occurrence: Occurrence, traits: Language) -> None:
        if occurrence.call and is_plainly_other(self.target, occurrence, traits):
            self.plainly_other += 1
            return
        self.occurrences[occurrence.place] = occurrence
        if occurrence.name != self.target.name:
            self.unnamed.add(occurrence.place)


async def uses_of(
    query: Query, targets: Iterable[Entity], roles: Collection[Role] = ALL_ROLES, scope: Scope | None = None
) -> dict[Entity, Uses]:
    """Each site is bound once for the whole batch. Reading a property counts as calling it."""
    searches = await _searches(query, list(dict.fromkeys(targets)))
    await _add_occurrences(query, searches, roles, scope)
    await _add_from_server(query, searches, roles, scope)
    unsettled = {place for search in searches for place in search.occurrences.keys() - search.confirmed}
    bindings = await query.shared(Binder).bind(unsettled)
    cases = [
        Case(search.target, occurrence, _binding(query, search, occurrence, bindings))
        for search in searches
        for occurrence in search.occurrences.values()
    ]
    found = {search.target: Uses(excluded=search.plainly_other) for search in searches}
    unnamed = {search.target: search.unnamed for search in searches}
    for (target, occurrence, _), use in zip(cases, await query.shared(Judge).decide(cases), strict=True):
        if use:
            found[target].rows.append(use)
        elif occurrence.place not in unnamed[target]:
            found[target].excluded += occurrence.role == "call"
            found[target].excluded_others += occurrence.role != "call"
    for uses in found.values():
        uses.rows = sorted(_with_benefit_of_doubt(uses.rows), key=Use.rank)
    return found


def _with_benefit_of_doubt(rows: list[Use]) -> list[Use]:
    """Where nothing better is found, the unlikely calls are the only lead, so none is set aside."""
    if any(
        use.occurrence.role == "call" and (use.named or (use.confidence != "possible" and not use.reason))
        for use in rows
    ):
        return rows
    return [use._replace(reason=None) if use.reason == UNLIKELY else use for use in rows]


def is_call(target: Entity, use: Use) -> bool:
    return use.occurrence.role == "call" or (target.kind == "property" and use.occurrence.role in ("read", "write"))


async def _searches(query: Query, targets: list[Entity]) -> list[_Search]:
    hierarchy = query.shared(Hierarchy)
    owners = {
        target: owner for target in targets if target.kind == "constructor" and (owner := hierarchy.owner(target))
    }
    # A constructor that is named after its class is not inherited.
    inherited = {target: owner for target, owner in owners.items() if target.name != owner.name}
    descendants = await hierarchy.descendants(inherited.values())
    searches = [_Search(target, [target] if target.is_type else []) for target in targets]
    for search in searches:
        target = search.target
        if owner := owners.get(target):
            below = descendants[owner] if target in inherited else ()
            search.children = list(below) if query.traits(target.language).super_constructs else []
            search.built = [owner, *(c for c in below if hierarchy.has(c, target))]
        for entity in () if target.is_file else dict.fromkeys((target, *search.built)):
            for name, only_in in names_of(query, entity).items():
                known = search.names.get(name, set[str]())
                search.names[name] = None if known is None or only_in is None else known | only_in
    return searches


async def _add_occurrences(query: Query, searches: list[_Search], roles: Collection[Role], scope: Scope | None) -> None:
    wanted = _by_name_and_file(query, searches, scope)
    looked_for: set[Role] = set(roles)
    if any(search.target.kind == "property" for search in searches):
        looked_for |= {"read", "write"}
    found = await find_occurrences(query, wanted, looked_for, scope)
    for pair, occurrences in found.items():
        for search in wanted[pair]:
            traits = query.traits(search.target.language)
            for occurrence in occurrences:
                if _is_wanted(query, search.target, occurrence, roles):
                    search.add(occurrence, traits)
    for search in searches if "call" in roles else ():
        implied = chain(
            own_constructions(query, search.built, search.children),
            default_calls(query, search.target),
            inherited_writes(query, search.target, roles),
        )
        for occurrence in implied:
            if not scope or scope.admits_at(occurrence.document, occurrence.offset):
                search.occurrences[occurrence.place] = occurrence
                search.unnamed.add(occurrence.place)


def _by_name_and_file(
    query: Query, searches: list[_Search], scope: Scope | None
) -> dict[tuple[str, str], list[_Search]]:
    snapshot = query.snapshot
    wanted: defaultdict[tuple[str, str], list[_Search]] = defaultdict(list)
    for search in searches:
        family = snapshot.family_of(search.target.path)
        query.account_for_unread(search.names, family, scope)
        for name, only_in in search.names.items():
            for path in snapshot.holding(name):
                if snapshot.family_of(path) == family and (only_in is None or path in only_in):
                    wanted[name, path].append(search)
    return wanted


def _is_wanted(query: Query, target: Entity, occurrence: Occurrence, roles: Collection[Role]) -> bool:
    if occurrence.role == "call":
        return True
    if occurrence.role not in roles and (target.kind != "property" or occurrence.role not in ("read", "write")):
        return False
    if target.kind == "constructor" and (occurrence.name != target.name or not occurrence.receiver):
        return False
    # Bare reads of a member's name are local variables. The server's references bring the few that are not.
    return can_name(target, occurrence, query.traits(occurrence.document.language))


async def _add_from_server(query: Query, searches: list[_Search], roles: Collection[Role], scope: Scope | None) -> None:
    """The server's lists see what names cannot: constructors, callable objects, macros and keyword arguments."""
    for question in ("references", "incoming_calls"):
        asking = [search for search in searches if _is_worth_asking(query, search.target, question, roles)]
        replies = await query.locate(question, (search.target.place for search in asking))
        await query.shared(Hierarchy).load(query.shared(Hierarchy).owner(search.target) for search in asking)
        for search in asking:
            reply = replies[search.target.place]
            if isinstance(reply, Gap):
                # With no server at all, each site that there is brings its own gap.
                if reply.reason not in ("unsupported", "no_server", "server_missing"):
                    query.gap(reply)
                continue
            if question == "references":
                (search.confirmed if _references_are_exact(query, search.target) else search.listed).update(reply)
            for place in reply:
                _add_place(query, search, place, roles, scope)


def _is_worth_asking(query: Query, target: Entity, question: Question, roles: Collection[Role]) -> bool:
    """A server that is not a compiler scans the tree for each list, at many times the cost of binding our sites."""
    if target.is_file or target.document.word_at(target.part.offset) not in target.name:
        return False
    if question == "references":
        return roles == ALL_ROLES or query.analyzer(target.language).compiler
    return target.kind == "constructor" or target.name in query.traits(target.language).call_methods


def _references_are_exact(query: Query, target: Entity) -> bool:
    """For a member that overrides or is overridden, servers also list the uses of its relatives."""
    if not query.analyzer(target.language).compiler:
        return False
    if not target.is_member:
        return True
    hierarchy = query.shared(Hierarchy)
    owner = hierarchy.owner(target)
    if not owner or query.traits(target.language).structural or target.kind == "constructor":
        return False
    namesakes = query.snapshot.named(target.name, query.snapshot.family_of(target.path))
    return not hierarchy.foreign_bases(owner) and all(hierarchy.owner(other) in (owner, None) for other in namesakes)


def _add_place(query: Query, search: _Search, place: Place, roles: Collection[Role], scope: Scope | None) -> None:
    if place in search.occurrences or place.path not in query.snapshot.entries:
        return
    document = query.document(place.path)
    occurrence = occurrence_at(document, document.offset(place.line, place.column))
    if not occurrence or occurrence.role not in roles or (scope and not scope.admits_at(document, occurrence.offset)):
        return
    is_keyword = occurrence.name in ("", "default", *query.traits(document.language).self_names)
    if occurrence.call or not (is_keyword or (document.is_prose(occurrence.offset) and roles != ALL_ROLES)):
        search.occurrences[place] = occurrence
        search.unnamed.add(place)


def _binding(query: Query, search: _Search, occurrence: Occurrence, bindings: dict[Place, Binding]) -> Binding:
    """What an occurrence binds to, with a class and its constructor standing for each other."""
    target = search.target
    if occurrence.place in search.confirmed:
        return Binding((target,))
    binding = bindings[occurrence.place]
    if occurrence.place in search.listed:
        binding = binding._replace(listed=True)
    if occurrence.role == "call" and occurrence.document.is_prose(occurrence.offset):
        # The name of a module that is called as it is required.
        reached = {*(place.path for place in binding.local), *(symbol.path for symbol in binding.symbols)}
        return Binding((target,)) if target.path in reached else binding
    if occurrence.role == "read" and is_pattern_keyword(occurrence) and not any(s.is_member for s in binding.symbols):
        # ty takes it for a variable.
        return Binding(unbound=target.is_member, gap=binding.gap)
    if not search.built or occurrence.role != "call":
        return binding
    hierarchy, traits = query.shared(Hierarchy), query.traits(target.language)
    if occurrence.name in traits.class_self_names and not binding.gap:
        is_own = hierarchy.type_around(occurrence.document, occurrence.offset) in search.built
        return Binding((target,)) if is_own else binding
    types = [symbol for symbol in binding.symbols if symbol.is_type]
    constructors = [symbol for symbol in binding.symbols if symbol.kind == "constructor"]
    if target.is_type:
        named_constructor = occurrence.name in (target.name, *search.names) or not occurrence.receiver
        builds = not types and named_constructor and target in map(hierarchy.owner, constructors)
    else:
        builds = not constructors and any(one in search.built for one in types)
    return Binding((target,)) if builds else binding
