"""The ways in which a server fails to answer. Each becomes a gap."""

from bridge.base.records import Gap, GapReason

DOCTOR = "codebridge doctor"


class Fault(Exception):
    def __init__(self, reason: GapReason, detail: str, fix: str = DOCTOR) -> None:
        super().__init__(detail)
        self.reason: GapReason = reason
        self.detail = detail
        self.fix = fix

    def gap(self, language: str) -> Gap:
        return Gap(language=language, reason=self.reason, detail=self.detail, fix=self.fix)


class Breakdown(Fault):
    """The process has died, hung or lost its back end. Another may do better."""

    def __init__(self, detail: str, fix: str = DOCTOR) -> None:
        super().__init__("server_failed", detail, fix)


def outdated() -> Fault:
    return Fault("changed_during_query", "files changed while the server was answering", "ask again")
