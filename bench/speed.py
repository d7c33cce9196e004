"""Prints the speed and memory table for Django 5.1.4, with ripgrep, CodeGraph and multilspy beside us.

    uv run --with matplotlib python bench/speed.py [--truth django.json] [--plot docs/scale.png]

P is a bare tree-sitter parse of the Python files on one core, and G is one `rg -n -w NAME`.
Each figure is a median of ratios to a baseline that was measured next to it. Run it on an idle machine.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import mean, median

import anyio
import peers
import scale
from corpora import DJANGO, FOLDER, corpus
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client
from measure import (
    COMMAND,
    SPOILT,
    cold,
    folder_mb,
    grep_seconds,
    name_of,
    parse_seconds,
    percentile,
    print_table,
    sampled_symbols,
)

EMPTY_SERVER = "from mcp.server.mcpserver import MCPServer; MCPServer('empty').run()"
EDITS = 15
SEARCHES = (
    "hash a password with a salt",
    "where is the CSRF token checked",
    "resolve a URL to its view",
    "detect changes between migration states",
    "parse a multipart upload",
    "cache key too long for memcached",
    "render a template with the request context",
    "close old database connections",
    "validate a unique constraint on a model form",
    "send an email with attachments",
    "sign a cookie with a timestamp",
)


def cold_round(root, symbols, number):
    """A shared machine's speed drifts, so each time is divided by the mean of the parses before and after it."""
    parses, figures = [parse_seconds(root)], {}

    def in_parses(seconds):
        parses.append(parse_seconds(root))
        return seconds / mean(parses[-2:])

    with cold(root) as product:
        figures["index"] = in_parses(product.ask("status")[0])
        figures["disk"] = folder_mb(product.cache)
    with cold(root) as product:
        figures["first"] = in_parses(product.ask("callers", symbols[number])[0])
    with cold(root) as product:
        figures["batch"] = in_parses(product.ask("callers", *symbols, "--limit", "0")[0])
        figures["daemon"], figures["with ty"] = product.memory_mb()
    return figures | {"P": median(parses)}


def filled_figures(root):
    """The fill stops at the graph's limit of memory, which is a gap and no failure."""
    with cold(root) as product:
        status = product.ask("index", "--graph")[1]
        daemon, with_ty = product.memory_mb()
    return {"filled daemon": daemon, "filled with ty": with_ty, "filled": status["graph_files"] / status["files"]}


@asynccontextmanager
async def mcp_session(command, env):
    server = StdioServerParameters(command=command[0], args=command[1:], env=env)
    async with stdio_client(server) as streams, ClientSession(*streams) as session:
        await session.initialize()
        await session.list_tools()
        yield session


async def seconds_to_tools(command, env):
    started = time.perf_counter()
    async with mcp_session(command, env):
        return time.perf_counter() - started


async def calls_in_greps(command, product, tool, questions):
    """Each question is a tool's arguments, and the word of the search that is timed right after it."""
    ours, greps = [], []
    async with mcp_session(command, product.env) as session:
        for arguments, word in questions:
            started = time.perf_counter()
            reply = await session.call_tool(tool, arguments)
            ours.append(time.perf_counter() - started)
            greps.append(grep_seconds(product.root, [word]))
            if SPOILT.search(reply.content[0].text) or reply.is_error:
                raise SystemExit(reply.content[0].text)
    print(f"{tool} over MCP: median {1000 * median(ours):.0f} ms, ripgrep {1000 * median(greps):.0f} ms", flush=True)
    return [seconds / grep for seconds, grep in zip(ours, greps, strict=True)]


def hook_seconds(root):
    """For an event that is none of ours."""
    event = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": str(root)}
    started = time.perf_counter()
    subprocess.run([COMMAND, "hook", "claude"], input=json.dumps(event), text=True, check=True, cwd=root)
    return time.perf_counter() - started


def warm_figures(root, symbols):
    figures = {"G": grep_seconds(root, map(name_of, symbols[:20]))}
    with cold(root) as product:
        product.ask("callers", symbols[0])
        command = [COMMAND, "mcp", "--root", str(root)]
        calls = anyio.run(
            calls_in_greps, command, product, "callers", [({"symbols": [s]}, name_of(s)) for s in symbols[1:]]
        )
        figures["mcp"], figures["mcp 95"] = median(calls), percentile(calls, 0.95)
        product.ask("index")
        searches = [({"words": words}, max(words.split(), key=len)) for words in SEARCHES]
        figures["search"] = median(
            anyio.run(calls_in_greps, [*command, "--tools", "search"], product, "search", searches)
        )
        starts = [
            [anyio.run(seconds_to_tools, c, product.env) for c in (command, [sys.executable, "-c", EMPTY_SERVER])]
            for _ in range(5)
        ]
        figures["start"] = median(ours / empty for ours, empty in starts)
    figures["hook"] = median(hook_seconds(root) / grep_seconds(root, [name_of(s)]) for s in symbols[:20])
    with cold(root) as product:
        product.ask("callers", symbols[0])
        figures["command"] = median(
            product.run("callers", s)[0] / grep_seconds(root, [name_of(s)]) for s in symbols[1:61]
        )
        edits = []
        for symbol in symbols[61 : 61 + EDITS]:
            with (root / symbol.partition("::")[0]).open("a") as file:
                file.write("\n\ndef added_by_the_benchmark(): ...\n")
            edits.append(product.run("callers", symbol)[0] / grep_seconds(root, [name_of(symbol)]))
        figures["edit"] = median(edits)
    return figures


def peer_columns(root, symbols, p, g):
    """For each peer, its cell in each row that it has a counterpart of."""
    tools = FOLDER / "peers"
    with cold(root) as product:
        declarations = [result["symbol"] for result in product.ask("find", *symbols)[1]["results"]]
    columns = {
        "ripgrep": {
            "first": f"{g / p:.2f} P",
            "batch": f"{len(symbols) * g / p:.1f} P",
            "command": "1 G",
            "edit": "1 G",
        }
    }
    try:
        graph = peers.codegraph(tools, root, map(name_of, symbols[:15]))
        columns["CodeGraph"] = {
            "index": f"{graph['index'] / p:.1f} P, {graph['disk']:.0f} MB",
            "first": f"{(graph['index'] + graph['command']) / p:.1f} P",
            "command": f"{graph['command'] / g:.1f} G",
        }
    except peers.CannotRun as error:
        columns["CodeGraph"] = {"index": f"cannot run: {error}"}
    try:
        loop = peers.multilspy(tools, root, declarations)
        later = loop["later"]
        columns["multilspy"] = {
            "first": f"{loop['first'] / p:.1f} P",
            "batch": f"{(loop['first'] + sum(later)) / p:.0f} P for {1 + len(later)} symbols",
            "mcp": f"{median(later) / g:.1f} G, {percentile(later, 0.95) / g:.0f} G (as a library)",
        }
    except peers.CannotRun as error:
        columns["multilspy"] = {"first": f"cannot run: {error}"}
    return columns


def scale_points(root, symbols):
    with cold(root) as product:
        results = product.ask("callers", *symbols[-60:])[1]["results"]
    rare = [r["query"] for r in results if r["total"] + r["excluded"] <= 3 and "_" in name_of(r["query"])][:11]
    return [scale.measure(scale.tree_of(step), rare) for step in range(len(scale.STEPS))]


def rows_of(f):
    return {
        "index": ("Cold index", "≤ 2.5 P, ≤ 60 MB", f"{f['index']:.1f} P, {f['disk']:.0f} MB"),
        "first": ("First `callers` answer, with no cache and no daemon", "≤ 4 P", f"{f['first']:.1f} P"),
        "batch": ("200 symbols in one batch, cold", "≤ 10 P", f"{f['batch']:.1f} P"),
        "mcp": (
            "Warm `callers` over MCP: median, 95th percentile",
            "≤ 0.5 G, ≤ 5 G",
            f"{f['mcp']:.2f} G, {f['mcp 95']:.1f} G",
        ),
        "command": ("Warm `callers` as a whole command", "≤ 1 G", f"{f['command']:.2f} G"),
        "search": ("Warm `search` over MCP", "≤ 1 G", f"{f['search']:.2f} G"),
        "edit": ("The first answer after an edit", "≤ 3 G", f"{f['edit']:.1f} G"),
        "hook": ("A hook, for an event that is none of ours", "≤ 1 G", f"{f['hook']:.2f} G"),
        "start": ("MCP start to `tools/list`, over an empty server's", "≤ 1.2", f"{f['start']:.2f}"),
        "memory": (
            "Memory after the batch: daemon, with ty",
            "≤ 800 MB in all",
            f"{f['daemon']:.0f} MB, {f['with ty']:.0f} MB",
        ),
        "filled": (
            "Memory after `index --graph`: daemon, with ty",
            "≤ 800 MB in all",
            f"{f['filled daemon']:.0f} MB, {f['filled with ty']:.0f} MB ({f['filled']:.0%} of the files)",
        ),
    }


def print_scale(points):
    def row(point):
        sizes = (("index", "s"), ("disk", "MB"), ("peak", "MB"), ("memory", "MB"))
        cells = [
            f"{point[key]:.{int(unit == 's')}f} {unit} ({point[key] / points[0][key]:.1f}x)" for key, unit in sizes
        ]
        warm = f"{1000 * point['warm']:.0f} ms ({point['warm'] / point['grep']:.2f} G)"
        return [f"{point['lines']:,} ({point['lines'] / points[0]['lines']:.1f}x)", *cells, warm]

    header = [
        "Lines",
        "Cold index",
        "Disk",
        "Memory while indexing",
        "Memory when warm, with ty",
        "Warm `callers`, rare name",
    ]
    print_table(header, map(row, points))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--truth", help="take the 200 symbols from this truth file, not from a seeded sample")
    parser.add_argument("--rounds", type=int, default=3, help="of the cold measurements")
    parser.add_argument("--skip", nargs="*", choices=["peers", "scale"], default=[])
    parser.add_argument("--plot", help="draw the growth with size into this file")
    options = parser.parse_args()
    django = corpus(DJANGO)
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(django, Path(scratch, django.name))
        symbols = sampled_symbols(root, options.truth)
        rounds = [cold_round(root, symbols, number) for number in range(options.rounds)]
        figures = {key: median(one[key] for one in rounds) for key in rounds[0]} | filled_figures(root)
        figures |= warm_figures(root, symbols)
    columns = {} if "peers" in options.skip else peer_columns(django, symbols, figures["P"], figures["G"])
    print(f"P = {figures['P']:.2f} s, G = {1000 * figures['G']:.0f} ms\n")
    rows = [[*row, *(cells.get(key, "") for cells in columns.values())] for key, row in rows_of(figures).items()]
    print_table(["What", "Target", "codebridge", *columns], rows)
    if "scale" not in options.skip:
        points = scale_points(django, symbols)
        print_scale(points)
        if options.plot:
            scale.plot(points, options.plot)


if __name__ == "__main__":
    main()
