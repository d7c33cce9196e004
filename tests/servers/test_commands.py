"""servers.toml, and the commands servers, trust, doctor and diagnostics."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from bridge.base import config
from bridge.base.errors import UsageError
from bridge.front.cli import main

CHOICE = '# café\n[languages.python]\nserver = "pyright"\n'
FAKE_NPM = """#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/node_modules/.bin"
echo "$3" >> "$2/../../asked"
cp "$0" "$2/node_modules/.bin/mine"
{rest}
"""
OWN_SERVER = """
[languages.ruby]
server = "mine"
[servers.mine]
command = ["mine"]
install = { version = "1.2", npm = ["mine@{version}"], by_hand = "gem install mine" }
"""


@pytest.fixture
def settings(tmp_path, environment):
    return tmp_path / "servers.toml"


@pytest.fixture
def command(repo, monkeypatch, capsys):
    monkeypatch.chdir(repo.root)

    def run(*arguments):
        code = main(list(arguments))
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def npm(tmp_path, settings, monkeypatch):
    """Puts a stand-in for the registry's client on PATH. It installs a program, then does the rest."""
    monkeypatch.setenv("CODEBRIDGE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", f"{tmp_path / 'tools'}{os.pathsep}{os.environ['PATH']}")
    settings.write_text(OWN_SERVER)
    (tmp_path / "tools").mkdir()

    def behave(rest):
        (tmp_path / "tools/npm").write_text(FAKE_NPM.format(rest=rest))
        (tmp_path / "tools/npm").chmod(0o755)

    return behave


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
def test_it_is_merged_and_kept_however_it_was_saved(settings, command, repo, encoding, line_end):
    settings.write_bytes(CHOICE.replace("\n", line_end).encode(encoding))
    assert command("trust")[0] == 0
    loaded = config.load(str(settings))
    assert (loaded.languages["python"].server, loaded.language_of("a.pyi")) == ("pyright", "python")
    assert loaded.trusts(str(repo.root))
    assert set(CHOICE.splitlines()) < set(settings.read_bytes().decode(encoding).split(line_end))


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[servers.ty\n", "line 1"),
        ('[servers.ty]\ncomand = ["ty"]', "servers.ty.comand: unknown key: did you mean command?"),
        ('[server.ty]\ncommand = ["ty"]', "server: unknown key: did you mean servers?"),
        ('[servers.ty]\ncommand = "ty server"', "servers.ty.command: expected `array`, got `str`"),
        ("[servers.ty]\ncommand = []", "servers.ty.command: expected `array` of length >= 1"),
        ("[servers.mine]\ncompiler = true", "servers.mine.command: this key is required"),
        ("[servers.gopls.install]\nversion = 1", "servers.gopls.install.version: expected `str`"),
        ('[servers.ty]\nunbound_errors = "("', "servers.ty: unbound_errors is not a regular expression"),
        ('[languages.python]\nserver = "mypy"', "languages.python.server: there is no server 'mypy': choose from ty,"),
        ('[languages.python]\nextensions = ["py"]', "languages.python.extensions[0]"),
        ('languages = "python"', "languages: expected `table`"),
        ('trusted = ["."]', "trusted: '.' is relative"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(settings, toml, message):
    settings.write_text(toml)
    with pytest.raises(UsageError, match=f"^{re.escape(str(settings))}.*{re.escape(message)}"):
        config.load(str(settings))


def test_the_manual_has_every_key_and_its_examples_load(settings):
    manual = (Path(__file__).parents[2] / "docs/configuration.md").read_text(encoding="utf-8")
    tables = (config.Config, config.Server, config.Ready, config.Probe, config.Install, config.Resources)
    assert [
        key for table in tables for key in table.__struct_fields__ if not re.search(rf"`[\w.[]*{key}\b", manual)
    ] == []
    for example in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL):
        settings.write_text(example)
        assert config.load(str(settings)).servers


def test_trust_covers_the_folders_inside_until_it_is_revoked(settings, command, repo):
    repo.write({"inner/a.py": ""})
    assert not repo.bridge.status().trusted
    command("trust")
    written = settings.read_bytes()
    assert "already" in command("trust")[1]
    assert settings.read_bytes() == written
    assert repo.bridge.status().trusted
    assert not config.load(str(settings)).trusts(f"{repo.root} 2")
    code, said = command("trust", "inner", "--revoke")
    assert (code, "inside a trusted folder" in said) == (2, True)
    command("trust", "--revoke")
    assert not repo.bridge.status().trusted


def test_trust_leaves_a_broken_file_alone_and_refuses_a_missing_folder(settings, command):
    assert command("trust", "nowhere")[0] == 2
    settings.write_text("[broken")
    code, said = command("trust")
    assert (code, str(settings) in said, settings.read_text()) == (2, True, "[broken")


def test_servers_shows_what_is_missing_and_installs_it_once(command, npm, repo, tmp_path):
    npm("")
    repo.write({"a.rb": "", "b.rb": "", "c.py": "", "d.sh": ""})
    assert [
        (row["languages"], row["state"], row["fix"]) for row in json.loads(command("servers", "--json")[1])["servers"]
    ] == [
        (["ruby"], "missing", "codebridge servers install ruby"),
        (["python"], "installed", ""),
        (["bash"], "none", ""),
    ]
    for _ in range(2):
        code, said = command("servers", "install")
        assert (code, f"ruby  mine: {tmp_path}/data/servers/mine-1.2/" in said) == (0, True)
    assert (tmp_path / "data/asked").read_text() == "mine@1.2\n"


def test_a_failed_installation_says_why_and_leaves_nothing(command, npm, tmp_path):
    npm("echo no such package; exit 7")
    code, said = command("servers", "install", "ruby")
    assert code == 2
    assert "npm exited with code 7\n  no such package\nTo install it yourself: gem install mine" in said
    assert not (tmp_path / "data/servers/mine-1.2").exists()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_installation_is_not_used(command, npm, stop):
    npm(f"kill -{stop.value} $PPID; sleep 100")
    done = subprocess.run(
        [sys.executable, "-m", "bridge", "servers", "install", "ruby"],
        capture_output=True,
        timeout=60,
        # A shell's background job ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert b"Traceback" not in done.stderr
    assert "is missing" in command("servers", "list", "ruby")[1]
    npm("")
    assert "ruby  mine: " in command("servers", "install", "ruby")[1]


@pytest.mark.parametrize(("name", "message"), [("cobol", "neither a language nor a server"), ("bash", "has no server")])
def test_a_name_that_cannot_be_installed(command, name, message):
    code, said = command("servers", "install", name)
    assert (code, message in said) == (2, True)


def test_doctor_gives_each_language_s_health_and_the_fixes(command, npm, repo):
    repo.write({
        "requirements.txt": "requests\n",
        "a.py": "import requests\ndef f(): ...\nf()\nf()\nf()\nrequests.get()\n",
        "b.rb": "work()\n",
        "c.sh": "",
    })  # fmt: skip
    code, said = command("doctor", "--no-daemon")
    assert code == 3
    assert re.search(r"python  1 file, ty \d+\.\d+\S* ready, 75% of 4 sampled calls bound\n", said)
    assert said.count("no Python environment was found") == 1
    assert "mine is not installed; fix: codebridge servers install ruby" in said
    assert "bash  1 file, syntax only" in said


def test_diagnostics_are_of_the_changed_files_unless_others_are_named(command, repo):
    repo.write({"lib.py": "def work(): ...\n", "old.py": "missing\n", "notes.md": ""}).commit()
    assert "no source file is new or edited" in command("diagnostics", "--no-daemon")[1]
    repo.write({"new.py": "from lib import work\n'😀', work(1)\n"})
    code, said = command("diagnostics", "--no-daemon")
    assert code == 0, said
    assert re.match(
        r"changed files  1 error in 1 file checked, complete, .*\n.* were not checked.*\nnew.py\n  2:11 error: Too many",
        said,
    )
    assert [row.path for row in repo.result("diagnostics", ".").diagnostics] == ["new.py", "old.py"]
    assert [row.path for row in repo.result("diagnostics", "*.py", exclude="new.py").diagnostics] == ["old.py"]
    repo.write({"lib.py": "def work(count): ...\n"})
    assert repo.result("diagnostics", "new.py").diagnostics == ()


@pytest.mark.parametrize(
    ("paths", "message"), [("gone.py", "does not exist"), ("../a.py", "outside"), ("notes.md", "not in a language")]
)
def test_diagnostics_of_a_bad_path(repo, paths, message):
    with pytest.raises(UsageError, match=message):
        repo.write({"notes.md": "text"}).bridge.diagnostics(paths)


def test_diagnostics_never_call_an_unchecked_file_clean(repo):
    answer = repo.write({"a.sh": "func (\n"}).bridge.diagnostics()
    assert ([gap.reason for gap in answer.gaps], answer.results[0].checked) == (["no_server"], 0)
    shutil.rmtree(repo.root / ".git")
    with pytest.raises(UsageError, match="without git"):
        repo.bridge.diagnostics()
