"""`Bridge` and `AsyncBridge`."""

import asyncio
import inspect
import json
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import bridge
from bridge import AsyncBridge, Bridge, UsageError
from bridge.base.verbs import VERBS


@pytest.fixture(autouse=True)
def settings(shop, monkeypatch):
    for name, value in shop.settings.items():
        monkeypatch.setenv(name, value)


def places(answer):
    return [(site.path, site.line) for site in answer.results[0].callers]


def test_records_mirror_the_json(shop):
    answer = Bridge(shop.root).callers("process", within=Path("api.py"))
    assert places(answer) == [("api.py", 5)]
    assert json.loads(msgspec.json.encode(answer)) == shop.ask("callers", "process", "--within", "api.py")
    with pytest.raises(AttributeError):
        answer.complete = False


@pytest.mark.parametrize("daemon", [True, False])
def test_both_classes_work_inside_a_running_loop(shop, daemon):
    async def ask():
        async with AsyncBridge(shop.root, daemon=daemon) as waiting:
            answers = await asyncio.gather(waiting.callers(["process"]), waiting.callers(["process"], limit=1))
        with Bridge([shop.root], daemon=daemon) as blocking:
            assert blocking.status().daemon.shared is daemon
            return [*answers, blocking.callers(["process"])]

    assert [places(answer) for answer in asyncio.run(ask())] == [[("api.py", 5)]] * 3


def test_a_bridge_that_is_never_closed_lets_its_program_end(shop):
    program = "import bridge; kept = bridge.Bridge(daemon=False); print(kept.callers('process').results[0].total)"
    done = subprocess.run([sys.executable, "-c", program], cwd=shop.root, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("1\n", "")


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"rank": "best"}, "one of path, recent"), ({"limit": "5"}, "bad limit"), ({"deep": 2}, "it takes symbols")],
)
def test_bad_options_are_usage_errors(shop, options, cause):
    with pytest.raises(UsageError, match=cause):
        Bridge(shop.root).callers("process", **options)


def test_every_verb_is_a_method_with_its_fields(shop):
    for name, verb in VERBS.items():
        assert tuple(inspect.signature(getattr(Bridge(shop.root), name)).parameters) == verb.__struct_fields__
        assert inspect.iscoroutinefunction(getattr(AsyncBridge(shop.root), name))
    assert [getattr(bridge, name).__name__ for name in bridge.__all__] == bridge.__all__


def test_a_type_checker_knows_the_options_and_the_records(tmp_path):
    program = """\
from typing import assert_type
from bridge import AsyncBridge, Bridge, Site
assert_type(Bridge().callers(["a"], rank="recent").results[0].callers[0], Site)
async def ask() -> None:
    assert_type((await AsyncBridge().status()).files, int)
Bridge().callers(["a"], rank="best")
Bridge().show(["a"], depth=2)
"""
    (tmp_path / "use.py").write_text(program)
    command = [sys.executable, "-m", "pyright", "--pythonpath", sys.executable, "--outputjson", "use.py"]
    report = json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout)
    assert [found["range"]["start"]["line"] + 1 for found in report["generalDiagnostics"]] == [6, 7]
