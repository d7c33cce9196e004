"""Serves MCP until the client hangs up.

$ codebridge mcp --root ~/shop --tools all
$ CODEBRIDGE_TOKEN=secret codebridge mcp --http --port 8765
"""

import gc
import os
import signal
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import closing
from typing import TYPE_CHECKING, Any

from bridge.base.errors import UsageError
from bridge.front.cli.exits import Exit
from bridge.front.cli.parser import add_root
from bridge.front.mcp import tools
from bridge.front.mcp.greeting import EarlyLine, greet
from bridge.front.roots import absolute_roots

if TYPE_CHECKING:
    from mcp.server import Server


def add_arguments(parser: ArgumentParser) -> None:
    add_root(parser)
    about = "the tools to offer: names, `default` or `all`"
    parser.add_argument("--tools", nargs="+", action="extend", default=[], metavar="NAME", help=about)
    about = "serve on loopback, to clients that send the bearer token in CODEBRIDGE_TOKEN or the one printed"
    parser.add_argument("--http", action="store_true", help=about)
    parser.add_argument("--port", type=int, default=8765, metavar="N", help="0 picks a free one (default: 8765)")
    writing = parser.add_mutually_exclusive_group()
    writing.add_argument("--read-only", action="store_true", help="refuse every call that would write a patch")
    writing.add_argument("--allow-writes", action="store_true", help="let calls over --http write patches")
    parser.add_argument("--no-daemon", action="store_true", help="do all the work in this process")
    parser.add_argument("--verbose", action="store_true", help="print the roots and the log's location")


def run(arguments: Namespace) -> int:
    chosen = tools.chosen_tools(arguments.tools)
    roots = absolute_roots(arguments.root or filter(None, [os.environ.get("CLAUDE_PROJECT_DIR")]))
    if missing := [root for root in absolute_roots(arguments.root) if arguments.root and not os.path.isdir(root)]:
        raise UsageError(f"the root {missing[0]} is not a folder")
    started, refusal = time.time(), refusal_of(arguments)
    listed = tools.listing(chosen, writes=not refusal)
    heard: list[EarlyLine] = []
    if not arguments.http:
        # KeyboardInterrupt would wait for the SDK's thread, which is blocked on standard input.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as unbuffered:
            heard = greet(unbuffered, sys.stdout.buffer, listed)
    # Importing the SDK makes many objects and no garbage.
    gc.disable()
    from bridge.front.mcp.calls import ToolCalls
    from bridge.front.mcp.server import new_server
    from bridge.service.daemon.address import log_file
    from bridge.service.daemon.session import Session

    with closing(Session(daemon=not arguments.no_daemon)) as session:
        if arguments.verbose:
            print(f"roots: {', '.join(roots)}\nlog: {log_file(session.cache)}", file=sys.stderr)
        calls = ToolCalls(session, roots, chosen, confined=arguments.http, refusal=refusal, started=started)
        server = new_server(calls, listed)
        gc.freeze()
        gc.enable()
        if arguments.http:
            _serve_http(server, arguments.port)
        else:
            import anyio

            from bridge.front.mcp.stdio import serve_stdio

            anyio.run(serve_stdio, server, heard)
    return Exit.OK


def refusal_of(arguments: Namespace) -> str:
    if arguments.read_only:
        return "this server was started with --read-only"
    return "this server was started without --allow-writes" if arguments.http and not arguments.allow_writes else ""


def _serve_http(server: "Server[Any]", port: int) -> None:
    import secrets

    from bridge.front.mcp.http import listen, serve_http

    given = os.environ.get("CODEBRIDGE_TOKEN", "").strip()
    token = given or secrets.token_urlsafe(32)
    with listen(port) as listener:
        print(f"url: http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
        print(f"token: {'as in CODEBRIDGE_TOKEN' if given else token}", file=sys.stderr, flush=True)
        serve_http(server, listener, token)
