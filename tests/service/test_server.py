"""The socket server and its client, around an engine that is scripted to be slow or broken."""

import os
import socket
import threading
from contextlib import suppress
from pathlib import Path

import anyio
import pytest
from anyio.from_thread import start_blocking_portal

from bridge import AsyncBridge, Bridge, BridgeError, UsageError
from bridge.base import limits, system
from bridge.base.records import Answer, Progress
from bridge.base.verbs import Find
from bridge.front.cli import relayed
from bridge.service.daemon import sockets, wire
from bridge.service.daemon.address import Address, pid_file, run_folder
from bridge.service.daemon.server import DaemonServer
from bridge.service.daemon.session import Session


class ScriptedEngine:
    def __init__(self):
        self.waiting, self.released, self.cancelled = threading.Event(), threading.Event(), threading.Event()

    async def answer(self, request, on_progress):
        if request.verb.symbols == "bug":
            raise ExceptionGroup("in a task", [KeyError("lost")])
        if request.verb.symbols == "misuse":
            raise ExceptionGroup("in a task", [UsageError("no such folder")])
        if request.verb.symbols == "slow":
            on_progress(Progress(stage="indexing", done=1, total=2))
            self.waiting.set()
            try:
                while not self.released.is_set():
                    await anyio.sleep(0.01)
            except anyio.get_cancelled_exc_class():
                self.cancelled.set()
                raise
        return Answer(root=request.roots[0], complete=True, notes=(request.search_path,), gaps=(), results=())


@pytest.fixture
def engine(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEBRIDGE_CACHE", str(tmp_path))
    monkeypatch.setattr("bridge.service.daemon.server._cancel_on_signal", lambda scope: anyio.sleep_forever())
    engine, cache = ScriptedEngine(), str(tmp_path)
    engine.socket = Address(cache).socket
    for folder in (run_folder(cache), os.path.dirname(engine.socket)):
        system.make_private_folder(folder)
    Path(pid_file(cache, os.getpid())).touch()
    with socket.create_server(engine.socket, family=socket.AF_UNIX) as listener, start_blocking_portal() as portal:
        serving = portal.start_task_soon(DaemonServer(engine.answer, relayed.run, cache, listener, idle_seconds=60).run)
        yield engine
        serving.cancel()


def test_a_request_carries_the_clients_path(engine, monkeypatch):
    monkeypatch.setenv("PATH", "/opt/servers")
    assert Bridge("/shop").find("quick").notes == ("/opt/servers",)


def test_a_slow_query_reports_progress_and_blocks_no_other(engine):
    seen = []

    def on_progress(progress):
        seen.extend([progress.stage, Bridge("/other").find("quick").root])
        engine.released.set()

    assert Session().ask(Find("slow"), ["/shop"], on_progress).root == "/shop"
    assert seen == ["indexing", "/other"]


def test_cancelling_a_call_cancels_its_query(engine):
    async def give_up():
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(AsyncBridge("/shop").find, "slow")
            await anyio.to_thread.run_sync(engine.waiting.wait)
            tasks.cancel_scope.cancel()

    anyio.run(give_up)
    assert engine.cancelled.wait(30)


def test_a_daemon_that_stays_silent_is_an_error(engine, monkeypatch):
    monkeypatch.setattr("bridge.service.daemon.relay.GRACE_SECONDS", 0.3)
    with pytest.raises(BridgeError, match="codebridge stop"):
        Bridge("/shop").find("slow", timeout=0.1)


def test_a_bug_is_an_error_that_names_the_log(engine, tmp_path):
    with pytest.raises(BridgeError, match=r"KeyError: 'lost'.*logs/daemon\.log"):
        Bridge("/shop").find("bug")
    assert "Traceback" in (tmp_path / "logs/daemon.log").read_text()
    assert Bridge("/shop").find("quick").complete


def test_bad_input_stays_a_usage_error(engine):
    with pytest.raises(UsageError, match=r"^no such folder$"):
        Bridge("/shop").find("misuse")
    with pytest.raises(UsageError, match="smaller batches"):
        Bridge("/shop").find("x" * limits.REQUEST_BYTES)
    with pytest.raises(UsageError, match="not valid Unicode"):
        Bridge("/shop").find("caf\udce9")


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"hello\n", "cannot read"), (b'["fly", {}]\n', "cannot read"), (b"x" * (limits.REQUEST_BYTES + 1), "at most")],
    ids=["not JSON", "unknown verb", "too large"],
)
def test_the_server_refuses_what_is_no_request(engine, line, cause):
    with sockets.connect(engine.socket) as connection, connection.makefile("rb") as frames:
        with suppress(BrokenPipeError):
            connection.sendall(line)
        _, refusal = (wire.decode_frame(frames.readline()) for _ in range(2))
    assert cause in refusal.message
    assert Bridge("/shop").find("quick").complete
