"""A client that is not ours, the official TypeScript SDK, lists and calls every tool."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from packages import npm_install
from shop import COMMAND

from bridge.base.verbs import VERBS

SDK = "@modelcontextprotocol/client@2.6.0"
CALLS = {
    "find": ({"symbols": ["process"]}, "orders.py"),
    "show": ({"symbols": ["process"]}, "return order.total()"),
    "callers": ({"symbols": ["process"]}, "checkout"),
    "references": ({"symbols": ["Order"]}, "api.py"),
    "callees": ({"symbols": ["process"]}, "Order.total"),
    "implementations": ({"symbols": ["Order"]}, "0 implementations"),
    "trace": ({"symbols": ["checkout", "Order.total"]}, "process"),
    "impact": ({"symbols": ["Order.total"]}, "checkout"),
    "tests": ({"symbols": ["process"]}, "test_checkout"),
    "owners": ({"symbols": ["process"]}, "dev"),
    "changes": ({"symbols": ["process"]}, "start"),
    "routes": ({}, "0 routes"),
    "diagnostics": ({"paths": ["api.py"]}, "complete"),
    "check": ({}, "HEAD"),
    "unused": ({}, "unused"),
    "cycles": ({}, "no cycles"),
    "rename": ({"symbol": "process", "new_name": "handle"}, "+def handle("),
    "move": ({"symbols": ["orders.py"], "destination": "sales.py"}, "rename to sales.py"),
    "signature": ({"symbol": "process", "add": ["fast=False"]}, "fast=False"),
    "remove": ({"symbols": ["test_checkout"]}, "-def test_checkout"),
    "outline": ({"paths": ["orders.py"]}, "total"),
    "search": ({"words": "checkout"}, "api.py"),
    "context": ({"task": "the total of an order"}, "def total"),
    "graph": ({"symbols": ["process"]}, "-->"),
    "status": ({}, "3 files"),
}


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdk")
    npm_install(folder, SDK)
    return shutil.copy(Path(__file__).with_name("call_every_tool.mjs"), folder)


@pytest.mark.parametrize("mode", ["legacy", {"pin": "2026-07-28"}], ids=["handshake", "stateless"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_every_tool_answers(shop, script, transport, mode):
    with ExitStack() as stack:
        plan = {"mode": mode, "calls": {name: arguments for name, (arguments, _) in CALLS.items()}}
        if transport == "http":
            plan["url"], plan["token"] = stack.enter_context(shop.over_http("--tools", "all"))
        else:
            plan["command"] = [*COMMAND, "mcp", "--tools", "all"]
        output = subprocess.check_output(["node", script, json.dumps(plan)], cwd=shop.root, env=shop.env, timeout=300)
    heard = json.loads(output)
    assert "instead of grep" in heard["instructions"]
    assert list(heard["results"]) == list(VERBS)
    texts = {name: result["content"][0]["text"] for name, result in heard["results"].items()}
    wrong = {
        name for name, result in heard["results"].items() if result["isError"] or CALLS[name][1] not in texts[name]
    }
    assert {name: texts[name] for name in wrong} == {}
