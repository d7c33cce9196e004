"""Takes the signatures of a large tree on two cores. Run as a module, this is the second process."""

import os
from collections.abc import Sequence

from bridge.base.system import cores
from bridge.base.workers import BlockingWorker, WorkerError, serve
from bridge.index.files.access import Signature, signatures

_MANY_PATHS = 1000
_SWEEPS_BEFORE_SHARING = 6
"""A process that answers one question would only lose by starting another."""
_OWN_SHARE = 0.55


class Sweeper:
    """For one thread at a time."""

    def __init__(self) -> None:
        self._worker = BlockingWorker(__name__)
        self._sweeps = 0

    def signatures(self, paths: Sequence[str]) -> list[Signature | None]:
        self._sweeps += len(paths) >= _MANY_PATHS and cores() > 1
        if len(paths) < _MANY_PATHS or self._sweeps < _SWEEPS_BEFORE_SHARING:
            return signatures(paths)
        own = int(len(paths) * _OWN_SHARE)
        try:
            self._worker.send(os.fsencode("\0".join(paths[own:])))
            return signatures(paths[:own]) + self._worker.receive(list[Signature | None])
        except WorkerError:
            self._sweeps = 0
            return signatures(paths)
        except BaseException:
            # A reply that is left unread would be taken for the next one.
            self.close()
            raise

    def close(self) -> None:
        self._worker.close()


if __name__ == "__main__":
    serve(bytes, lambda joined: signatures(joined.split(b"\0")))
