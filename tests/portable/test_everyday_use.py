"""The command line, MCP and hooks, on one daemon, as a user has them."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import anyio
import psutil
from mcp import Client, StdioServerParameters
from shop import COMMAND, eventually, is_running


def callers(shop, selector, *arguments):
    answer = shop.ask("callers", selector, *arguments)
    assert answer["complete"], answer["gaps"]
    return [(row["path"], row["line"], row["confidence"]) for row in answer["results"][0]["callers"]]


def family_of(pid):
    return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]


def test_commands_share_one_daemon_see_edits_and_stop_it(shop):
    with ThreadPoolExecutor(3) as pool:
        daemons = list(pool.map(lambda _: shop.ask("status")["daemon"], range(3)))
    (pid,) = {daemon["pid"] for daemon in daemons}
    assert all(daemon["shared"] for daemon in daemons)
    assert callers(shop, "process") == [("api.py", 5, "resolved")]

    (shop.root / "Jobs").mkdir()
    (shop.root / "Jobs/nuit é.py").write_bytes("from orders import *\r\n\r\n'日本' and process(Order())\r\n".encode())
    (shop.root / "api.py").unlink()
    assert callers(shop, "process") == [("Jobs/nuit é.py", 3, "resolved")]
    assert callers(shop, f"{shop.root / 'orders.py'}:6", "--within", str(shop.root / "Jobs")) != []
    # Bytes, so that neither the encoding nor the line ends are mended on the way.
    printed = subprocess.run([*COMMAND, "callers", "process"], cwd=shop.root, env=shop.env, capture_output=True).stdout
    assert "'日本' and process(Order())\n".encode() in printed

    family = family_of(pid)
    assert shop.ask("status")["servers"][0]["pid"] in family
    assert shop.run("stop").stdout == f"stopped the daemon (pid {pid})\n"
    assert eventually(lambda: not any(map(is_running, family)))
    assert shop.run("cache", "clear").returncode == 0
    assert list(shop.cache.iterdir()) == []


def test_a_killed_daemon_takes_its_servers_along_and_comes_back(shop):
    (shop.root.parent / "servers.toml").write_text('[languages.python]\nserver = "pylsp"\n')
    assert callers(shop, "process") == [("api.py", 5, "resolved")]
    status = shop.ask("status")
    family = family_of(status["daemon"]["pid"])
    assert status["servers"][0]["pid"] in family
    psutil.Process(family[0]).kill()
    assert eventually(lambda: not any(map(is_running, family)))
    assert shop.ask("status")["daemon"]["shared"]


def test_an_mcp_session_uses_the_daemon_of_the_command_line(shop):
    pid = shop.ask("status")["daemon"]["pid"]
    # Only the settings, beside the few variables that a client passes on by itself.
    started = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", "--root", str(shop.root)], env=shop.settings
    )

    async def talk():
        async with Client(started) as client:
            return await client.call_tool("callers", {"symbols": ["process"]})

    assert "return process(Order()) # café" in anyio.run(talk).content[0].text
    status = shop.ask("status")
    assert (status["daemon"]["pid"], [server["language"] for server in status["servers"]]) == (pid, ["python"])


def test_hooks_warm_the_daemon_and_add_what_grep_misses(shop):
    (shop.root / "jobs.py").write_text("from orders import Order, process as run\n\nrun(Order())\n")
    settings = [word for name, value in shop.settings.items() for word in ("--env", f"{name}={value}")]
    # A busy machine must not decide what a hook says.
    patient = (
        "from bridge.front.hooks import respond; from bridge.front.cli import main;"
        "respond._WORK_SECONDS = respond._LAST_SECONDS = 120; main()"
    )

    def reply(**event):
        command = [sys.executable, "-c", patient, "hook", "claude", *settings]
        event = json.dumps({"cwd": str(shop.root)} | event)
        return subprocess.run(command, input=event, capture_output=True, text=True, check=True).stdout

    assert reply(hook_event_name="SessionStart") == ""
    assert eventually(lambda: shop.ask("status")["servers"])
    said = reply(hook_event_name="PostToolUse", tool_name="Grep", tool_input={"pattern": "process"})
    assert "through another name): jobs.py:3" in said
