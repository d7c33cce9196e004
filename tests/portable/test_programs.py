"""Finding, starting and ending other programs. The rules of Windows are checked on every system."""

import os
import subprocess
import sys
import threading

import psutil
import pytest
from shop import eventually, is_running

from bridge.base import executables, system

SHIM = (
    'IF EXIST "%dp0%\\node.exe" (\r\n  SET "_prog=%dp0%\\node.exe"\r\n) ELSE (\r\n  SET "_prog=node"\r\n)\r\n'
    '"%_prog%"  "%dp0%\\..\\server\\cli.js" %*\r\n'
)


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr(executables, "_WINDOWS", True)


def program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o755)
    return str(path)


def test_a_program_is_never_taken_from_the_working_folder(tmp_path, monkeypatch, as_on_windows):
    program(tmp_path / "repo/git.exe")
    program(tmp_path / "repo/bin/git.exe")
    installed = program(tmp_path / "tools/git.exe")
    monkeypatch.chdir(tmp_path / "repo")
    relative = os.pathsep.join(["", ".", "bin"])
    assert executables.find("git", f'{relative}{os.pathsep}"{tmp_path / "tools"}"') == installed
    assert executables.find("./git", relative) is None
    with pytest.raises(FileNotFoundError, match="git is not installed"):
        executables.command(["git", "status"], relative)


def test_an_npm_shim_is_gone_around(tmp_path, as_on_windows):
    program(tmp_path / "modules/.bin/server", "#!/bin/sh\n")
    program(tmp_path / "modules/.bin/server.cmd", SHIM)
    node = program(tmp_path / "node/node.exe")
    search_path = os.pathsep.join([str(tmp_path / "modules/.bin"), str(tmp_path / "node")])
    script = str(tmp_path / "modules/server/cli.js")
    assert executables.command(["server", "R&D"], search_path) == [node, script, "R&D"]


@pytest.mark.parametrize("argument", ["R&D", "a|b", "100%", 'say "hi"', "two\nlines"])
def test_a_batch_file_is_given_nothing_that_its_shell_would_misread(tmp_path, as_on_windows, argument):
    batch = program(tmp_path / "tool.bat")
    assert executables.command(["tool", "C:/Program Files (x86)/R&D"], str(tmp_path))[0] == batch
    with pytest.raises(OSError, match="would misread"):
        executables.command(["tool", argument], str(tmp_path))


def test_a_childs_own_children_end_when_we_are_killed():
    sleeper = "import time; time.sleep(60)"
    child = (
        "import subprocess, sys; input();"
        f"print(subprocess.Popen([sys.executable, '-c', {sleeper!r}]).pid, flush=True); {sleeper}"
    )
    holder = (
        "import os, subprocess, sys, time; from bridge.base import system\n"
        f"child = subprocess.Popen([sys.executable, '-c', {child!r}], stdin=-1, stdout=-1, start_new_session=True)\n"
        "with system.process_family(child.pid):\n"
        "    os.write(child.stdin.fileno(), b'\\n')\n"
        "    print(os.getpid(), child.pid, int(child.stdout.readline()), flush=True); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", holder], stdout=subprocess.PIPE) as process:
        ours, *family = map(int, process.stdout.readline().split())
        assert len(family) == 2 and all(map(is_running, family))
        psutil.Process(ours).kill()
    assert eventually(lambda: not any(map(is_running, family)))


def test_a_file_is_replaced_although_someone_is_reading_it(tmp_path):
    (tmp_path / "settings").write_text("old")
    (tmp_path / "draft").write_text("new")
    with (tmp_path / "settings").open() as reader:
        threading.Timer(0.1, reader.close).start()
        system.replace_file(tmp_path / "draft", tmp_path / "settings")
    assert (tmp_path / "settings").read_text() == "new"
