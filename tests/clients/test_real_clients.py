"""An agent's whole session in each real client, with a scripted model and no network."""

import json
import os
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest
from packages import npm_install
from shop import opened

PORT = 8099
URL = f"http://127.0.0.1:{PORT}"
APPROVED = 'mcp_servers.codebridge.default_tools_approval_mode="approve"'
CART = "class Cart:\n    def total(self):\n        return 2\n\n\ndef pay(cart: Cart):\n    return cart.total()\n"


class RealClient(NamedTuple):
    package: str
    program: str
    arguments: list[str]
    prefix: str
    """Of the names of our tools."""
    shell: tuple[str, str]
    """Its tool, and that tool's argument."""
    env: dict[str, str]
    files: dict[str, str]
    """In the home folder."""


EMPTY_PROJECT = {"node_modules/.keep": "", "package.json": "{}", "package-lock.json": json.dumps(
    {"lockfileVersion": 3, "packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
)}  # fmt: skip
CLIENTS = {
    "codex": RealClient(
        "@openai/codex@0.177.4",
        ".bin/codex",
        ["exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust", "-c", APPROVED, "go"],
        "mcp__codebridge/",
        ("exec_command", "cmd"),
        {},
        {
            ".codex/config.toml": f"""
                model = "scripted"
                model_provider = "scripted"
                approval_policy = "never"
                chatgpt_base_url = "{URL}"
                check_for_update_on_startup = false
                analytics.enabled = false
                features = {{ plugins = false, apps = false }}
                model_providers.scripted = {{ name = "scripted", base_url = "{URL}/v1", wire_api = "responses" }}
            """
        },
    ),
    "gemini": RealClient(
        "@google/gemini-cli@0.72.0",
        ".bin/gemini",
        ["-m", "gemini-2.5-flash", "--yolo", "-p", "go"],
        "mcp_codebridge_",
        ("run_shell_command", "command"),
        {
            "GEMINI_API_KEY": "x",
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "METADATA_SERVER_DETECTION": "none",
        },
        {
            ".gemini/settings.json": json.dumps({
                "security": {"auth": {"selectedType": "gemini-api-key"}},
                "privacy": {"usageStatisticsEnabled": False},
                "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            })
        },
    ),
    "opencode": RealClient(
        "opencode-linux-x64@1.19.6",
        "opencode-linux-x64/bin/opencode",
        ["run", "--title", "t", "go"],
        "codebridge_",
        ("bash", "command"),
        {f"OPENCODE_DISABLE_{one}": "1" for one in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")},
        {
            **{f".config/opencode/{name}": text for name, text in EMPTY_PROJECT.items()},
            ".config/opencode/opencode.json": json.dumps({
                "model": "scripted/one",
                "provider": {
                    "scripted": {
                        "npm": "@ai-sdk/openai-compatible",
                        "options": {"baseURL": f"{URL}/v1", "apiKey": "x"},
                        "models": {"one": {}},
                    }
                },
            }),
        },
    ),
    "claude": RealClient(
        "@anthropic-ai/claude-code-linux-x64@2.1.358",
        "@anthropic-ai/claude-code-linux-x64/claude",
        ["-p", "go", "--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__codebridge"],
        "mcp__codebridge__",
        ("Bash", "command"),
        {
            "ANTHROPIC_API_KEY": "x",
            "ANTHROPIC_BASE_URL": URL,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "ENABLE_TOOL_SEARCH": "true",
        },
        {},
    ),
}  # fmt: skip


def files_in(*folders):
    return {file: file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()}


def texts_in(value):
    if isinstance(value, dict | list):
        return [text for one in (value.values() if isinstance(value, dict) else value) for text in texts_in(one)]
    return [value] if isinstance(value, str) else []


def converse(folder, client, program, shop, env, steps):
    """The tools that the model was first offered, and what was new to it after each step."""
    plan = {"command": [str(program), *client.arguments], "env": env, "cwd": str(shop.root), "port": PORT}
    (folder / "plan.json").write_text(json.dumps(plan | {"steps": steps}))
    isolated = ["unshare", "--net", *["--map-root-user"] * (os.getuid() != 0)]
    command = [*isolated, sys.executable, Path(__file__).with_name("scripted_model.py"), folder / "plan.json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stderr[-3000:]
    turns = [turn for turn in json.loads(done.stdout) if turn["tools"]]
    assert len(turns) == len(steps) + 1, done.stderr[-3000:]
    texts = [texts_in(turn["request"]) for turn in turns]
    news = ["\n".join(one for one in later if one not in earlier) for earlier, later in pairwise(texts)]
    return turns[0]["tools"], news


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=() if name == "opencode" else pytest.mark.clients) for name in CLIENTS]
)
def test_a_session_from_install_to_uninstall(tmp_path, name):
    client, home = CLIENTS[name], tmp_path / "home"
    program = npm_install(tmp_path / "client", client.package) / client.program
    home.mkdir()
    for path, text in client.files.items():
        (home / path).parent.mkdir(parents=True, exist_ok=True)
        (home / path).write_text(text)
    with opened(tmp_path) as shop:
        (shop.root / "lib").mkdir()
        (shop.root / "lib/cart.py").write_text(CART + CART.replace("Cart", "Bag").replace("pay", "weigh"))
        folders = (os.path.dirname(shutil.which(one)) for one in ("node", "git"))
        path = os.pathsep.join([*folders, "/usr/bin", "/bin"])
        env = {"HOME": str(home), "PATH": path, "SHELL": "/bin/bash", **shop.settings, **client.env}
        untouched = files_in(home)
        assert shop.run("install", name, "--hooks", "--scope", "user", env=env).returncode == 0
        written = {file for file, data in files_in(home).items() if untouched.get(file) != data}
        # A busy machine must not decide what a hook says, so the server is warm.
        assert [shop.run(*words, env=env).returncode for words in (["callers", "process"], ["check"])] == [0, 0]

        def shell(line):
            return client.shell[0], {client.shell[1]: line} | ({"description": "run"} if name == "opencode" else {})

        steps = [
            (f"{client.prefix}callers", {"symbols": ["process"]}),
            (f"{client.prefix}rename", {"symbol": "checkout", "new_name": "order_now", "apply": True}),
            shell("sed -i 's/process(order: Order)/process(order: Order, rate: int)/' orders.py && false"),
            shell("cd lib && grep -rnw total ."),
        ]
        tools, (called, renamed, edited, searched) = converse(tmp_path, client, program, shop, env, steps)

        assert {f"{client.prefix}{tool}" for tool in ("context", "callers", "check")} <= set(tools)
        assert "5 checkout: return process(Order())" in called
        assert "applied" in renamed
        assert "order_now()" in (shop.root / "test_api.py").read_text()
        assert re.search(r"codebridge: 1 new problem.*\napi.py:5 ", edited)
        assert "codebridge: these hits belong to 2 declarations" in searched
        advised = re.search(r"`(.* callers .*?)` lists the calls", searched)[1]
        followed = subprocess.run(["bash", "-lc", advised], env=env, cwd=shop.root, capture_output=True, text=True)
        assert ".total()" in followed.stdout

        assert shop.run("uninstall", name, env=env).returncode == 0
        left = files_in(home)
        assert not [file for file in written if re.search(rb'codebridge("|\]| hook)', left.get(file, b""))]
