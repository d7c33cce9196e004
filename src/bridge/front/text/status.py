"""The state of the index and the servers."""

from collections.abc import Iterator
from typing import cast

from bridge.base.records import Result
from bridge.base.results.status import StatusAnswer
from bridge.base.verbs import Index, Status
from bridge.front.text.rows import counted, joined
from bridge.front.text.view import View


class IndexView(View[Index | Status, Result]):
    @property
    def status(self) -> StatusAnswer:
        return cast("StatusAnswer", self.answer)

    def totals(self) -> str:
        return joined(counted(self.status.files, "file"), counted(self.status.symbols, "symbol"))

    def preface(self) -> Iterator[str]:
        if languages := sorted(self.status.languages.items(), key=lambda item: -item[1]):
            yield "files: " + joined(*(f"{count} {language}" for language, count in languages))
        if self.status.graph_files:
            yield f"graph: filled for {self.status.graph_files} of {counted(self.status.files, 'file')}"


class StatusView(IndexView):
    def preface(self) -> Iterator[str]:
        yield from super().preface()
        if recorded := self.status.recorded:
            since = f" (changed since: {', '.join(recorded.lapsed_by)})" if recorded.lapsed_by else ""
            yield f"recorded: {counted(recorded.tests, 'test')}, {recorded.holding} whole and still holding{since}"
        daemon = self.status.daemon
        yield f"{'daemon' if daemon.shared else 'no daemon, in this process'}: pid {daemon.pid}, {daemon.rss_mb} MB"
        for server in self.status.servers:
            process = f"pid {server.pid}, {server.rss_mb} MB" if server.pid else ""
            yield f"{server.name} ({server.language}): {joined(server.state, process)}"
        if not self.status.servers:
            yield "no server is running: each starts when a question first needs it"
        yield "trusted: " + ("yes" if self.status.trusted else "no, so servers run none of this repository's code")
