"""Baselines and instruments that the benchmarks share. Every target is a ratio to a baseline of the same run."""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil
import tree_sitter
import tree_sitter_python

COMMAND = str(Path(sys.executable).with_name("codebridge"))
MB = 2**20


def timed(command, **options):
    started = time.perf_counter()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False, **options)
    return time.perf_counter() - started, done


def parse_seconds(root):
    """P: a bare tree-sitter parse of the Python files, on one core."""
    texts = [file.read_bytes() for file in Path(root).rglob("*.py") if file.is_file()]
    parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    started = time.perf_counter()
    for text in texts:
        parser.parse(text)
    return time.perf_counter() - started


def grep_seconds(root, names):
    """G: one `rg -n -w NAME` over the tree."""
    return median(timed(["rg", "-n", "-w", name, "."], cwd=root)[0] for name in names)


def name_of(symbol):
    return symbol.rpartition("::")[2].rpartition(".")[2].partition("~")[0]


def percentile(values, share):
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def folder_mb(folder):
    return sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file()) / MB


SPOILT = re.compile(
    r'"reason":"(?:server_|timeout|indexing)|^gap: .*(?:--timeout|servers install|indexing)', re.MULTILINE
)


class Product:
    """The command line, on a cache of its own that starts empty."""

    def __init__(self, root, cache):
        self.root = str(root)
        self.cache = Path(cache)
        # An empty data folder would hide the installed servers, so only the configuration is left out.
        self.env = os.environ | {"CODEBRIDGE_CACHE": cache, "CODEBRIDGE_SERVERS": os.path.join(cache, "none.toml")}

    def run(self, *arguments):
        seconds, done = timed([COMMAND, *arguments], cwd=self.root, env=self.env)
        # A stated limit is part of the answer that is timed, while a server that is late or missing spoils the time.
        is_limited = done.returncode == 3 and not SPOILT.search(done.stdout)
        if done.returncode not in (0, 1) and not is_limited:
            raise SystemExit(f"codebridge {arguments[0]} failed or had gaps: {done.stderr or done.stdout[:2000]}")
        return seconds, done.stdout

    def ask(self, *arguments):
        seconds, output = self.run(*arguments, "--json", "--timeout", "900")
        return seconds, json.loads(output)

    def check(self, *arguments):
        """The whole answer of `check`, with problems or gaps or neither."""
        command = [COMMAND, "check", *arguments, "--json", "--limit", "0", "--timeout", "900"]
        _, done = timed(command, cwd=self.root, env=self.env)
        if done.returncode not in (0, 3, 4):
            raise SystemExit(f"codebridge check failed: {done.stderr}")
        return json.loads(done.stdout)

    def memory_mb(self):
        """Of the daemon, and of the daemon with its servers."""
        status = self.ask("status")[1]
        return status["daemon"]["rss_mb"], status["daemon"]["rss_mb"] + sum(s["rss_mb"] for s in status["servers"])

    @contextmanager
    def peak_memory(self):
        """Yields a list whose one item is the most that all of this cache's processes have held at once, in MB."""
        peak, stop = [0.0], threading.Event()

        def sample():
            known = {}
            while not stop.wait(0.25):
                total = 0
                for process in psutil.process_iter():
                    with suppress(psutil.Error):
                        if process.pid not in known:
                            known[process.pid] = process.environ().get("CODEBRIDGE_CACHE") == str(self.cache)
                        total += process.memory_info().rss if known[process.pid] else 0
                peak[0] = max(peak[0], total / MB)

        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            yield peak
        finally:
            stop.set()
            sampler.join()


@contextmanager
def cold(root):
    with tempfile.TemporaryDirectory() as cache:
        product = Product(root, cache)
        try:
            yield product
        finally:
            product.run("stop")


def sampled_symbols(root, truth=None, count=200):
    """Those of a truth file, or else a seeded sample of the functions and classes outside the tests."""
    if truth:
        return [symbol["symbol"] for symbol in json.loads(Path(truth).read_text())["symbols"]]
    with cold(root) as product:
        found = product.ask("find", "*", "--tests", "exclude", "--limit", "0")[1]["results"][0]["symbols"]
    code = [one for one in found if one["kind"] in ("function", "method", "class") and one["name"][:2] != "__"]
    return [one["id"] for one in random.Random(0).sample(code, count)]


def print_table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
