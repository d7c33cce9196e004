"""Calls and overrides that a change of parameters has left behind."""

from bridge.base.facts import Parameters
from bridge.features.check.comparison import Comparison, Finding
from bridge.graph.edges import Edge
from bridge.graph.relations import ALL_CALLS
from bridge.index.document import Entity
from bridge.languages.language import Language
from bridge.semantics.binding.judge import THROUGH_OVERRIDE
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.binding.shape import arguments_fit
from bridge.semantics.pacing import paced


def _reshaped(comparison: Comparison) -> dict[Entity, Entity]:
    return {
        old: new
        for old, new in comparison.kept()
        if old.is_callable and new.is_callable and not new.is_test_case
        if old.declaration.parameters and new.declaration.parameters
        if old.declaration.parameters != new.declaration.parameters
    }


def demanding_more(comparison: Comparison) -> dict[Entity, Entity]:
    """Those that no longer take their shortest call, as they were and as they are."""
    return {old: new for old, new in _reshaped(comparison).items() if not _takes_all(new, old, optional=False)}


async def call_findings(comparison: Comparison) -> list[Finding]:
    languages = comparison.now.reader.languages
    narrowed = {old: new for old, new in _reshaped(comparison).items() if not _takes_all(new, old, optional=True)}
    findings: list[Finding] = []
    for old, found in (await comparison.before.graph.incoming(narrowed, ALL_CALLS)).items():
        new, language = narrowed[old], languages[old.language]
        # A decorator may supply arguments.
        is_plain = language.hooks.plain_marks.issuperset(new.marks)
        async for edge in paced(found.edges):
            if not edge.is_in_code or edge.reason == THROUGH_OVERRIDE or edge.is_aside:
                continue
            site = comparison.site_now(edge.written)
            if site and _fits(old, edge.written, language) and not _fits(new, site, language):
                is_sure = is_plain and language.checks_arity and _is_bound(edge)
                message = f"the arguments no longer fit {new.declaration.signature}"
                findings.append(Finding(site.document, site.offset, "arguments", message, new, is_sure))
    return await _without_rebound(comparison, findings)


def _is_bound(edge: Edge) -> bool:
    """Through a base's member, some other override may be the one that runs."""
    return edge.confidence == "resolved" or (edge.confidence == "dispatch" and bool(edge.through))


def _fits(target: Entity, site: Occurrence, language: Language) -> bool:
    call, parameters = site.call, target.declaration.parameters
    if language.checks_arity or not call or not parameters:
        return arguments_fit(target, site, language)
    return call.open_ended or call.positional >= parameters.required - parameters.takes_receiver


async def _without_rebound(comparison: Comparison, findings: list[Finding]) -> list[Finding]:
    """The change may also have given a call another target, such as a new override."""
    bindings = await comparison.now.binder.bind(one.document.place(one.offset) for one in findings)

    def is_other(finding: Finding) -> bool:
        binding = bindings[finding.document.place(finding.offset)]
        namesakes = [one for one in binding.symbols if one.name == finding.cause.name]
        return bool(binding.outside) or (bool(namesakes) and finding.cause not in namesakes)

    return [one for one in findings if not is_other(one)]


async def override_findings(comparison: Comparison) -> list[Finding]:
    """Of a changed base with its overrides, and of a changed override with its bases."""
    now = comparison.now
    languages = now.reader.languages
    earlier = {
        new: old
        for old, new in _reshaped(comparison).items()
        if new.kind == "method" and languages[new.language].checks_arity and not languages[new.language].overloads
        if not languages[new.language].is_special(new) or new.name in languages[new.language].call_methods
    }
    below, above = await now.relatives.of(list(earlier)), await now.relatives.of(list(earlier), up=True)
    pairs = {(one, other): (one, sure) for one, own in below.items() for other, (_, sure) in own.items()}
    pairs |= {(other, one): (one, sure) for one, own in above.items() for other, (_, sure) in own.items()}
    findings: list[Finding] = []
    async for (base, override), (cause, confidence) in paced(pairs.items()):
        was = earlier.get(override, override), earlier.get(base, base)
        broken = [
            n for n in (False, True) if _takes_all(*was, optional=n) and not _takes_all(override, base, optional=n)
        ]
        if broken:
            is_plain = languages[base.language].hooks.plain_marks.issuperset((*base.marks, *override.marks))
            is_sure = is_plain and confidence == "resolved" and False in broken
            message = f"it no longer fits {base.declaration.qualified}: {base.declaration.signature}"
            findings.append(Finding(override.document, override.part.offset, "override", message, cause, is_sure))
    return findings


def _takes_all(one: Entity, other: Entity, *, optional: bool) -> bool:
    """Whether it takes the other's shortest call, or with `optional` every call."""
    ours, theirs = one.declaration.parameters, other.declaration.parameters
    if not ours or not theirs:
        return True
    names, given = _passed(ours), _passed(theirs)
    required, least = ours.required - ours.takes_receiver, theirs.required - theirs.takes_receiver
    # With `*args`, the other says nothing of what it is given.
    if not optional and theirs.variadic:
        return True
    if required > least or not set(ours.required_keywords) <= set(theirs.required_keywords):
        return False
    keywords = {*given, *theirs.keyword_only} if optional else set(theirs.required_keywords)
    if optional and (theirs.variadic > ours.variadic or theirs.any_keyword > ours.any_keyword):
        return False
    has_room = ours.variadic or len(names) >= (len(given) if optional else least)
    return has_room and (ours.any_keyword or keywords <= {*names, *ours.keyword_only})


def _passed(parameters: Parameters) -> tuple[str, ...]:
    return parameters.names[parameters.takes_receiver :]
