"""A tiny repository with a cache folder of its own, for tests that start and stop real daemons."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil

COMMAND = [sys.executable, "-m", "bridge"]
FILES = {
    "orders.py": "class Order:\n    def total(self):\n        return 1\n\n\ndef process(order: Order):\n"
    "    return order.total()\n",
    "api.py": "from orders import Order, process\n\n\ndef checkout():\n    return process(Order())  # café\n",
    "test_api.py": "from api import checkout\n\n\ndef test_checkout():\n    assert checkout()\n",
}


class Shop:
    def __init__(self, folder, git=True):
        self.root, self.cache = folder / "shop", folder / "cache"
        self.settings = {"CODEBRIDGE_CACHE": str(self.cache), "CODEBRIDGE_SERVERS": str(folder / "servers.toml")}
        self.root.mkdir()
        for name, text in FILES.items():
            (self.root / name).write_text(text, encoding="utf-8")
        if not git:
            (self.root / ".git").mkdir()
            return
        git = ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com"]
        for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "start"]):
            subprocess.run([*git, *step], cwd=self.root, check=True, env=self.env)

    @property
    def env(self):
        inherited = {name: value for name, value in os.environ.items() if name != "CLAUDE_PROJECT_DIR"}
        return inherited | {"GIT_CONFIG_GLOBAL": os.devnull} | self.settings

    def run(self, *arguments, **options):
        options = {"cwd": self.root, "env": self.env, "timeout": 120} | options
        done = subprocess.run([*COMMAND, *arguments], capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def ask(self, *arguments, **options):
        done = self.run(arguments[0], "--json", *arguments[1:], **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    @contextmanager
    def over_http(self, *arguments):
        """The URL and the token of an MCP server."""
        command = [*COMMAND, "mcp", "--http", "--port", "0", *arguments]
        with subprocess.Popen(command, cwd=self.root, env=self.env, stderr=subprocess.PIPE, text=True) as server:
            try:
                yield [server.stderr.readline().split()[-1] for _ in range(2)]
            finally:
                server.terminate()


@contextmanager
def opened(folder, git=True):
    shop = Shop(folder, git)
    try:
        yield shop
    finally:
        shop.run("stop")


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()
