"""All the routes that a tree declares."""

from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.routes.files import candidates
from bridge.routes.table import DeclaredRoute, RouteTable
from bridge.syntax.routes.frameworks import frameworks


@per_snapshot
def route_families(snapshot: Snapshot) -> list[str]:
    families = {snapshot.config.family_of(each.languages[0]) for each in frameworks().values()}
    return [family for family in sorted(families) if candidates(snapshot, family)]


async def declared_routes(table: RouteTable, *, tests: bool) -> tuple[list[DeclaredRoute], list[str]]:
    """With the includes that could not be followed."""
    snapshot = table.reader.snapshot
    declared: list[DeclaredRoute] = []
    unfollowed: list[str] = []
    for family in route_families(snapshot):
        if any(tests or not snapshot.is_test(path) for path in candidates(snapshot, family)):
            prefixes = await table.prefixes(family)
            files = (pair for pair in prefixes.files.items() if tests or not snapshot.is_test(pair[0]))
            declared += [DeclaredRoute(path, each) for path, facts in files for each in facts.endpoints]
            unfollowed += prefixes.unfollowed
    return declared, unfollowed
