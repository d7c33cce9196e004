"""The clauses that have parts which only evaluation can give."""

import re

from bridge.base.facts.routing import ComputedParts
from bridge.syntax.patterns import Span
from bridge.syntax.routes import values
from bridge.syntax.routes.clauses import Clause
from bridge.syntax.routes.variables import Variables

_RECEIVERS = ("self", "cls", "this")
_LONGEST_CHAIN = 4
_QUOTED = re.compile(r"""(["'])\w*\1""")
_WORD = re.compile(r"\w")


def computed_parts(clause: Clause, variables: Variables, router: int, path: Span | None) -> ComputedParts | None:
    """None if all is written out. `router` holds the clause's path."""
    framework = clause.framework
    if not framework.computing or "template" in clause.properties:
        return None
    targets = [one for one in clause.all("handler") + clause.all("mounted") + clause.all("module") if one != path]
    target = targets[-1] if targets and not variables.scopes.first_within(targets[-1]) else None
    target = (
        target if target and (_is_computed_module(clause, variables) or _varies(target, clause, variables)) else None
    )
    on, name = clause.first("router"), clause.first("route_name") or clause.first("base_name")
    methods = next((one for one in clause.all("method") if _is_computed_method(one, clause, variables)), None)
    is_computed = (
        methods
        or (path and not values.is_literal(variables.data, path))
        or target
        or (on and framework.evaluates_routers and _varies(on, clause, variables))
    )
    if not is_computed:
        return None
    is_regex, replaces = "regex" in clause.properties, "replaces" in clause.properties
    resource = path[0] if path and "resources" in clause.properties else None
    return ComputedParts(framework.name, router, on, path, target, methods, name, is_regex, replaces, resource)


def _is_computed_module(clause: Clause, variables: Variables) -> bool:
    return not all(values.is_literal(variables.data, span) for span in clause.all("module"))


def _is_computed_method(span: Span, clause: Clause, variables: Variables) -> bool:
    """Not the called name, as in `app.get`, and not a list of strings."""
    is_called_name = variables.data[span[0] - 1 : span[0]] == b"." or variables.data.startswith(b"(", span[1])
    return not is_called_name and bool(_WORD.search(_QUOTED.sub("", variables.source(span))))


def _varies(span: Span, clause: Clause, variables: Variables, depth: int = 0) -> bool:
    """Whether it rests on a parameter or a loop, or on a variable that holds an adapted view."""
    for name in values.names_in(variables.data, span, clause.framework.adapters):
        head = "".join(values.components(name.text)[:1])
        binding = variables.lookup(head, span[0])
        if head in _RECEIVERS:
            continue
        if head in variables.looped or (binding and not binding.value):
            return True
        if binding and binding.value and head == name.text and depth < _LONGEST_CHAIN:
            words = values.components(variables.source(binding.value))
            if clause.framework.adapters.intersection(words) or _is_passed_on(binding.value, clause, variables, depth):
                return True
    return False


def _is_passed_on(value: Span, clause: Clause, variables: Variables, depth: int) -> bool:
    return not variables.scopes.first_within(value) and _varies(value, clause, variables, depth + 1)
