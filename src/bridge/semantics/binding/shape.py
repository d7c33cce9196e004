"""Whether a use that no server could bind has the shape of a use of the symbol."""

from bridge.base.facts import Call, Parameters
from bridge.index.document import Entity
from bridge.languages.language import Language
from bridge.semantics.binding.occurrences import Occurrence


def can_name(target: Entity, occurrence: Occurrence, language: Language) -> bool:
    """A member needs a receiver, unless the language implies one or the use stands in the class's own body."""
    if occurrence.receiver or not target.is_member or occurrence.name != target.name or target.kind == "constructor":
        return True
    in_own_body = occurrence.document.path == target.path and occurrence.caller == target.parent
    is_implied = language.implicit_receiver and not language.has_no_receiver(occurrence.document, occurrence.offset)
    is_implied = is_implied or language.is_in_template(occurrence.document, occurrence.offset)
    return is_implied or occurrence.role == "import" or in_own_body or is_pattern_key(occurrence, language)


def is_pattern_key(occurrence: Occurrence, language: Language) -> bool:
    return language.is_pattern_key(occurrence.document, occurrence.offset, occurrence.name)


def is_plainly_other(target: Entity, occurrence: Occurrence, language: Language) -> bool:
    """`list(…)` and `", ".join(…)` call no method of ours. Asking a server would make it check thousands of files."""
    if not language.sealed_builtins or target.kind != "method" or occurrence.name != target.name:
        return False
    if receiver := occurrence.receiver:
        return (
            not (receiver.word or receiver.is_call)
            and occurrence.document.near(receiver.offset)[receiver.offset - 1] in b"\"'"
        )
    return not occurrence.document.may_define(occurrence.name)


def arguments_fit(target: Entity, occurrence: Occurrence, language: Language) -> bool:
    call, parameters = occurrence.call, target.declaration.parameters
    if not call or not parameters or not language.checks_arity or not target.is_callable:
        return True
    if _fits(call, parameters, skipped=parameters.takes_receiver):
        return True
    # `Base.method(self, …)` passes the receiver itself.
    through_class = not occurrence.receiver or occurrence.receiver.word[:1].isupper()
    return parameters.takes_receiver and through_class and _fits(call, parameters, skipped=False)


def _fits(call: Call, parameters: Parameters, *, skipped: bool) -> bool:
    positional = call.positional + skipped
    names = parameters.names
    if positional > len(names) and not parameters.variadic:
        return False
    named = set(call.keywords)
    if not (parameters.any_keyword or named <= {*names[positional:], *parameters.keyword_only}):
        return False
    return call.open_ended or named >= {*names[positional : parameters.required], *parameters.required_keywords}
