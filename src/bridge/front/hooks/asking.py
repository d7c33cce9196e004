"""A hook's questions. They go to the daemon only: an engine that lives for seconds would never be warm."""

import os
import threading
import time
from contextlib import suppress
from typing import Any, cast

from msgspec.structs import replace

from bridge.base import environment, folders
from bridge.base.errors import BridgeError
from bridge.base.records import Answer
from bridge.base.verbs import AnswerT, Request, Verb
from bridge.service.daemon.cancellation import Cancellation
from bridge.service.daemon.client import DaemonClient, NoDaemon

_LISTING_SECONDS = 0.4
"""For the daemon to list what it knows, once its time is up."""


def ask(verb: Verb[AnswerT], root: str, deadline: float) -> AnswerT | None:
    """None if there is no answer by the deadline, which is a time of `time.monotonic`."""
    seconds = deadline - time.monotonic()
    request = Request(
        verb=replace(verb, timeout=max(seconds - _LISTING_SECONDS, 0.1)),
        roots=(root,),
        config_path=folders.config_path(),
        search_path=os.environ.get("PATH", os.defpath),
        variables=environment.to_send(folders.data_folder()),
    )
    answers: list[Answer[Any]] = []

    def wait() -> None:
        with suppress(NoDaemon, BridgeError):
            answers.append(DaemonClient(folders.cache_folder()).answer(request, None, Cancellation()))

    waiting = threading.Thread(target=wait, daemon=True)
    waiting.start()
    waiting.join(max(seconds, 0))
    return cast("AnswerT", answers[0]) if answers else None


def is_unfinished(answer: Answer[Any]) -> bool:
    return any(gap.reason in ("timeout", "indexing", "changed_during_query") for gap in answer.gaps)
