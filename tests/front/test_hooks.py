"""Hooks, run as a client runs them."""

import json
import os
import re
import subprocess
import sys

import pytest
from shop import COMMAND, eventually, opened

from bridge.base.tokens import estimate
from bridge.front import program
from bridge.front.hooks import shell
from bridge.front.hooks.remarks import remark
from bridge.front.hooks.searches import TextSearch, search_by_command

CART = "class Cart:\n    def total(self):\n        return 2\n\n\ndef pay(cart: Cart):\n    return cart.total()\n"
JOBS = "from orders import Order, process as run\n\n\ndef nightly():\n    return run(Order())\n"
# A busy machine must not decide what a hook says.
PATIENT = (
    "import sys; from bridge.front.hooks import respond as r;"
    "r._WORK_SECONDS = r._LAST_SECONDS = float(sys.argv[2]); r.respond(sys.argv[1])"
)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with opened(tmp_path_factory.mktemp("hooks")) as shop:
        (shop.root / "cart.py").write_text(CART)
        (shop.root / "jobs.py").write_text(JOBS)
        yield shop


def reply(shop, client, event):
    event = json.dumps({"cwd": str(shop.root), "session_id": "one"} | event)
    command = [sys.executable, "-c", PATIENT, client, "60"]
    done = subprocess.run(command, input=event, env=shop.env, cwd="/", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if done.stdout else None


def after(shop, tool, session="one", more=(), **given):
    event = {"hook_event_name": "PostToolUse", "tool_name": tool, "tool_input": given, "session_id": session}
    said = reply(shop, "claude", event | dict(more))
    return said["hookSpecificOutput"]["additionalContext"] if said else ""


def test_a_start_warms_the_server(store):
    assert reply(store, "claude", {"hook_event_name": "SessionStart"}) is None
    assert eventually(lambda: [server["language"] for server in store.ask("status")["servers"]] == ["python"])


def test_hits_are_sorted_by_declaration(store):
    lines = after(store, "Grep", pattern=r"\.total\(").splitlines()
    assert lines[0] == "codebridge: these hits belong to 2 declarations"
    assert {*lines[1:3]} == {"orders.py::Order.total: 1 use (orders.py:7)", "cart.py::Cart.total: 1 use (cart.py:7)"}
    assert re.match(r"`/\S+ callers \w+.py::", lines[3])


def test_a_use_under_another_name_is_added_and_the_command_is_not_run(store):
    said = after(store, "Bash", command="touch ran && git grep -nw process | head; echo $(touch ran)")
    assert "grep cannot see 1 use of orders.py::process (through another name): jobs.py:5" in said
    assert not (store.root / "ran").exists()


@pytest.mark.parametrize("command", ["rg checkout", "grep -n total cart.py", "rg total -g '*.md'", "rg TODO"])
def test_nothing_is_added_where_grep_was_right(store, command):
    assert after(store, "Bash", command=command) == ""


@pytest.mark.parametrize(
    ("client", "name", "tool", "given"),
    [
        ("codex", "PostToolUse", "Bash", {"command": "rg total"}),
        ("gemini", "AfterTool", "grep_search", {"pattern": "total", "dir_path": "."}),
        ("cursor", "postToolUse", "Shell", {"command": "rg total", "cwd": ""}),
    ],
)
def test_each_client_gets_the_reply_that_it_reads(store, client, name, tool, given):
    event = {"hook_event_name": name, "tool_name": tool, "tool_input": given}
    text = after(store, "Grep", pattern="total")
    if client == "cursor":
        assert reply(store, client, event | {"cwd": "", "workspace_roots": [str(store.root)]}) == {
            "additional_context": text
        }
    else:
        assert reply(store, client, event) == {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}


def test_the_opencode_plugin_appends_to_a_tools_output(store, tmp_path):
    store.run("install", "opencode", "--hooks", env=store.env | {"CODEBRIDGE_DATA": str(tmp_path)})
    plugin = (store.root / ".opencode/plugins/codebridge.js").read_text()
    script = f"""{plugin}
        settings.command = {json.dumps([sys.executable, "-c", PATIENT, "opencode", "60"])};
        settings.seconds = 60;
        const hooks = await Codebridge({{ directory: process.cwd() }}), result = {{ output: "hits" }};
        await hooks["tool.execute.after"]({{ tool: "grep", sessionID: "s", args: {{ pattern: "total" }} }}, result);
        console.log(result.output);"""
    command = ["node", "--input-type=module", "-e", script]
    done = subprocess.run(command, cwd=store.root, env=store.env, capture_output=True, text=True)
    assert done.stdout.startswith("hits\n\ncodebridge: these hits belong to 2 declarations"), done.stderr


def test_a_problem_is_told_once_and_again_if_it_comes_back(store):
    file = store.root / "orders.py"
    sound = file.read_text()
    broken = sound.replace("process(order: Order)", "process(order: Order, rate: int)")

    def edit(text, session="one"):
        file.write_text(text)
        return after(store, "Edit", session, file_path=str(file))

    try:
        assert "\napi.py:5 " in edit(broken)
        assert edit("# moved\n" + broken) == ""
        patch = {"command": "*** Begin Patch\n*** Update File: orders.py\n"}
        event = {"hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": patch, "session_id": "two"}
        assert "api.py:5 " in str(reply(store, "codex", event))
        assert edit(sound) == ""
        file.write_text(broken)
        assert after(store, "Write", file_path=str(store.root / "notes.md")) == ""
        assert "\napi.py:5 " in after(store, "Bash", command="sed -i s/a/a/ orders.py")
    finally:
        file.write_text(sound)


def test_an_edit_is_checked_after_a_failure_in_powershell_in_a_template_and_in_another_worktree(tmp_path):
    with opened(tmp_path) as shop:
        (shop.root / "templates").mkdir()
        (shop.root / "templates/a.html").write_text("{% if x %}{% endif %}")
        (shop.root / "views.py").write_text("from flask import render_template\nrender_template('a.html')\n")
        beside = tmp_path / "beside"
        for step in (["add", "."], ["commit", "-qm", "more"], ["worktree", "add", "-q", beside]):
            subprocess.run(
                ["git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", *step],
                cwd=shop.root,
                env=shop.env,
                check=True,
            )
        (beside / "orders.py").write_text("class Order: ...\n")
        said = after(
            shop,
            "Bash",
            command=f"sed -i s/a/b/ {beside}/orders.py && false",
            more={"hook_event_name": "PostToolUseFailure"},
        )
        assert f"uncommitted changes in {beside}\napi.py:1 " in said
        assert f" check --root {beside}`" in said
        assert "api.py:1 " in after(shop, "PowerShell", "two", command=r"'x' | Set-Content ..\beside\orders.py")
        for line in ("find ../beside -name '*.py' -exec sed -i s/a/b/ {} +", "W=../beside; sed -i s/a/b/ $W/orders.py"):
            assert "api.py:1 " in after(shop, "Bash", line, command=line)
        (shop.root / "templates/a.html").write_text("{% if x %}")
        assert "\ntemplates/a.html:1 " in after(shop, "Edit", file_path=str(shop.root / "templates/a.html"))


@pytest.mark.parametrize(
    ("line", "end", "searched"),
    [
        ("cd api && rg total", "/r/api", "/r/api"),
        ("cd api/v1 && rg total ../old", "/r/api/v1", "/r/api/old"),
        ("rg total; cd api", "/r/api", "/r"),
        ("cd api && rg total; cd ..", "/r", "/r/api"),
        ("cd ../web && rg total", "/r/web", "/r/web"),
        ("(cd api && rg total)", "/r", "/r/api"),
        ("cd /elsewhere && rg total", "/r", "/elsewhere"),
    ],
)
def test_a_cd_that_the_client_has_followed_is_not_followed_again(line, end, searched):
    (search,) = filter(None, map(search_by_command, shell.commands_in(line, shell.start_of(line, end))))
    assert search.places == [searched]


def test_powershells_search_is_read():
    (command,) = shell.commands_in(
        shell.as_bash(r"Select-String -Path src\api -Pattern '\btotal\b' -CaseSensitive"), "/r"
    )
    assert search_by_command(command)[:2] == (["total"], ["/r/src/api"])


def test_a_command_is_advised_by_its_bare_name_only_where_a_login_shell_has_it(tmp_path, monkeypatch):
    (script,) = program.own_words()
    monkeypatch.setenv("PATH", os.path.dirname(script))
    assert program.as_typed() == script
    (tmp_path / "codebridge").symlink_to(script)
    monkeypatch.setenv("PATH", f"{os.path.dirname(script)}:{tmp_path}")
    assert program.as_typed() == "codebridge"


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff{",
        b"[1]",
        b"[" * 100_000,
        b'{"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": 3, "cwd": {}}',
        b'{"hook_event_name": "PostToolUse", "tool_name": "Grep", "tool_input": {"pattern": "a1"}, "cwd": "/none"}',
    ],
    ids=range(6),
)
def test_any_input_gets_silence_and_exit_code_0(store, data):
    done = subprocess.run([*COMMAND, "hook", "claude"], input=data, env=store.env, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_it_ends_though_its_input_stays_open():
    with subprocess.Popen([sys.executable, "-c", PATIENT, "claude", "0.1"], stdin=subprocess.PIPE) as hook:
        assert hook.wait(30) == 0


def test_an_event_that_is_not_ours_imports_no_verbs():
    event = '{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}}'
    command = [sys.executable, "-X", "importtime", "-m", "bridge", "hook", "claude"]
    imports = subprocess.run(command, input=event, capture_output=True, text=True).stderr
    assert ("hooks.events" in imports, "msgspec" in imports, "argparse" in imports) == (True, False, False)


@pytest.mark.parametrize(
    ("line", "found"),
    [
        (r"rg -n -A 3 -tpy '\btotal\b' src 2>/dev/null | head", [(["total"], ["/r/src"])]),
        (r"cd api && LC_ALL=C /bin/grep -rn --include '*.py' 'total\|pay(' .", [(["total", "pay"], ["/r/api"])]),
        ("git -C api --no-pager grep -e Order.total -- a b", [(["total"], ["/r/api/a", "/r/api/b"])]),
        ("bash -lc 'rg \"total|pay\"'", [(["total", "pay"], ["/r"])]),
        ("find . | xargs grep total", [(["total"], ["/r"])]),
        ("rg 'def total'; rg 'not found'; rg 'a.*b'", [([], ["/r"])] * 3),
        ("ps | grep total; grep -v total a; echo rg total # rg total", []),
        ("cat <<E > notes\nrg total\nE", []),
        ("rg 'total", []),
    ],
)
def test_a_command_is_read_as_the_shell_would(line, found):
    searches = filter(None, map(search_by_command, shell.commands_in(line, "/r")))
    assert [(search.names, search.places) for search in searches] == found


def test_a_search_covers_only_its_places_globs_and_types():
    paths = ["src/a.ts", "src/b.tsx", "src/gen/c.ts", "src/d.py", "srcs/e.ts"]
    for globs, types in ((["**/*.{ts,tsx}", "!gen"], []), (["!src/gen/**"], ["ts"])):
        assert [path for path in paths if TextSearch([], ["/r/src"], globs, types).covers("/r", path)] == paths[:2]


@pytest.mark.parametrize("row", ["a.py:1 broken", "1/" * 500, "漢" * 500])
def test_a_remark_is_short_and_counts_what_it_leaves_out(row):
    text = remark(row, [row] * 200, row)
    assert estimate(text) <= 300
    assert f"… {200 - (len(text.splitlines()) - 3)} more" in text
