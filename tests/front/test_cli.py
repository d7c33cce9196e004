"""The command line, as a whole command."""

import os
import pty
import re
import shlex
import subprocess
import sys
from contextlib import suppress

import platformdirs
import pytest
from shop import COMMAND

from bridge.base import system, verbs
from bridge.front import options
from bridge.front.cli import main
from bridge.front.cli.dispatch import summaries
from bridge.front.cli.parser import parse


def parsed(line):
    name, *arguments = shlex.split(line)
    verb = (verbs.VERBS | verbs.COMMANDS)[name]
    values = parse(verb, arguments)
    return options.build(verb, {field: values[field] for field in verb.__struct_fields__ if field in values})


@pytest.mark.parametrize(
    ("line", "verb"),
    [
        ("callers a --depth 2 b", verbs.Callers(["a", "b"], depth=2)),
        ("callers a --within x y --within z --all", verbs.Callers(["a"], all=True, within=["x", "y", "z"])),
        ("search retry a payment", verbs.Search("retry a payment")),
        ("search --limit 5 -- --pdb fails", verbs.Search("--pdb fails", limit=5)),
        ("impact --diff", verbs.Impact(diff=True)),
        ("impact --diff main...HEAD", verbs.Impact(diff="main...HEAD")),
        ("rename a b", verbs.Rename("a", "b")),
        ("outline", verbs.Outline()),
    ],
)
def test_arguments_become_the_verbs_fields(line, verb):
    assert parsed(line) == verb


@pytest.mark.parametrize("name", summaries())
def test_every_command_has_help_with_an_example(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    examples = capsys.readouterr().out.partition("examples:\n")[2].splitlines()
    assert any(f"codebridge {name}" in line for line in examples)
    for line in examples if name in verbs.VERBS else ():
        assert parsed(line.split("codebridge ")[1].split(" | ")[0].split(" > ")[0]).verb_name() == name


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("calers a", "Did you mean 'callers'?"),
        ("callers", "needs symbols"),
        ("callers a --limit -1", "bad limit -1"),
        ("callers a --depth 99", "<= 12"),
        ("callers a --timeout nan", "bad timeout"),
        ("callers a --rank best", "invalid choice"),
        ("callers a --deep 2", "unrecognized arguments"),
        ("rename a", "needs new_name"),
        ("status now", "unrecognized arguments: now"),
        ("mcp --tools fly", "'fly' is not a tool"),
    ],
)
def test_bad_usage_is_exit_2_with_the_cause(line, cause, capsys, environment):
    assert main(line.split()) == 2
    output = capsys.readouterr()
    assert (output.out, cause in output.err) == ("", True)


def test_exit_codes(shop, tmp_path):
    assert shop.run("callers", "test_checkout").returncode == 0
    assert shop.run("callers", "process", "nothing_like_it").returncode == 1
    assert shop.run("callers", "process", "--root", "missing").returncode == 2
    (tmp_path / "servers.toml").write_text('[servers.ty]\ncommand = ["no-such-server"]')
    serverless = shop.env | {"CODEBRIDGE_SERVERS": str(tmp_path / "servers.toml")}
    assert shop.run("callers", "process", "nothing_like_it", env=serverless).returncode == 3


def test_the_root_is_the_repository_around_the_working_folder(shop):
    assert shop.ask("find", "process", cwd=shop.root / ".git")["root"] == str(shop.root)
    assert "orders.py" in shop.run("--root", "shop", "find", "process", cwd=shop.root.parent).stdout


def test_a_repositorys_modules_are_not_imported(shop, tmp_path):
    (tmp_path / "socket.py").write_text("raise SystemExit('imported')")
    assert shop.run("status", "--root", str(shop.root), cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    ("extra", "heavy"),
    [
        ("--json", {"typing", "msgspec", "argparse", "socket", "re"}),
        (
            "--verbose",
            {"anyio", "asyncio", "rich", "mcp", "psutil", "subprocess", "bridge.base.config", "bridge.service.engine"},
        ),
    ],
    ids=["relayed", "local"],
)
def test_a_warm_command_imports_nothing_heavy(shop, extra, heavy):
    shop.run("status")
    done = shop.run("callers", "process", extra, env=shop.env | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "checkout" in done.stdout
    assert "bridge.base.system" in imported
    assert imported & heavy == set()


@pytest.mark.parametrize(
    "line",
    [
        "callers process nothing",
        "show process --json",
        "rename process handle",
        "find a --within ..",
        "find --root . é",
    ],
)
def test_a_relayed_command_prints_what_a_local_one_does(shop, line):
    shop.run("status")
    relayed, local = shop.run(*line.split()), shop.run(*line.split(), "--verbose")
    unexplained = re.sub(r"\S+ s in the daemon\nlog: .*\n", "", local.stderr)
    assert (relayed.returncode, relayed.stdout, relayed.stderr) == (local.returncode, local.stdout, unexplained)


@pytest.mark.parametrize("base", ["/scratch", "relative", ""])
def test_our_folders_are_the_platforms(monkeypatch, base):
    monkeypatch.setenv("XDG_CACHE_HOME", base)
    monkeypatch.setenv("XDG_CONFIG_HOME", base)
    assert system.user_folder("cache", "app") == platformdirs.user_cache_dir("app")
    assert system.user_folder("config", "app") == platformdirs.user_config_dir("app")


def test_a_closed_pipe_is_quiet(shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*COMMAND, "status"], cwd=shop.root, env=shop.env, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_ascii_terminal_gets_escapes_and_json_stays_utf_8(shop):
    ascii_only = shop.env | {"PYTHONIOENCODING": "ascii"}
    assert "caf\\xe9" in shop.run("callers", "process", env=ascii_only).stdout
    assert "café" in shop.run("callers", "process", "--json", env=ascii_only).stdout


def test_colour_on_a_terminal_only(shop):
    def on_terminal(**env):
        ours, theirs = pty.openpty()
        env = shop.env | {"TERM": "xterm", "NO_COLOR": ""} | env
        subprocess.run([*COMMAND, "callers", "process"], cwd=shop.root, env=env, stdout=theirs, check=True)
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:
            while part := screen.read(4096):
                shown += part
        return shown

    assert b"\x1b[35mapi.py\x1b[0m" in on_terminal()
    assert b"\x1b" not in on_terminal(NO_COLOR="1")
    assert "\x1b" not in shop.run("callers", "process").stdout


def test_the_progress_bar_shows_the_stage(monkeypatch, capsys):
    from bridge.base.records import Progress
    from bridge.front.cli import terminal

    monkeypatch.setattr(terminal, "_QUIET_SECONDS", -1)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with terminal.progress_bar() as on_progress:
        on_progress(Progress(stage="indexing", done=3, total=8))
    assert "indexing" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("call", "callers callees"),
        ("callers total --ra", "--rank"),
        ("callers total --rank re", "recent relevance"),
        ("install cu", "cursor"),
    ],
)
def test_bash_completion(typed, offered, capsys):
    main(["completion", "bash"])
    words = f"COMP_WORDS=(codebridge {typed}); COMP_CWORD={len(typed.split())}"
    script = f'{capsys.readouterr().out}\n{words}; _codebridge; echo "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered
