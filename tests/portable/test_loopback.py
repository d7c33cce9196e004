"""Who is served on the daemon's port, and whom a client trusts there."""

import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from shop import eventually, is_running

from bridge.base import system
from bridge.base.verbs import Request, Status
from bridge.service.daemon import loopback, sockets, wire
from bridge.service.daemon.address import run_folder


def all_that_is_said(connection):
    heard = b""
    with suppress(ConnectionResetError):
        while part := connection.recv(4096):
            heard += part
    return heard


def test_only_a_client_that_has_read_the_port_file_is_served(shop):
    pid = shop.ask("status")["daemon"]["pid"]
    (path,) = (shop.cache / "daemon").glob("*.port")
    port = loopback.PortFile.read(str(path))
    request = wire.encode_request(Request(verb=Status(), roots=(str(shop.root),), config_path="", search_path=""))
    for greeting in (b"", b"0" * len(port.client_secret), port.daemon_secret):
        with socket.create_connection(("127.0.0.1", port.number), timeout=60) as stranger:
            stranger.sendall(greeting + request)
            assert all_that_is_said(stranger) == b""
    with socket.create_connection(("127.0.0.1", port.number)):
        assert shop.ask("status")["daemon"]["pid"] == pid


def test_an_idle_daemon_exits_and_leaves_no_address(shop):
    shop.settings["CODEBRIDGE_IDLE_SECONDS"] = "0.5"
    pid = shop.ask("status")["daemon"]["pid"]
    assert eventually(lambda: not is_running(pid))
    assert os.listdir(shop.cache / "daemon") == ["start.lock"]


@pytest.fixture
def path(tmp_path):
    return os.path.join(run_folder(str(tmp_path)), "test.port")


def test_a_client_says_no_more_to_a_program_that_lacks_the_daemons_secret(tmp_path, path):
    heard = []

    def pretend(listener, port):
        with listener.accept()[0] as connection:
            connection.sendall(b"0" * len(port.daemon_secret))
            heard.append(all_that_is_said(connection))

    with loopback.listening(str(tmp_path), path) as (listener, port):
        assert listener.getsockname()[0] == "127.0.0.1"
        other = threading.Thread(target=pretend, args=(listener, port))
        other.start()
        assert sockets.connect(path) is None
        other.join()
    assert heard == [port.client_secret]


def test_the_port_of_a_dead_daemon_is_not_tried(tmp_path, path):
    with loopback.listening(str(tmp_path), path) as (_, port):
        pass
    with socket.create_server(("127.0.0.1", port.number)) as successor:
        assert sockets.connect(path) is None
        successor.setblocking(False)
        with pytest.raises(BlockingIOError):
            successor.accept()


@pytest.mark.parametrize("content", [b"", b"12 34", b"a b c d", b"\xff\0"])
def test_a_damaged_port_file_means_no_daemon(path, content):
    os.makedirs(os.path.dirname(path))
    Path(path).write_bytes(content)
    assert sockets.connect(path) is None


def test_a_folder_that_others_could_read_is_closed_to_them(tmp_path, path):
    folder = os.path.dirname(path)
    os.mkdir(folder)
    if sys.platform == "win32":
        import win32security as security

        kind, everyone = security.DACL_SECURITY_INFORMATION, security.ConvertStringSidToSid("S-1-1-0")

        def rules():
            return security.GetNamedSecurityInfo(folder, security.SE_FILE_OBJECT, kind).GetSecurityDescriptorDacl()

        def is_open():
            return everyone in [rules().GetAce(place)[-1] for place in range(rules().GetAceCount())]

        widened = rules()
        widened.AddAccessAllowedAce(security.ACL_REVISION, 0x1200A9, everyone)
        security.SetNamedSecurityInfo(folder, security.SE_FILE_OBJECT, kind, None, None, widened, None)
    else:
        os.chmod(folder, 0o755)

        def is_open():
            return bool(os.stat(folder).st_mode & 0o077)

    assert is_open()
    with loopback.listening(str(tmp_path), path):
        assert not is_open()


def test_a_lock_has_one_holder_at_a_time(tmp_path):
    file, order = str(tmp_path / "lock"), []

    def second():
        with system.locked(file):
            order.append("second")

    with system.locked(file):
        waiting = threading.Thread(target=second)
        waiting.start()
        waiting.join(0.2)
        assert system.is_locked(file)
        order.append("first")
    waiting.join()
    assert (order, system.is_locked(file)) == (["first", "second"], False)
