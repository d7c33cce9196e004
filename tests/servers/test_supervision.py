"""Which program is started, and when it is stopped."""

import os
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from bridge.base.source import Place

FILES = {"lib.py": "def work(): ...\n", "a.py": "from lib import work\nwork()  # => lib.py:1\n"}
CALL = Place("a.py", 2, 1)
TY = shutil.which("ty", path=os.path.dirname(sys.executable))
OWN_SERVER = """
    [languages.python]
    server = "mine"
    [servers.mine]
    command = ["my-server", "server"]
    probe = { command = ["my-server", "--version"], expect = "^ty" }
"""


@pytest.fixture(autouse=True)
def quick_sweeps(monkeypatch):
    monkeypatch.setattr("bridge.servers.supervisor._SWEEP_SECONDS", 0.2)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_user_adds_a_server_in_servers_toml_alone(desk):
    desk.configure(f'[languages.python]\nserver = "mine"\n[servers.mine]\ncommand = {[TY, "server"]}')
    desk.check("work", FILES)
    desk.check("work", {"lib.py": "#\ndef work(): ...\n", "a.py": FILES["a.py"].replace(":1", ":2")})
    assert [status.name for status in desk.statuses()] == ["mine"]


def test_a_newly_installed_server_serves_the_next_request_once_shown_to_run(desk):
    desk.configure(OWN_SERVER)
    desk.write(FILES)
    broken, working = desk.outside / "broken", desk.outside / "working"
    desk.search_path = f"{broken}{os.pathsep}{working}"
    assert desk.locate([CALL])[CALL].detail == "mine is not installed"
    broken.mkdir()
    (broken / "my-server").symlink_to(shutil.which("false"))
    assert desk.locate([CALL])[CALL].reason == "server_missing"
    working.mkdir()
    (working / "my-server").symlink_to(TY)
    desk.check("work", {})


@pytest.mark.parametrize("trusted", [False, True])
def test_a_program_inside_the_root_is_run_only_if_that_is_trusted(desk, trusted):
    desk.configure(OWN_SERVER, trusted=trusted)
    desk.write(FILES)
    desk.plant("node_modules/.bin/my-server")
    desk.search_path = str(desk.root / "node_modules" / ".bin") + os.pathsep + desk.search_path
    assert desk.locate([CALL])[CALL].reason == "server_missing"
    assert desk.evidence.exists() == trusted


def test_a_changed_configuration_replaces_the_server(desk):
    desk.check("work", FILES)
    (before,) = desk.statuses()
    desk.configure("[servers.ty]\nopen_files = 1")
    desk.check("work", {})
    assert desk.statuses()[0].pid != before.pid
    until(lambda: is_gone(before.pid))


def test_a_language_with_no_server(desk):
    desk.use("", "swift")
    desk.write({"a.swift": "greet()\n"})
    (gap,) = desk.locate([Place("a.swift", 1, 1)]).values()
    assert (gap.language, gap.reason) == ("swift", "no_server")


def test_an_edit_between_the_head_start_and_the_first_question(desk):
    desk.write({**FILES, "lib.py": ""})
    desk.portal.call(desk.supervisor.prestart, desk.roots, desk.tree().paths, "python", desk.config, desk.search_path)
    until(lambda: [status.state for status in desk.statuses()] == ["ready"])
    (started,) = desk.statuses()
    desk.check("work", {"lib.py": "def work(): ...\n"})
    assert desk.statuses()[0].pid == started.pid


@pytest.mark.parametrize("resources", ["idle_seconds = 0.2", "memory_mb = 1"])
def test_a_server_that_is_idle_or_over_the_budget_is_stopped_until_needed(desk, resources):
    desk.configure(f"[resources]\n{resources}")
    desk.check("work", FILES)
    (status,) = desk.statuses()
    until(lambda: is_gone(status.pid))
    assert desk.statuses() == []
    desk.check("work", {})


def test_nothing_outlives_a_parent_that_is_killed():
    program = """if True:
        import subprocess, time
        from bridge.base.system import process_family
        server = subprocess.Popen(["sh", "-c", "sleep 100 & echo $$ $!; wait"], start_new_session=True, stdout=-1)
        with process_family(server.pid):
            print(server.stdout.readline().decode(), flush=True)
            time.sleep(100)
    """
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        child, grandchild = map(int, parent.stdout.readline().split())
        assert not is_gone(grandchild)
        parent.kill()
    until(lambda: is_gone(child) and is_gone(grandchild))


def test_a_cache_that_cannot_be_written_does_not_stop_a_server(desk):
    (desk.outside / "cache").write_text("a file, not a folder")
    desk.check("work", FILES)
