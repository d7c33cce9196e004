"""One real daemon, and clients whose environments differ from that of the client that started it."""

import json
import os
import subprocess
import sys

import pytest

from bridge.base.folders import data_folder


@pytest.fixture
def ask(repo):
    def run(*arguments, **variables):
        command = [sys.executable, "-m", "bridge", *arguments]
        done = subprocess.run(command, cwd=repo.root, env=os.environ | variables, capture_output=True, text=True)
        return done.stdout

    yield lambda *arguments, **variables: json.loads(run(*arguments, "--json", **variables))
    run("stop")


def test_the_first_clients_environment_decides_no_later_answer(repo, ask, tmp_path):
    repo.write({"go.mod": "module example.com/app\n\ngo 1.22\n", "a.go": "package app\nfunc B() { Work() }\n"})
    repo.write({f"w_{system}.go": "package app\nfunc Work() {}\n" for system in ("linux", "plan9")})
    repo.commit(author="ann", date="2020-01-01T12:00:00Z")
    first = {"PATH": str(tmp_path), "CODEBRIDGE_ONLY_PATH": "1", "GOOS": "plan9", "ODD": os.fsdecode(b"\xff")}
    first |= {"CODEBRIDGE_DATA": str(tmp_path / "no servers"), "TZ": "EAST-13"}
    assert [gap["reason"] for gap in ask("callees", "B", **first)["gaps"]] == ["server_missing"]
    daemon = ask("status", **first)["daemon"]["pid"]

    answer = ask("callees", "B")
    assert ([row["callee"] for row in answer["results"][0]["callees"]], answer["gaps"]) == (["w_linux.go::Work"], [])
    assert [row["author"] for row in ask("owners", "B")["results"][0]["authors"]] == ["ann"]
    since = ("changes", "a.go", "--since", "2020-01-02")
    assert [ask(*since, TZ=zone)["results"][0]["total"] for zone in ("UTC", "EAST-13")] == [0, 1]

    (server,) = ask("status")["servers"]
    assert ask("callees", "B", PATH=f"{os.environ['PATH']}:/nowhere", CODEBRIDGE_DATA=data_folder())["complete"]
    status = ask("status")
    assert (status["daemon"]["pid"], [each["pid"] for each in status["servers"]]) == (daemon, [server["pid"]])


def test_each_client_has_its_own_ignore_rules(repo, ask, tmp_path):
    repo.write({"kept.py": "def work(): ...\n", "draft.py": "def work(): ...\n"})
    repo.write({tmp_path / "settings/git/ignore": "draft.py\n"})
    ignoring = {"XDG_CONFIG_HOME": str(tmp_path / "settings")}
    assert [ask("find", "work", **client)["results"][0]["total"] for client in (ignoring, {}, ignoring)] == [1, 2, 1]
