"""The verbs whose rows are sites."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bridge.base.records import Site
from bridge.base.results.symbols import CalleesResult, CallersResult, ReferencesResult, TraceResult
from bridge.base.verbs import Callees, Callers, References, Trace
from bridge.front.text.brief import brief_rows, has_tail
from bridge.front.text.rows import by_confidence, counted, joined, one_line, route_line, short, site_line, site_rows
from bridge.front.text.view import View

_FEW_UNCHECKED = 5


def _excluded(result: CallersResult | ReferencesResult) -> str:
    return joined(
        result.excluded and f"{counted(result.excluded, 'namesake')} excluded",
        result.other_languages and f"also in {counted(result.other_languages, 'file')} of other languages",
    )


class CallersView(View[Callers, CallersResult]):
    def summary(self, result: CallersResult) -> str:
        others = joined(
            result.mismatched and f"{result.mismatched} mismatched",
            result.unlikely and f"{result.unlikely} unlikely",
            result.through_overrides and f"{result.through_overrides} through overrides",
        )
        return joined(
            counted(result.total, "caller") + by_confidence(result.counts),
            others and (others if self.verb.all else f"{others} (see {self.option('all')})"),
            result.value_uses and f"{result.value_uses} as a value (see references)",
            _excluded(result),
        )

    def body(self, result: CallersResult) -> Iterator[str]:
        late = Counter(site.path for site in result.callers if site.reason == "timeout")
        if self.verb.all or late.total() <= _FEW_UNCHECKED:
            yield from self._rows(result, result.callers)
        else:
            yield from self._rows(result, [site for site in result.callers if site.reason != "timeout"])
            files = joined(*(f"{path} ({count})" for path, count in late.most_common(_FEW_UNCHECKED)))
            way = f"{self.option('all')} lists them"
            yield f"{late.total()} rows were not checked in time, and may be namesakes ({way})"
            yield f"  in {files}" + ", …" * (len(late) > _FEW_UNCHECKED)
        yield from (f"route {route_line(route)}" for route in result.routes)

    def counts_the_rest(self, result: CallersResult) -> bool:
        listed = sum(not site.faint for site in result.callers)
        is_first_page = self._is_brief(result) and not self.verb.offset
        return is_first_page and has_tail(result.callers) and listed == result.total - result.faint

    def _is_brief(self, result: CallersResult) -> bool:
        verb = self.verb
        has_history = any(site.last_touched or site.owners for site in result.callers)
        return not (verb.all or verb.explain or not verb.limit or has_history)

    def _rows(self, result: CallersResult, sites: Sequence[Site]) -> Iterator[str]:
        if not self._is_brief(result):
            return site_rows(sites)
        beyond = result.total - self.verb.offset - len(result.callers)
        is_counted = self.counts_the_rest(result)
        # The page's last line gives the same option.
        way = self.option("limit", 0) if is_counted or beyond <= 0 or self.verb.budget else ""
        return brief_rows(sites, result.symbol.name if result.symbol else "", way, beyond if is_counted else 0)


class ReferencesView(View[References, ReferencesResult]):
    def summary(self, result: ReferencesResult) -> str:
        return joined(counted(result.total, "reference") + by_confidence(result.counts), _excluded(result))

    def body(self, result: ReferencesResult) -> Iterator[str]:
        return site_rows(result.references, _reference_line)


def _reference_line(site: Site) -> str:
    return site_line(site, " in ".join(filter(None, (site.role, short(site.caller)))))


class CalleesView(View[Callees, CalleesResult]):
    def summary(self, result: CalleesResult) -> str:
        return counted(result.total, "call") + by_confidence(result.counts)

    def body(self, result: CalleesResult) -> Iterator[str]:
        yield from site_rows(result.callees, _callee_line)
        if result.external:
            yield f"outside the root: {joined(*result.external)}"
        if result.unbound:
            yield f"unbound: {joined(*result.unbound)}"


def _callee_line(site: Site) -> str:
    callee = (site.callee or "").removeprefix(f"{site.path}::")
    return site_line(site, f"{short(site.caller)} -> {callee}".strip() if site.depth and site.depth > 1 else callee)


class TraceView(View[Trace, TraceResult]):
    def subject(self, result: TraceResult) -> str:
        return super().subject(result) + (f" -> {result.target.id}" if result.symbol and result.target else "")

    def summary(self, result: TraceResult) -> str:
        if result.total or result.paths:
            return counted(result.total or len(result.paths), "path")
        searched = f"{counted(result.searched_symbols, 'symbol')} searched"
        if result.exhausted:
            return f"no path ({searched}, which is all that it reaches)"
        if any(gap.reason == "timeout" for gap in self.answer.gaps):
            return f"no path found before the deadline ({searched}; raise {self.option('timeout', 'N')})"
        if result.ran_out:
            return f"no path through the calls that could be followed ({searched})"
        deeper = f"raise {self.option('depth', 'N')} to look further"
        return f"no path within {counted(result.searched_depth, 'call')} ({searched}; {deeper})"

    def body(self, result: TraceResult) -> Iterator[str]:
        for number, path in enumerate(result.paths, self.verb.offset + 1):
            yield f"path {number}"
            for site in path:
                doubt = "" if site.confidence == "resolved" else f" ({site.confidence})"
                step = f"{short(site.caller)} -> {short(site.callee or '')}".strip()
                yield f"  {site.path}:{site.line} {step}{doubt}: {one_line(site.text)}"
