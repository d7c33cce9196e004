"""Real daemons, started and stopped through the command line."""

import os
import shutil
import signal
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from shop import eventually, is_running, opened

import bridge


@pytest.fixture
def shop(tmp_path):
    with opened(tmp_path) as shop:
        yield shop


def daemon_pid(shop, **options):
    daemon = shop.ask("status", **options)["daemon"]
    assert daemon["shared"]
    return daemon["pid"]


def socket_of(shop, pid):
    return Path((Path(shop.settings["CODEBRIDGE_CACHE"]) / "daemon" / f"{pid}.pid").read_text())


def test_concurrent_first_calls_start_one_daemon_and_stop_ends_it(shop):
    with ThreadPoolExecutor(6) as pool:
        (pid,) = set(pool.map(daemon_pid, [shop] * 6))
    assert (shop.cache / "logs/daemon.log").read_text().count(" starts") == 1
    assert psutil.Process(pid).cwd() == "/"
    assert str(pid) in shop.run("stop").stdout
    assert not is_running(pid)
    assert shop.run("stop").stdout == "no daemon was running\n"


@pytest.mark.parametrize("folder", ["c", "long" * 40], ids=["short", "too long for a socket"])
def test_the_socket_is_private(shop, folder):
    shop.settings["CODEBRIDGE_CACHE"] = str(shop.cache / folder)
    socket = socket_of(shop, daemon_pid(shop))
    assert [stat.S_IMODE(path.stat().st_mode) for path in (socket, socket.parent)] == [0o600, 0o700]
    shop.run("stop")
    assert not socket.exists()


def test_a_killed_daemon_comes_back(shop):
    first = daemon_pid(shop)
    os.kill(first, signal.SIGKILL)
    assert daemon_pid(shop) != first


def test_an_idle_daemon_exits(shop):
    shop.settings["CODEBRIDGE_IDLE_SECONDS"] = "0.5"
    pid = daemon_pid(shop)
    assert eventually(lambda: not is_running(pid))


def test_a_daemon_exits_when_its_cache_folder_is_removed(shop):
    pid = daemon_pid(shop)
    shutil.rmtree(shop.cache / "daemon")
    assert eventually(lambda: not is_running(pid))


def test_an_edited_install_replaces_its_daemon_and_stop_ends_those_of_every_install(shop, tmp_path):
    package = Path(bridge.__file__).parent
    copy = shutil.copytree(package, tmp_path / "other/bridge")
    if not (copy / "servers.toml").exists():
        shutil.copy(package.parents[1] / "servers.toml", copy)
    other = shop.env | {"PYTHONPATH": str(copy.parent)}
    ours, outdated = daemon_pid(shop), daemon_pid(shop, env=other)
    (copy / "py.typed").write_text("\n")
    edited = daemon_pid(shop, env=other)
    assert len({ours, outdated, edited}) == 3
    assert eventually(lambda: not is_running(outdated))
    assert is_running(ours)
    shop.run("stop")
    assert not is_running(ours)
    assert not is_running(edited)


def test_stop_spares_a_process_that_inherited_a_dead_daemons_pid(shop):
    (shop.cache / "daemon").mkdir(parents=True)
    with psutil.Popen(["sleep", "60"]) as bystander:
        (shop.cache / "daemon" / f"{bystander.pid}.pid").touch()
        shop.run("stop")
        survived = is_running(bystander.pid)
        bystander.kill()
    assert survived


def test_where_no_daemon_can_start_the_command_answers_by_itself(shop):
    shop.cache.mkdir()
    (shop.cache / "daemon").write_text("not a folder")
    done = shop.run("callers", "process", "--verbose")
    assert (done.returncode, "checkout" in done.stdout) == (0, True)
    assert "no daemon can start" in done.stderr


def test_no_daemon_leaves_none(shop):
    assert not shop.ask("status", "--no-daemon")["daemon"]["shared"]
    assert shop.run("stop").stdout == "no daemon was running\n"


def test_clearing_the_cache_removes_all_of_ours_and_nothing_else(shop):
    shop.ask("callers", "process")
    pid = daemon_pid(shop)
    (shop.cache / "notes.txt").touch()
    assert "indexes" in shop.run("cache").stdout
    shop.run("cache", "clear")
    assert not is_running(pid)
    assert os.listdir(shop.cache) == ["notes.txt"]
