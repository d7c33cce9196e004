"""What the index and the servers are doing."""

from bridge.base.records import Answer, Record, Result


class DaemonStatus(Record, frozen=True, kw_only=True):
    pid: int
    rss_mb: int
    shared: bool
    """False when the engine runs inside the caller's process."""


class ServerStatus(Record, frozen=True, kw_only=True):
    name: str
    language: str
    state: str
    pid: int | None
    rss_mb: int


class RecordedStatus(Record, frozen=True, kw_only=True):
    tests: int
    """Those of today's tests that have a record."""
    holding: int
    """Those whose record is whole and still holds, and so decides."""
    lapsed_by: tuple[str, ...] = ()
    """A few of the files whose change keeps records from holding."""


class StatusAnswer(Answer[Result], frozen=True, kw_only=True):
    daemon: DaemonStatus
    files: int
    symbols: int
    languages: dict[str, int]
    """Indexed files by language."""
    servers: tuple[ServerStatus, ...]
    trusted: bool
    graph_files: int = 0
    """For how many of the `files`, as they are now, the graph is known to be filled."""
    recorded: RecordedStatus | None = None


class ServerSetup(Record, frozen=True, kw_only=True):
    name: str
    state: str
    """As in `status`, or `missing` for a server that is not installed, or `none` for a language without one."""
    version: str = ""
    program: str = ""
    log: str = ""
    environment: tuple[str, ...] = ()
    limits: tuple[str, ...] = ()


class DoctorResult(Result, frozen=True, kw_only=True):
    """The health of the language that `query` names."""

    files: int = 0
    server: ServerSetup | None = None
    sampled: int = 0
    bound: int = 0
    """How many of the `sampled` calls the server bound."""
