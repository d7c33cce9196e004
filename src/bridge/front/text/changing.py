"""The verbs about changing code."""

from collections.abc import Iterable, Iterator, Sequence

from bridge.base.results.changes import (
    FIRST_TESTS,
    Affected,
    Changed,
    ChangesResult,
    ImpactResult,
    OwnersResult,
)
from bridge.base.verbs import Changes, Impact, Owners
from bridge.front.text.rows import (
    MOST_NAMED,
    by_confidence,
    by_file,
    counted,
    history,
    hub_lines,
    joined,
    label_of,
    one_line,
    route_line,
    short,
    site_line,
    some,
)
from bridge.front.text.testing import brief_test_lines, test_lines
from bridge.front.text.view import View

_HOW = {"dangling": "still uses the old name", "implicit": "may run it unnamed", "string": "by name in a string"}


class ImpactView(View[Impact, ImpactResult]):
    def summary(self, result: ImpactResult) -> str:
        totals = result.totals
        return joined(
            "" if result.symbol else counted(totals.get("changed", 0), "changed symbol"),
            f"{result.total} affected{by_confidence(result.counts)}",
            counted(totals.get("tests", 0), "test"),
            counted(totals["removed_routes"], "removed route") if result.removed_routes else "",
            *(counted(totals[name], name[:-1]) for name in ("mentions", "routes") if totals.get(name)),
        )

    def body(self, result: ImpactResult) -> Iterator[str]:
        rows = _without_repeated_lines(result.affected)
        if broken := [row for row in rows if row.broken]:
            yield "likely broken"
            yield from by_file(broken, lambda row: row.path, lambda row: _affected_line(row, named=True))
        yield from self._section(result, "removed_routes", _removed_lines(result), "removed routes")
        yield from self._section(result, "changed", by_file(result.changed, lambda row: row.path, _changed_line))
        yield from self._section(result, "files", (f"  {path}" for path in result.files), "changed, not source")
        sections: dict[str, list[Affected]] = {}
        for row in (row for row in rows if not row.broken):
            heading = joined(f"distance {row.distance}", "" if row.confidence == "resolved" else row.confidence)
            sections.setdefault(heading, []).append(row)
        for heading, own in sections.items():
            yield heading
            yield from by_file(own, lambda row: row.path, lambda row: _affected_line(row, named=not result.symbol))
        yield from self._section(result, "routes", (f"  {route_line(route)}" for route in result.routes))
        yield from self._tests(result)
        yield from self._section(result, "mentions", by_file(result.mentions, lambda site: site.path, site_line))
        if count := result.totals.get("everyday"):
            yield f"{counted(count, 'mention')} of everyday words left out"
        if count := result.totals.get("class_users"):
            yield f"{counted(count, 'user')} of a class that may run it unnamed left out: ask about the class"
        if result.owners:
            yield f"owners: {' '.join(result.owners)}"
        yield from hub_lines(result.hubs, result.hub_count)
        if result.beyond:
            deeper = f"raise {self.option('depth', 'N')}"
            yield f"{counted(result.beyond, 'symbol')} at distance {self.verb.depth} not followed: {deeper}"

    def _tests(self, result: ImpactResult) -> Iterator[str]:
        verb = self.verb
        if result.tests[FIRST_TESTS:] and verb.limit == Impact().limit and not verb.budget:
            yield f"tests ({result.totals['tests']} in all: {self.option('limit', 0)})"
            yield from brief_test_lines(result.tests[:FIRST_TESTS])
        else:
            yield from self._section(result, "tests", test_lines(result.tests, named=not result.symbol))

    def _section(self, result: ImpactResult, name: str, lines: Iterable[str], heading: str = "") -> Iterator[str]:
        """The page counts what the budget cut. What `limit` cut is counted here."""
        total = result.totals.get(name, 0)
        is_limited = self.verb.limit and total > self.verb.limit
        if getattr(result, name):
            yield (heading or name) + (f" ({total} in all: {self.option('limit', 0)})" if is_limited else "")
            yield from lines


class OwnersView(View[Owners, OwnersResult]):
    def summary(self, result: OwnersResult) -> str:
        return joined(
            f"owned by {' '.join(result.owners)}" if result.owners else "no owner", counted(result.total, "author")
        )

    def body(self, result: OwnersResult) -> Iterator[str]:
        return (f"  {row.author}: {counted(row.lines, 'line')}, last {row.date[:10]}" for row in result.authors)

    def paged(self, result: OwnersResult) -> str:
        return "authors"


class ChangesView(View[Changes, ChangesResult]):
    def summary(self, result: ChangesResult) -> str:
        near = f" to it or {counted(result.neighbours, 'neighbour')}" if result.neighbours else ""
        return counted(result.total, "change") + near

    def body(self, result: ChangesResult) -> Iterator[str]:
        home = result.symbol.path if result.symbol else ""
        for row in result.changes:
            who = row.commit if row.commit == row.author else f"{row.commit[:9]} {row.author}: {one_line(row.subject)}"
            yield f"{row.date[:10]} {who}"
            if result.neighbours or not result.symbol or row.symbols != (result.symbol.id,):
                yield f"  {some(list(_without_repeated_paths(row.symbols, home)), len(row.symbols))}"


def _without_repeated_lines(rows: Sequence[Affected]) -> list[Affected]:
    """A variable at the top of a file has a row of its own, which says more than the file's."""
    held = {(row.path, line) for row in rows if row.id != row.path for line in row.lines}
    return [
        row for row in rows if row.id != row.path or not row.lines or any((row.path, n) not in held for n in row.lines)
    ]


def _changed_line(row: Changed) -> str:
    was = f" from {row.was.removeprefix(f'{row.path}::')}" if row.was else ""
    return f"{row.line} {short(row.id) or 'top level'}: {row.change}{was}"


def _affected_line(row: Affected, *, named: bool) -> str:
    """`40,44 checkout -> Order.total: return order.total()`. Rows nearer the change hold the rest of the chain."""
    lines = some([str(line) for line in row.lines], len(row.lines)).replace(", ", ",") or str(row.line)
    onward = f" -> {label_of(row.chain[1])}" if named or len(row.chain) > 2 else ""
    is_plain = row.via in ("call", "import", "inherit", "type")
    how = "" if is_plain else f" ({_HOW.get(row.via, row.via.replace('_', ' '))})"
    # Further out the line matters less than the symbol.
    text = f": {one_line(row.text or row.signature)}" if row.distance == 1 else ""
    return f"{lines} {short(row.id) or 'top level'}{onward}{how}{text}{history(row)}"


def _removed_lines(result: ImpactResult) -> Iterator[str]:
    for route in result.removed_routes:
        places = [f"{site.path}:{site.line}" for site in route.requests]
        more = f" and {len(places) - MOST_NAMED} more" * (len(places) > MOST_NAMED)
        asking = f"still requested at {', '.join(places[:MOST_NAMED])}{more}" if places else "no request found"
        yield f"  {route.method} {route.pattern}  {asking}"


def _without_repeated_paths(ids: Sequence[str], home: str) -> Iterator[str]:
    files: dict[str, list[str]] = {home: []}
    for symbol_id in ids:
        files.setdefault(symbol_id.partition("::")[0], []).append(symbol_id)
    for path, own in files.items():
        yield from (label_of(one) if number or path == home else one for number, one in enumerate(own))
