"""MCP, through the official Python client."""

import argparse
import http.client
import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError
from shop import COMMAND

from bridge import UsageError
from bridge.base import verbs
from bridge.base.records import Answer, Progress
from bridge.base.tokens import estimate
from bridge.front import options
from bridge.front.cli import mcp
from bridge.front.guidance import INSTRUCTIONS
from bridge.front.mcp import greeting, server, tools
from bridge.front.mcp.arguments import understood
from bridge.front.mcp.calls import ToolCalls


def call_each(shop, calls, *arguments, cwd=None, **env):
    started = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp", *arguments], env=shop.env | env, cwd=cwd
    )

    async def talk():
        async def call(name, values):
            try:
                return await client.call_tool(name, values)
            except MCPError as error:
                return error

        async with Client(started) as client:
            return [await call(name, values) for name, values in calls]

    return anyio.run(talk)


def test_the_default_list_is_small_and_flat():
    listed = tools.listing([])
    assert {"callers", "implementations", "impact", "changes", "tests", "owners", "context"} < {*tools.DEFAULT_TOOLS}
    assert len(listed) == 19
    assert {"check", "trace", "routes"} < {tool["name"] for tool in listed}
    assert estimate(json.dumps(listed)) < 3500
    assert len(json.dumps(listed)) < 3500 * 3
    assert len(INSTRUCTIONS.encode()) < 2000
    for tool in listed:
        assert set(tools.DEFAULT_TOOLS[tool["name"]].split()) < set(tool["inputSchema"]["properties"])
    for tool in tools.listing(tools.chosen_tools(["all"])):
        assert tool["annotations"]["readOnlyHint"] == (tool["name"] not in ("rename", "move", "signature", "remove"))
        assert all(isinstance(each["type"], str) for each in tool["inputSchema"]["properties"].values())


@pytest.mark.parametrize(
    ("sent", "meant"),
    [
        ({"symbols": '["a", "b"]', "limit": "5", "all": "True"}, verbs.Callers(["a", "b"], limit=5, all=True)),
        ({"symbol": "a", "depth": 2.0, "within": None, "rank": ""}, verbs.Callers(["a"], depth=2)),
        ({"symbols": "['a']", "rank": "Recent", "timeout": "1.5"}, verbs.Callers(["a"], rank="recent", timeout=1.5)),
        ({"path": "[id].tsx"}, verbs.Outline(["[id].tsx"])),
        ({"diff": "true"}, verbs.Impact(diff=True)),
        ({"diff": "HEAD~2"}, verbs.Impact(diff="HEAD~2")),
        ({"query": ["retry"]}, verbs.Search("retry")),
    ],
)
def test_arguments_are_read_as_the_model_meant_them(sent, meant):
    assert options.build(type(meant), understood(type(meant), sent)) == meant


@pytest.mark.parametrize("sent", [{"limit": "many"}, {"limit": "inf"}, {"limit": 1.5}, {"within": [1]}, {"all": "2"}])
def test_what_makes_no_sense_is_refused(sent):
    with pytest.raises(UsageError, match=f"bad {next(iter(sent))}"):
        options.build(verbs.Callers, understood(verbs.Callers, {"symbols": "a", **sent}))


def test_answers_are_text_and_errors_say_what_to_call_next(shop):
    calls = [("callers", {"symbols": "process"}), ("status", {}), ("callers", {"deep": 1}), ("fly", {})]
    found, unlisted, error, unknown = call_each(shop, calls, CLAUDE_PROJECT_DIR=str(shop.root))
    assert (found.content[0].text, found.structured_content) == (shop.run("callers", "process").stdout, None)
    assert not unlisted.is_error
    assert (error.is_error, "Call again" in error.content[0].text) == (True, True)
    assert unknown.code == -32602


def test_started_in_the_home_folder_it_asks_for_a_root(shop, tmp_path):
    calls = [("find", {"symbols": "process"}), ("find", {"symbols": "process", "root": str(shop.root)}), ("show", {})]
    refused, found, unoffered = call_each(
        shop, calls, "--tools", "find", "--no-daemon", cwd=tmp_path, HOME=str(tmp_path)
    )
    assert (refused.is_error, "`root`" in refused.content[0].text) == (True, True)
    assert "orders.py" in found.content[0].text
    assert "the tools are find" in unoffered.message


@pytest.mark.parametrize("protocol", greeting.VERSIONS)
def test_the_greeting_says_what_the_sdk_would_and_once(shop, protocol):
    about = {"protocolVersion": protocol, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    calls = [
        {"id": 0, "method": "initialize", "params": about},
        {"method": "notifications/initialized"},
        {"id": 1, "method": "tools/list"},
        {"id": 2, "method": "tools/list"},
    ]

    def replies(*first):
        command = [sys.executable, "-X", "importtime", *COMMAND[1:], "mcp"]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=shop.root, env=shop.env, bufsize=0, **streams) as running:
            said, has_sdk = [], False
            for call in (*first, *calls):
                running.stdin.write(json.dumps({"jsonrpc": "2.0", **call}).encode() + b"\n")
                while "id" in call and not (line := running.stdout.readline()).startswith(b"{"):
                    has_sdk |= line.rstrip().endswith(b" mcp")
                said += [(json.loads(line), has_sdk)] if "id" in call else []
            running.communicate()
        return said[len(first) :]

    ours, theirs = replies(), replies({"id": "p", "method": "ping"})
    assert [has_sdk for _, has_sdk in (*ours, *theirs)] == [False, False, True, True, True, True]
    assert [reply for reply, _ in ours] == [reply for reply, _ in theirs]


def test_ctrl_c_ends_the_server_while_its_input_is_open(shop):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "mcp"], cwd=shop.root, env=shop.env, bufsize=0, **pipes) as running:
        running.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        running.stdout.readline()
        running.send_signal(signal.SIGINT)
        assert (running.wait(30), running.stderr.read()) == (-signal.SIGINT, b"")


class SlowSession:
    def __init__(self):
        self.verb, self.finish = None, anyio.Event()

    async def ask_async(self, verb, roots, on_progress):
        self.verb = verb
        on_progress(Progress(stage="indexing", done=1, total=2))
        await self.finish.wait()
        return Answer(root=roots[0], complete=True, notes=(), gaps=(), results=())


def test_a_long_call_reports_progress_and_ends_before_clients_give_up(monkeypatch):
    monkeypatch.setattr(server, "_PROGRESS_SECONDS", 0.01)
    heard = []

    async def talk():
        session = SlowSession()

        async def on_progress(progress, total, message):
            heard.append(message)
            session.finish.set()

        async with Client(server.new_server(ToolCalls(session, ["/shop"], [], confined=False), [])) as client:
            await client.call_tool("find", {"symbols": "a", "timeout": 600}, progress_callback=on_progress)
            session.finish = anyio.Event()
            monkeypatch.setattr(server, "_LAST_SECONDS", 0.05)
            return session.verb.timeout, await client.call_tool("find", {"symbols": "a"})

    timeout, late = anyio.run(talk)
    assert (heard[0], timeout < 45) == ("indexing 1/2", True)
    assert "INCOMPLETE\nCall `find` again" in late.content[0].text


def test_a_patch_is_written_unless_the_server_is_read_only(shop):
    call = [("signature", {"symbol": "process", "add": "log=False", "pass": "log=True", "apply": True})]
    (refused,) = call_each(shop, call, "--read-only", "--root", str(shop.root))
    assert (refused.is_error, "--read-only" in refused.content[0].text) == (True, True)
    assert all(tool["annotations"]["readOnlyHint"] for tool in tools.listing([], writes=False))
    assert not any("log=" in one.read_text() for one in shop.root.rglob("*.py"))
    (done,) = call_each(shop, call, "--root", str(shop.root))
    assert ("applied" in done.content[0].text, "diff --git" in done.content[0].text) == (True, False)
    assert any("log=True" in one.read_text() for one in shop.root.rglob("*.py"))


@pytest.mark.parametrize(("options", "writes"), [((), False), (("--allow-writes",), True)])
def test_http_writes_only_if_allowed(options, writes):
    parser = argparse.ArgumentParser()
    mcp.add_arguments(parser)
    assert (mcp.refusal_of(parser.parse_args(["--http", *options])) == "") == writes


def test_http_serves_only_its_roots_to_local_holders_of_the_token(shop, tmp_path):
    def post(root=None, **headers):
        address = urlsplit(url)
        connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
        about = {"protocolVersion": "2026-07-28", "clientCapabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
        meta = {f"io.modelcontextprotocol/{key}": value for key, value in about.items()}
        params = {"name": "find", "arguments": {"symbols": ["process"], "root": root}, "_meta": meta}
        usual = {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": "2026-07-28",
            "Mcp-Method": "tools/call",
            "Mcp-Name": "find",
        }
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        connection.request("POST", address.path, body, usual | headers)
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    with shop.over_http() as (url, token):
        assert url.startswith("http://127.0.0.1:")
        assert "orders.py" in post(Origin="http://localhost:3000")[1]
        assert [post(Authorization=given)[0] for given in ("", "Bearer wrong", "Bearer é")] == [401] * 3
        assert [post(Origin=given)[0] for given in ("http://localhost.example.com", "null")] == [403] * 2
        assert post(Host="example.com")[0] == 403
        assert ["is not served here" in post(root=root)[1] for root in (str(tmp_path), "..")] == [True] * 2
