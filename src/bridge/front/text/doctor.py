"""The health of each language's server."""

from collections.abc import Iterator

from bridge.base.results.status import DoctorResult
from bridge.base.verbs import Doctor
from bridge.front.text.rows import counted, joined
from bridge.front.text.view import View


class DoctorView(View[Doctor, DoctorResult]):
    def totals(self) -> str:
        return counted(len(self.answer.results), "language") if len(self.answer.results) != 1 else ""

    def summary(self, result: DoctorResult) -> str:
        server, files = result.server, counted(result.files, "file")
        if server is None:
            return joined(files, "syntax only")
        share = (
            result.sampled and f"{result.bound / result.sampled:.0%} of {counted(result.sampled, 'sampled call')} bound"
        )
        return joined(files, " ".join(filter(None, (server.name, server.version, server.state))), share)

    def body(self, result: DoctorResult) -> Iterator[str]:
        if server := result.server:
            yield from (f"  program: {server.program}",) if server.program else ()
            yield from (f"  environment: {line}" for line in server.environment)
            yield from (f"  problem: {line}" for line in server.limits)
            yield from (f"  log: {server.log}",) if server.log else ()

    def paged(self, result: DoctorResult) -> str:
        return ""
