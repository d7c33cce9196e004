"""A query's access to git, which blocks, and so runs in threads under the query's deadline."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

import anyio
from anyio.to_thread import run_sync

from bridge.base import environment, system
from bridge.base.source import Source
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize
from bridge.index.git.blame import blame
from bridge.index.git.codeowners import CodeOwners
from bridge.index.git.history import History, Tracked
from bridge.index.git.process import GitError, GitRefusal, GitTimeout
from bridge.index.git.repository import Commit, Repository
from bridge.index.git.since import Since
from bridge.semantics.reader import Reader

T = TypeVar("T")

# A slow server may have used up the deadline, and history that is cached takes less than this.
_GRACE_SECONDS = 1.0
_THREADS = min(system.cores(), 8)


class Blame(NamedTuple):
    repository: Repository
    commits: Sequence[Commit]

    def of(self, first: int, last: int) -> Sequence[Commit]:
        return self.commits[first - 1 : last] or self.commits[-1:]


class GitAccess:
    def __init__(self, reader: Reader, *, in_daemon: bool) -> None:
        self._in_daemon = in_daemon
        self.caveats = reader.caveats
        self._reader = reader
        self.history = History(reader.snapshot.roots)
        self.abandoned = threading.Event()
        """Set once the deadline has passed, for long work in a thread to look at."""
        # With a history of its own, because what limits history does not limit owners.
        self._owners_history = History(reader.snapshot.roots)
        self._code_owners = CodeOwners(self._owners_history)
        self._blames: dict[str, Blame] = {}
        self._since: dict[str, Since] = {}

    async def run(self, work: Callable[[], T]) -> T | None:
        """None, with a gap, if the deadline comes first or git fails."""
        result: T | None = None
        try:
            with anyio.move_on_at(max(self._reader.deadline, anyio.current_time() + _GRACE_SECONDS)) as waiting:
                result = await run_sync(work, abandon_on_cancel=True)
            if waiting.cancelled_caught:
                self.caveats.timed_out("git's history was not all read in time")
                self.abandoned.set()
        except GitError as error:
            self._failed(error)
        except anyio.get_cancelled_exc_class():
            self.abandoned.set()
            raise
        for refusal in self.history.refusals:
            self._failed(refusal)
        for note in [*self.history.notes, *self._code_owners.notes]:
            self.caveats.note(note)
        return result

    async def since(self, text: str) -> Since | None:
        if text and text not in self._since and (since := await self.run(lambda: Since(text, self.history))):
            self._since[text] = since
        return self._since.get(text)

    async def blames(self, paths: Iterable[str]) -> dict[str, Blame]:
        """Files with no history are left out. A note or a gap says why."""
        wanted = list(dict.fromkeys(paths))
        failures: list[GitError] = []
        client = environment.variables()

        def one(path: str, tracked: Tracked | None) -> None:
            # In the daemon the work goes on, so that the next query finds it cached.
            if not tracked or (self.abandoned.is_set() and not self._in_daemon):
                return
            try:
                with environment.acting_for(client):  # A pool's threads do not inherit it.
                    if source := self._source(path):
                        self._blames[path] = Blame(tracked.repository, blame(tracked, source))
            except GitError as error:
                failures.append(error)

        def work() -> None:
            missing = [path for path in wanted if path not in self._blames]
            with ThreadPoolExecutor(_THREADS) as threads:
                list(threads.map(one, missing, map(self.history.locate, missing)))

        await self.run(work)
        for error in list(failures):
            self._failed(error)
        return {path: self._blames[path] for path in wanted if path in self._blames}

    async def owners(self, paths: Iterable[str]) -> dict[str, tuple[str, ...]]:
        wanted = dict.fromkeys(paths)
        owners = await self.run(lambda: {path: self._code_owners.of(path) for path in wanted}) or {}
        # Without git only the root is searched, and the file may be in a folder above it.
        for refusal in self._owners_history.refusals if not self._code_owners.found else ():
            self.caveats.note(f"CODEOWNERS was looked for only in the root: {refusal.detail}")
        return owners

    def note_if_no_codeowners(self) -> None:
        if not (self._code_owners.found or self._code_owners.notes):
            self.caveats.note("there is no CODEOWNERS file")

    def _source(self, path: str) -> Source | None:
        if source := self._reader.snapshot.source(path):
            return source
        try:
            data, _ = normalize(read_file(self._reader.snapshot.roots.absolute(path)))
        except OSError as error:
            self.history.notes[f"no history for {path}: {error.strerror}"] = None
            return None
        return Source(path, data) if data else None

    def _failed(self, error: GitError) -> None:
        detail, fix = str(error), "fetch the whole history, or mend the repository (git fsck)"
        if isinstance(error, GitTimeout):
            fix = "ask again"
        elif isinstance(error, GitRefusal):
            detail, fix = error.detail, error.fix
        self.caveats.gap("git_failed", detail, fix)


def ranked_owners(by_file: Iterable[tuple[str, ...]]) -> tuple[str, ...]:
    """The owners of the most files first."""
    return tuple(owner for owner, _ in Counter(owner for owners in by_file for owner in owners).most_common())
