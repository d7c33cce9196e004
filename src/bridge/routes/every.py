"""All the routes that a tree declares."""

from bridge.routes.files import candidates
from bridge.routes.table import DeclaredRoute, RouteTable
from bridge.syntax.routes.frameworks import frameworks


async def declared_routes(table: RouteTable, *, tests: bool) -> tuple[list[DeclaredRoute], list[str]]:
    """With the includes that could not be followed."""
    snapshot = table.reader.snapshot
    declared: list[DeclaredRoute] = []
    unfollowed: list[str] = []
    for family in sorted({snapshot.config.family_of(framework.languages[0]) for framework in frameworks().values()}):
        if any(tests or not snapshot.is_test(path) for path in candidates(snapshot, family)):
            prefixes = await table.prefixes(family)
            files = (pair for pair in prefixes.files.items() if tests or not snapshot.is_test(pair[0]))
            declared += [DeclaredRoute(path, each) for path, facts in files for each in facts.endpoints]
            unfollowed += prefixes.unfollowed
    return declared, unfollowed
