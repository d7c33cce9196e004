"""Given what a use binds to, decides whether it is a use of the symbol asked about, and how surely."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from bridge.base.records import Confidence, Gap
from bridge.index.document import Entity
from bridge.languages.language import ABSTRACT_KINDS
from bridge.semantics.binding.binder import Binding
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.likelihood import Likelihoods, Weight
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.overrides import Overrides
from bridge.semantics.binding.partial_types import PartialTypes
from bridge.semantics.binding.receivers import Receivers, ReceiverType
from bridge.semantics.binding.shape import arguments_fit, can_name
from bridge.semantics.binding.substitutes import Substitutes
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

MISMATCHED = "mismatched"
UNLIKELY = "unlikely"
THROUGH_OVERRIDE = "through_override"
_CERTAIN = 100.0


class Case(NamedTuple):
    target: Entity
    occurrence: Occurrence
    binding: Binding


class Verdict(NamedTuple):
    confidence: Confidence
    reason: str | None = None
    likelihood: float = 0
    named: bool = False
    is_contested: bool = False


_RESOLVED, _DISPATCH, _LIKELY = Verdict("resolved"), Verdict("dispatch"), Verdict("possible", likelihood=_CERTAIN)


class Judge:
    def __init__(self, reader: Reader, hierarchy: Hierarchy, overrides: Overrides, receivers: Receivers) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._overrides = overrides
        self._receivers = receivers
        self._substitutes = Substitutes(reader, hierarchy)
        self._partial_types = PartialTypes(reader, receivers.servers)
        self._likelihoods = Likelihoods(reader, hierarchy)
        self._mixers: dict[Entity, list[Entity]] = {}
        """By member, the subclasses with several bases. Only those can put it behind an unrelated class."""
        self._kin: dict[Entity, set[Entity]] = {}
        self._modules: dict[Occurrence, Entity | None] = {}
        self._known_bases: dict[tuple[Entity, tuple[Entity, ...]], list[Entity]] = {}
        self._types: dict[Occurrence, ReceiverType] = {}

    async def decide(self, cases: Sequence[Case]) -> list[Verdict | None]:
        """For each case its verdict, or None if it is a use of something else."""
        await self._prepare([case async for case in paced(cases) if case.target not in case.binding.symbols])
        uses = [self._decide(*case) async for case in paced(cases)]
        others = [case[:2] for case, use in zip(cases, uses, strict=True) if not use and case.target.is_member]
        partial = await self._partial_types.open_to(others)
        reopened = {pair: self._doubted(*pair, gap) async for pair, gap in paced(partial.items())}
        reopened |= dict.fromkeys(await self._substitutes.reaching(others), _LIKELY)
        return [use or reopened.get(case[:2]) for case, use in zip(cases, uses, strict=True)] if reopened else uses

    def _doubted(self, target: Entity, occurrence: Occurrence, gap: Gap | None) -> Verdict:
        """The server knows of something else that arrives, so only the receiver's name keeps the call listed."""
        weight = self._likelihoods.weigh(target, self._kin.get(target, set[Entity]()), occurrence)
        reason = gap.reason if gap else None if weight.named else UNLIKELY
        return Verdict("possible", reason, weight.likelihood, is_contested=True)

    async def _prepare(self, cases: list[Case]) -> None:
        """Ask the server, in a few large batches, for all that `_decide` will want to know."""
        hierarchy = self._hierarchy
        unbound = {case.occurrence for case in cases if case.binding.unbound and not case.binding.gap}
        self._modules |= await self._receivers.imported(unbound - self._modules.keys())
        targets = {case.target for case in cases}
        await hierarchy.load(map(hierarchy.owner, targets))
        members = {target for target in targets if target.is_member}
        cases = [case for case in cases if case.target in members]
        await self._overrides.load(members | {one async for case in paced(cases) for one in _namesakes(case)})
        owners = {member: hierarchy.owner(member) for member in members}
        # A subclass can put the symbol in front of an unrelated class's member, as a mixin does.
        mixable = {
            case.target: owner
            async for case in paced(cases)
            if (owner := owners[case.target]) and case.target not in self._mixers
            if _namesakes(case) or case.binding.unbound or self._receivers.written(case.occurrence)
        }
        descendants = await hierarchy.descendants(mixable.values())
        async for target, owner in paced(mixable.items()):
            below = (one for one in descendants[owner] if hierarchy.has(one, target))
            self._mixers[target] = [one for one in descendants[owner] if hierarchy.bases(one)[1:]]
            self._kin[target] = set[Entity]().union(*map(hierarchy.lineage, (owner, *below)))
        asked = {
            case.occurrence
            async for case in paced(cases)
            if self._receivers.written(case.occurrence)
            or self._bases(case)
            or self._may_be_union(case)
            or self._may_hide(case)
        }
        self._types |= await self._receivers.types_of(asked - self._types.keys())

    def _decide(self, target: Entity, occurrence: Occurrence, binding: Binding) -> Verdict | None:
        if target in binding.symbols:
            return _RESOLVED
        case = Case(target, occurrence, binding)
        if binding.gap or binding.unbound:
            return self._unbound(case)
        if any(self._reader.languages[target.language].are_build_variants(target, other) for other in binding.symbols):
            return _LIKELY
        if not target.is_member:
            return None
        if any(self._hierarchy.property_behind(other) == target for other in _namesakes(case)):
            return _RESOLVED
        receiver = self._types.get(occurrence, ReceiverType("unknown"))
        is_union = self._may_be_union(case) and receiver.types[1:]
        if is_union and any(self._hierarchy.has(one, target) for one in receiver.types):
            return _RESOLVED
        if (bases := self._bases(case)) and self._could_be(target, receiver, bases) and not self._is_own(case):
            return _DISPATCH
        if receiver.form == "super" and self._follows(target, receiver.types[0]):
            return _LIKELY
        if any(self._overrides.overrides(other, target) for other in _namesakes(case)):
            return Verdict("dispatch", THROUGH_OVERRIDE)
        return self._through_dependency(case, receiver)

    def _may_be_union(self, case: Case) -> bool:
        return self._reader.languages[case.target.language].binds_one_of_a_union and bool(_namesakes(case))

    def _may_hide(self, case: Case) -> bool:
        """Whether the receiver may be typed as a base in the tree, which has the member from a dependency."""
        hierarchy, language = self._hierarchy, self._reader.languages[case.target.language]
        owner = hierarchy.owner(case.target) if case.binding.outside and not language.typed else None
        above = hierarchy.order(owner)[1:] if owner else ()
        return any(
            not b.type and b.written.base not in language.empty_bases for up in above for b in hierarchy.bases(up)
        )

    def _bases(self, case: Case) -> list[Entity]:
        """The members bound to that the symbol can stand in for."""
        key = case.target, case.binding.symbols
        if key not in self._known_bases:
            self._known_bases[key] = self._find_bases(case)
        return self._known_bases[key]

    def _find_bases(self, case: Case) -> list[Entity]:
        target, language = case.target, self._reader.languages[case.target.language]
        kin = self._kin.get(target, ()) if language.virtual and target.kind != "constructor" else ()
        own = self._hierarchy.owner(target)

        def fills(owner: Entity, other: Entity) -> bool:
            """Among overloads, only an interface that a subclass adds, and the member of the same length."""
            is_added = owner.kind == "interface" and not (own and self._hierarchy.extends(own, owner))
            return not language.overloads or (is_added and other.arity == target.arity)

        return [
            other
            for other in _namesakes(case)
            if self._overrides.overrides(target, other)
            or ((owner := self._hierarchy.owner(other)) and owner in kin and owner != own and fills(owner, other))
        ]

    def _could_be(self, target: Entity, receiver: ReceiverType, bases: list[Entity]) -> bool:
        if receiver.form in ("super", "exact"):
            return False
        owners = {self._hierarchy.owner(base) for base in bases}
        # A type that lacks the member is a wrapper such as a box or an optional, and says nothing of what is inside.
        types = [one for one in receiver.types if not self._hierarchy.lineage(one).isdisjoint(owners)]
        language, kin = self._reader.languages[target.language], self._kin.get(target, ())
        if not types or not kin or language.embeds_interfaces:
            return True
        shapes = (
            one for one in types if self._overrides.is_shape(one) or (one.kind in ABSTRACT_KINDS and one in owners)
        )
        return any(one in kin for one in types) or any(shapes)

    def _is_own(self, case: Case) -> bool:
        """Whether `self.name` is a member of a class that the symbol's is no kin of, whatever shape the two share."""
        target, occurrence, binding = case
        receiver = self._receivers.written(occurrence)
        if not receiver or receiver.form != "self" or binding.aliased or receiver.types[0] in self._kin.get(target, ()):
            return False
        owners = filter(None, map(self._hierarchy.owner, _namesakes(case)))
        lineage = self._hierarchy.lineage(receiver.types[0])
        return any(one in lineage and not self._overrides.is_shape(one) and one.kind == "class" for one in owners)

    def _follows(self, target: Entity, caller: Entity) -> bool:
        """Whether, in some class, `super` leads from the caller's class to the symbol."""
        owner = self._hierarchy.owner(target)
        hierarchy = self._hierarchy
        if owner and hierarchy.extends(owner, caller):  # A class stands before its ancestors in every order.
            return False
        heirs = (heir for heir in (caller, *self._mixers.get(target, ())) if caller in hierarchy.lineage(heir))
        orders = map(hierarchy.order, heirs)
        return any(target in hierarchy.look_up(islice(o, o.index(caller) + 1, None), target.name) for o in orders)

    def _through_dependency(self, case: Case, receiver: ReceiverType) -> Verdict | None:
        target, occurrence, binding = case
        if receiver.form == "super" or not occurrence.receiver:
            return None
        if receiver.form == "self":
            reaches = binding.outside and receiver.types[0] in self._kin.get(target, ())
            return _DISPATCH if reaches else None
        language = self._reader.languages[target.language]
        is_unnamed = language.lists_unnamed_interfaces and binding.listed and not binding.outside
        if is_unnamed and not any(map(self._hierarchy.owner, binding.symbols)):
            return _DISPATCH
        if receiver.form == "typed" and self._may_hide(case) and (owner := self._hierarchy.owner(target)):
            return _DISPATCH if any(self._hierarchy.extends(owner, one) for one in receiver.types) else None
        if language.typed and any(self._overrides.overrides_dependency(target, place) for place in binding.outside):
            return _DISPATCH
        return None

    def _unbound(self, case: Case) -> Verdict | None:
        target, occurrence, binding = case
        language = self._reader.languages[occurrence.document.language]
        if not (binding.aliased or can_name(target, occurrence, language)):
            return None
        if binding.gap:
            self._reader.caveats.add(binding.gap)
        elif found := self._by_scope(occurrence):
            return self._decide(target, occurrence, Binding(found))
        receiver, kin = self._receivers.written(occurrence), self._kin.get(target, set[Entity]())
        is_joined = False
        if receiver and occurrence.receiver and kin:
            caller = receiver.types[0]
            is_joined = self._follows(target, caller) if receiver.form == "super" else caller in kin
            if not (is_joined or binding.gap) and self._is_complete(caller):
                return None
        if not arguments_fit(target, occurrence, language):
            return Verdict("possible", MISMATCHED)
        weight = Weight(_CERTAIN, False) if is_joined else self._likelihoods.weigh(target, kin, occurrence)
        is_foreign = occurrence in self._modules and self._modules[occurrence] is None
        reason = binding.gap.reason if binding.gap else UNLIKELY if weight.unlikely or is_foreign else None
        return Verdict("possible", reason, weight.likelihood, weight.named)

    def _by_scope(self, occurrence: Occurrence) -> tuple[Entity, ...]:
        """A server binds no attribute in code that it takes for unreachable, but still binds modules and bases."""
        if (module := self._modules.get(occurrence)) and (declared := module.document.entity(occurrence.name)):
            return (declared,)
        receiver = self._types.get(occurrence)
        if receiver and receiver.form == "self" and occurrence.receiver:
            found = self._hierarchy.look_up(self._hierarchy.order(receiver.types[0]), occurrence.name)
            return tuple(found) if len(found) == 1 else ()
        return ()

    def _is_complete(self, one: Entity) -> bool:
        """Whether a class has no members but those that it and its ancestors declare."""
        hierarchy = self._hierarchy
        catch_all = self._reader.languages[one.language].catch_all_members
        return hierarchy.is_closed(one) and not any(hierarchy.look_up(hierarchy.order(one), name) for name in catch_all)


def _namesakes(case: Case) -> list[Entity]:
    return [symbol for symbol in case.binding.symbols if symbol.name == case.target.name and symbol.is_member]
