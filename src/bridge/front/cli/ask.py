"""Asks one verb and prints its answer, in the command's own process."""

import sys
import time
from contextlib import closing
from typing import Any

from bridge.base.verbs import Verb
from bridge.front.cli import emit, terminal
from bridge.front.cli.invocation import read_invocation
from bridge.service.daemon.address import log_file
from bridge.service.daemon.session import Session


def run(verb: type[Verb[Any]], arguments: list[str]) -> int:
    invocation = read_invocation(verb, arguments)
    session = Session(daemon=invocation.daemon)
    started = time.monotonic()
    try:
        with closing(session), terminal.progress_bar() as on_progress:
            answer = session.ask(invocation.verb, invocation.roots, on_progress)
    finally:
        if invocation.verbose:
            _explain(session, time.monotonic() - started)
    code, remarks, text, exact = invocation.output(answer)
    if getattr(invocation.verb, "format", "") == "github":
        from bridge.front.reports.github import add_summary

        remarks += add_summary(answer)
    return emit((code, terminal.styled(remarks, sys.stderr), terminal.styled(text, sys.stdout), exact))


def _explain(session: Session, seconds: float) -> None:
    where = f"in this process ({session.in_process_because})" if session.in_process_because else "in the daemon"
    print(f"{seconds:.3f} s {where}\nlog: {log_file(session.cache)}", file=sys.stderr)
