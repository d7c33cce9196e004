"""Colour and the progress bar, for a person at a terminal only."""

import os
import re
import sys
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TextIO

from bridge.base.records import Progress

_QUIET_SECONDS = 0.3
"""A quicker answer shows no bar, and does not pay for importing one."""

_COLOURS = {
    r"^(?:gap:|… ).*": "33",
    r"^(?:note:.*|(?:depth \d+, )?(?:resolved|dispatch|possible)(?:,.*)?)$": "36",
    r"^[^\s\d]\S*[./]\S+(?=$|  )": "35",
    r"^ *\d+(?:-\d+)?(?=[ :])": "32",
    r"\bINCOMPLETE\b": "1;31",
}


def _is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def styled(text: str, stream: TextIO) -> str:
    if stream.isatty():
        # Source code is not to be trusted with the terminal.
        text = re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", text)
    if _is_terminal(stream) and not os.environ.get("NO_COLOR"):
        for pattern, colour in _COLOURS.items():
            text = re.sub(pattern, f"\x1b[{colour}m\\g<0>\x1b[0m", text, flags=re.MULTILINE)
    return text


@contextmanager
def progress_bar() -> Generator[Callable[[Progress], None] | None]:
    if not _is_terminal(sys.stderr):
        yield None
        return
    started = time.monotonic()
    with ExitStack() as stack:
        opened = cache(lambda: stack.enter_context(_rich_bar()))

        def on_progress(progress: Progress) -> None:
            if time.monotonic() - started > _QUIET_SECONDS:
                opened()(progress)

        yield on_progress


@contextmanager
def _rich_bar() -> Generator[Callable[[Progress], None]]:
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda now: bar.update(task, description=now.stage, completed=now.done, total=now.total or None)
