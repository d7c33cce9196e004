"""An MCP answer fits its client, and advises only what its tool lists."""

import re
import shlex
from contextlib import closing

import anyio
import pytest
from shop import opened

from bridge.base.tokens import estimate
from bridge.front.mcp import tools
from bridge.front.mcp.advice import ToolAdvice
from bridge.front.mcp.calls import ToolCalls
from bridge.front.program import as_typed
from bridge.service.daemon.session import Session

CALLS = 900


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("large")) as shop:
        body = "".join(
            f"    a_rather_long_name_{number} = tick({number}, 'some more text')\n" for number in range(CALLS)
        )
        (shop.root / "clock.py").write_text(f"def tick(a, b): ...\n\n\ndef day():\n{body}")
        yield shop


@pytest.fixture
def call(large, monkeypatch):
    for name, value in large.settings.items():
        monkeypatch.setenv(name, value)

    def call(tool, **values):
        text = anyio.run(ToolCalls(session, [str(large.root)], [], confined=False).answer, tool, values, None)
        assert estimate(text) <= 9000
        return text

    with closing(Session()) as session:
        yield call


def test_the_pages_of_a_long_answer_add_up(call):
    pages = [call("callers", symbols="tick", limit=0, budget=50_000)]
    while following := re.search(r"more: offset=(\d+)", pages[-1]):
        pages.append(call("callers", symbols="tick", limit=0, offset=following[1]))
    assert len(pages) > 1
    assert sorted(map(int, re.findall(r"= tick\((\d+)", "".join(pages)))) == list(range(CALLS))


@pytest.mark.parametrize(
    ("tool", "values"),
    [("show", {"symbols": "day", "budget": 50_000}), ("rename", {"symbol": "tick", "new_name": "tock"})],
)
def test_what_has_no_pages_comes_with_the_command_that_prints_it(large, call, tool, values):
    text = call(tool, **values)
    assert ("raise budget" in text, "@@" in text) == (False, False)
    command = shlex.split(text.rpartition(f"run: {as_typed()} ")[2].removesuffix("> FILE\n"))
    assert f"({CALLS - 1}, 'some more text')" in large.run(*command).stdout


def test_an_answer_advises_no_option_that_its_tool_lacks(call):
    assert "`include` adds them" in call("find", symbols="nothing")
    assert "include" not in call("callers", symbols="nothing")


@pytest.mark.parametrize(
    ("tool", "written", "said"),
    [
        ("callers", "narrow it with --within or --tests exclude", "narrow it with `within` or tests=exclude"),
        ("trace", "narrow it with --within or --tests exclude", "narrow it with `within`"),
        ("callers", "ask again, or raise --timeout", "ask again"),
        ("show", "raise --timeout, or ask about fewer", "ask again, or ask about fewer"),
        ("diagnostics", "not checked: impact --diff names them", "not checked: impact `diff` names them"),
        ("show", "run git submodule update --init; npm ci --include dev", None),
    ],
)
def test_advice_is_reworded_for_the_tool(tool, written, said):
    assert ToolAdvice(tool, tools.offered_options([])).reworded(written) == (said or written)
