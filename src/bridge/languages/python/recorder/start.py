"""Puts the recorder together."""

from __future__ import annotations

import atexit
import json
import os

from .effects import Effects
from .journal import Journal
from .pytest_tests import PytestTests
from .tracer import Tracer
from .tree import RecordedTree
from .unittest_tests import UnittestTests


def start(folder: str) -> None:
    journal = Journal(folder)
    try:
        with open(os.path.join(folder, "tree.json"), "rb") as file:
            tree = json.load(file)
        tracer = Tracer(RecordedTree(tree["root"], tree["paths"]), journal)
        pytest = PytestTests(tracer)
        for part in (Effects(tracer), pytest, UnittestTests(tracer, lambda: pytest.is_running), tracer):
            part.start()
    except Exception as error:  # noqa: BLE001
        journal.write(problem=f"the Python recorder could not start: {error!r}")
        return
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=journal.begin)
        os.register_at_fork(after_in_child=tracer.reset)
    atexit.register(tracer.end)
