"""The route facts of one file."""

from collections.abc import Sequence

from bridge.base import limits
from bridge.base.facts.routing import FILE_ROUTER, Endpoint, Handler, RouteFacts, Router, Segment
from bridge.syntax import grammars
from bridge.syntax.parsing import Budget, OutOfTime, parse
from bridge.syntax.patterns import Matches
from bridge.syntax.proto import HttpRule
from bridge.syntax.routes.clauses import Clause, clauses
from bridge.syntax.routes.endpoints import Endpoints
from bridge.syntax.routes.frameworks import Framework, patterns_of
from bridge.syntax.routes.routers import Routers
from bridge.syntax.routes.variables import Variables
from bridge.syntax.scanners import SCANNERS

_TOO_DEEP = f"its routers are nested over {limits.NESTING_DEPTH} deep"


def extract_routes(language: str, path: str, data: bytes, frameworks: Sequence[Framework]) -> RouteFacts:
    """`frameworks` are of this language, the likeliest first. `path` may start at the file's project."""
    if scan := SCANNERS.get(language):
        return _of_rules(data, scan(data).rules, frameworks[0])
    dialect = grammars.dialect_of(language, path, data) or language
    budget = Budget(len(data))
    shared = Matches(data)
    searches = [(framework, Matches(data)) for framework in frameworks]
    try:
        root = parse(grammars.language_of(dialect), data, budget)
        for framework, matches in searches:
            matches.search(patterns_of(framework.file, dialect), root, budget.is_spent)
        found = clauses(searches)
        for file in {clause.framework.shared for clause in found} - {""}:
            shared.search(patterns_of(file, dialect, "scopes"), root, budget.is_spent)
        budget.check()
    except OutOfTime as error:
        return RouteFacts(refused=str(error))
    return _facts(path, shared, searches, found)


def _of_rules(data: bytes, rules: Sequence[HttpRule], framework: Framework) -> RouteFacts:
    routers = [Router(FILE_ROUTER, (Segment(data[slice(*rule.path)].decode(errors="replace")),)) for rule in rules]
    endpoints = [
        Endpoint(framework.name, (rule.method,), router, rule.path[0], Handler(rule.handler))
        for router, rule in enumerate(rules, 1)
    ]
    return RouteFacts((Router(None), *routers), endpoints=tuple(endpoints))


def _facts(path: str, shared: Matches, searches: list[tuple[Framework, Matches]], found: list[Clause]) -> RouteFacts:
    variables = Variables(shared)
    typed = {span for _, matches in searches for span in matches.spans("typed")}
    prefixes = (prefix for each, _ in searches for end, prefix in each.file_prefixes.items() if path.endswith(end))
    prefix = next(prefixes, "")
    spaces = (
        variables.text(span) + each.name_separator for each, own in searches for span in own.spans("file_name_prefix")
    )
    top = Router(None, (Segment(prefix),) if prefix else (), name_prefix=next(spaces, ""))
    routers = Routers(shared.data, variables, found, typed, top)
    reader = Endpoints(path, shared.data, variables, routers)
    endpoints: list[Endpoint] = []
    requests: list[Endpoint] = []
    clients = {span for _, matches in searches for span in matches.spans("client")}
    for clause in found:
        if not routers.admits(clause):
            continue
        if clause.role == "mount":
            routers.mount(clause)
        elif clause.role == "endpoint" and any(start <= clause.span[0] < end for start, end in clients):
            requests += reader.of(clause)
        elif clause.role == "endpoint":
            endpoints += reader.of(clause)
        elif clause.role == "middleware":
            routers.use(clause)
    named, values = routers.named(), routers.values()
    return RouteFacts(
        routers.finished(),
        tuple(named),
        tuple(routers.mounts),
        tuple(endpoints),
        refused=_TOO_DEEP if routers.is_cut else "",
        middleware=tuple(routers.middleware),
        computed=tuple(routers.computed),
        values=tuple(values),
        blocks=tuple((router, one.span[0]) for router, one in routers.clause_of.items() if one.all("inside")),
        requests=tuple(requests),
    )
