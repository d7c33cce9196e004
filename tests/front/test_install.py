"""`install` and `uninstall`, always under a scratch home folder."""

import codecs
import json
import os
import subprocess
import tomllib
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from bridge.front.cli import main
from bridge.front.install import jsonc

SAMPLES = Path(__file__).parent / "settings"
CLIENTS = {
    ("claude", "project"): ("shop/.mcp.json", "mcpServers"),
    ("claude", "user"): ("home/.claude.json", "mcpServers"),
    ("claude-desktop", "user"): ("home/.config/Claude/claude_desktop_config.json", "mcpServers"),
    ("cline", "user"): ("home/.cline/data/settings/cline_mcp_settings.json", "mcpServers"),
    ("codex", "user"): ("home/.codex/config.toml", "mcp_servers"),
    ("codex", "project"): ("shop/.codex/config.toml", "mcp_servers"),
    ("cursor", "project"): ("shop/.cursor/mcp.json", "mcpServers"),
    ("cursor", "user"): ("home/.cursor/mcp.json", "mcpServers"),
    ("gemini", "project"): ("shop/.gemini/settings.json", "mcpServers"),
    ("hermes", "user"): ("home/.hermes/config.yaml", "mcp_servers"),
    ("opencode", "project"): ("shop/opencode.json", "mcp"),
    ("vscode", "project"): ("shop/.vscode/mcp.json", "servers"),
    ("vscode", "user"): ("home/.config/Code/User/mcp.json", "servers"),
    ("windsurf", "user"): ("home/.codeium/windsurf/mcp_config.json", "mcpServers"),
    ("zed", "user"): ("home/.config/zed/settings.json", "context_servers"),
}
BY_SUFFIX = {".json": ("claude", "project"), ".toml": ("codex", "user"), ".yaml": ("hermes", "user")}
LOAD = {".json": jsonc.load, ".toml": tomllib.loads, ".yaml": YAML(typ="safe").load}


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("XDG_", "CODEBRIDGE_", "CLAUDE_", "CLINE_", "CODEX_", "HERMES_")):
            monkeypatch.delenv(name)
    (tmp_path / "home").mkdir()
    (tmp_path / "shop/.git").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("bridge.base.system.application_settings_folder", lambda: str(tmp_path / "home/.config"))
    monkeypatch.chdir(tmp_path / "shop")


def saved(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def loaded(path):
    data = path.read_bytes()
    text = data.decode("utf-16" if data.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig")
    return LOAD[path.suffix](text) or {}


def check_round_trip(tmp_path, client, scope, data):
    """Installing adds one entry, once, and uninstalling gives the same bytes back."""
    name, key = CLIENTS[client, scope]
    path = saved(tmp_path / name, data)
    original, others = path.read_bytes(), loaded(path).get(key) or {}
    assert main(["install", client, "--scope", scope]) == 0
    installed, servers = path.read_bytes(), loaded(path)[key]
    assert "mcp" in servers.pop("codebridge").get("args", ["mcp"])
    assert servers == others
    assert main(["install", client, "--scope", scope]) == 0
    assert path.read_bytes() == installed
    assert main(["uninstall", client]) == 0
    assert path.read_bytes() == original


@pytest.mark.parametrize(("client", "scope"), CLIENTS)
def test_each_client_gets_its_settings_back(tmp_path, client, scope):
    name, key = CLIENTS[client, scope]
    for sample in SAMPLES.glob("*" + Path(name).suffix):
        check_round_trip(tmp_path, client, scope, sample.read_text().replace("mcpServers", key))


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n", 2).encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("greeting: |", "greeting:").rstrip().encode(),
    ],
    ids=["crlf", "mixed", "bom", "utf-16", "no final line end"],
)
def test_files_as_people_save_them(tmp_path, sample, save):
    check_round_trip(tmp_path, *BY_SUFFIX[sample.suffix], save(sample.read_text()))


SHAPES = [
    *((".json", text) for text in ["", "{}", "{ }\n", "{\n}", "// only this", '{"mcpServers":{}}', '{"a":[1]}']),
    (".json", '{"mcpServers": {"a": {"command": "a"} // last\n}}'),
    (".json", '{"mcpServers": { // none yet\n}}'),
    *((".toml", text) for text in ["", "[mcp_servers]\n", "mcp_servers = {}\n", 'mcp_servers.a.command = "a"']),
    (".toml", 'mcp_servers = { a = { command = "a" } }\n'),
    *((".yaml", text) for text in ["", "# only this", "---\n", "{}", "mcp_servers:\nb: 1\n", "mcp_servers: {}\n"]),
    *((".yaml", text) for text in ["mcp_servers: null # none\n", "---\na: 1\n...\n", "mcp_servers: {a: {b: c}}\n"]),
    *((".yaml", f"platform_toolsets:\n  cli:{items}\n") for items in [" []", " [web, 'file']", "\n    - web"]),
]


@pytest.mark.parametrize(("suffix", "text"), SHAPES)
def test_unusual_shapes(tmp_path, suffix, text):
    check_round_trip(tmp_path, *BY_SUFFIX[suffix], text)


@pytest.mark.parametrize(("suffix", "text"), SHAPES)
def test_unusual_shapes_are_uninstalled_after_other_edits(tmp_path, suffix, text):
    client, scope = BY_SUFFIX[suffix]
    path = saved(tmp_path / CLIENTS[client, scope][0], text)
    main(["install", client])
    saved(path, "\n" + path.read_text())
    assert main(["uninstall", client]) == 0
    assert "codebridge" not in path.read_text() + repr(loaded(path))


@pytest.mark.parametrize("sample", sorted(SAMPLES.iterdir()), ids=lambda path: path.name)
def test_later_edits_outlive_the_uninstall(tmp_path, monkeypatch, sample):
    monkeypatch.setenv("CODEBRIDGE_CACHE", str(tmp_path / "cache"))
    client, scope = BY_SUFFIX[sample.suffix]
    path = saved(tmp_path / CLIENTS[client, scope][0], sample.read_bytes())
    main(["install", client])
    footer = "// the end\n" if sample.suffix == ".json" else "# the end\n"
    saved(path, path.read_text().replace("npx", "bunx") + footer)
    main(["uninstall", client])
    assert path.read_text() == sample.read_text().replace("npx", "bunx") + footer


def test_a_yaml_list_at_its_keys_own_indentation(tmp_path):
    path = saved(tmp_path / "home/.hermes/config.yaml", (SAMPLES / "config.yaml").read_bytes())
    main(["install", "hermes"])
    toolsets = {"cli": ["hermes-cli", "web", "mcp-codebridge"], "telegram": ["hermes-telegram"]}
    assert loaded(path)["platform_toolsets"] == toolsets


def test_opencode_2_keeps_servers_one_level_down(tmp_path):
    path = saved(tmp_path / "shop/opencode.jsonc", '{"mcp": {"servers": {}}}')
    main(["install", "opencode"])
    assert json.loads(path.read_text())["mcp"]["servers"]["codebridge"]["type"] == "local"


def test_what_was_made_is_removed(tmp_path):
    before = {*(tmp_path / "home").rglob("*"), *(tmp_path / "shop").rglob("*")}
    assert main(["install", "--guidance", "--hooks", *{client for client, _ in CLIENTS}]) == 0
    assert "`impact`" in (tmp_path / "shop/.claude/skills/codebridge/SKILL.md").read_text()
    assert main(["uninstall"]) == 0
    left = {*(tmp_path / "home").rglob("*"), *(tmp_path / "shop").rglob("*")} - before
    assert left <= {tmp_path / "home/.config"}


def test_a_skill_of_the_users_own_is_kept(tmp_path):
    skill = saved(tmp_path / "shop/.claude/skills/codebridge/SKILL.md", "mine")
    main(["install", "claude", "--guidance"])
    main(["uninstall"])
    assert skill.read_text() == "mine"


def test_installing_again_keeps_what_the_user_added_to_the_entry(tmp_path):
    path = saved(tmp_path / "shop/.mcp.json", '{"mcpServers": {"codebridge": {"command": "old", "env": {"A": "1"}}}}')
    main(["install", "claude", "--tools", "all"])
    entry = loaded(path)["mcpServers"]["codebridge"]
    assert entry["env"] == {"A": "1", "XDG_DATA_HOME": str(tmp_path / "data")}
    assert entry["args"][-2:] == ["--tools", "all"]
    main(["uninstall"])
    assert loaded(path) == {"mcpServers": {}}


def test_the_xdg_folders_are_passed_on_unless_they_are_relative(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "caches"))
    monkeypatch.setenv("XDG_CONFIG_HOME", "settings")
    main(["install", "claude"])
    passed_on = loaded(tmp_path / "shop/.mcp.json")["mcpServers"]["codebridge"]["env"]
    assert passed_on == {"XDG_CACHE_HOME": str(tmp_path / "caches"), "XDG_DATA_HOME": str(tmp_path / "data")}


def test_with_no_name_only_the_clients_that_are_present(tmp_path, capsys):
    assert main(["install"]) == 2
    (tmp_path / "home/.cursor").mkdir()
    assert main(["install"]) == 0
    assert capsys.readouterr().out == f"cursor: created {tmp_path}/shop/.cursor/mcp.json\n"


def test_the_command_needs_no_path_and_no_working_folder(tmp_path):
    main(["install", "cursor"])
    entry = loaded(tmp_path / "shop/.cursor/mcp.json")["mcpServers"]["codebridge"]
    command = [entry["command"], *entry["args"], "--verbose"]
    done = subprocess.run(command, env={"HOME": os.environ["HOME"]}, cwd="/", input="", capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[0]) == (0, f"roots: {tmp_path}/shop")


def test_neither_a_dry_run_nor_a_receipt_shows_secrets(tmp_path, capsys):
    path = saved(tmp_path / "home/.hermes/config.yaml", (SAMPLES / "config.yaml").read_bytes())
    main(["install", "hermes", "--dry-run"])
    shown = capsys.readouterr().out
    assert path.read_bytes() == (SAMPLES / "config.yaml").read_bytes()
    main(["install", "hermes"])
    (receipt,) = (tmp_path / "data").rglob("*.json")
    assert "+  - mcp-codebridge" in shown
    assert "s3cret" not in shown + receipt.read_text()


@pytest.mark.parametrize(
    ("suffix", "text", "cause"),
    [
        (".json", '{\n"mcpServers": {', "line 2"),
        (".json", '{"mcpServers": []}', "mcpServers should be a mapping"),
        (".json", "[]", "top level should be a mapping"),
        (".toml", "a = 1\n[b\n", "line 2"),
        (".yaml", "a: 1\n b: [\n", "line 2"),
        (".yaml", "shared: &shared\n  a: {}\nmcp_servers: *shared\n", "without changing other settings"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_with_the_cause(tmp_path, capsys, suffix, text, cause):
    client, scope = BY_SUFFIX[suffix]
    path = saved(tmp_path / CLIENTS[client, scope][0], text)
    assert main(["install", client, "cursor"]) == 2
    assert cause in capsys.readouterr().err
    assert path.read_text() == text
    assert (tmp_path / "shop/.cursor/mcp.json").exists()


def test_links_and_permissions_are_kept_but_a_project_cannot_redirect_the_write(tmp_path):
    target = saved(tmp_path / "dotfiles/claude.json", "{}")
    target.chmod(0o600)
    (tmp_path / "shop/.mcp.json").symlink_to(target)
    assert (main(["install", "claude"]), target.read_text()) == (2, "{}")
    (tmp_path / "home/.claude.json").symlink_to(target)
    assert main(["install", "claude", "--scope", "user"]) == 0
    assert "codebridge" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o600


HOOKS = {
    "claude": ("shop/.claude/settings.local.json", "PostToolUse"),
    "codex": ("home/.codex/hooks.json", "PostToolUse"),
    "cursor": ("shop/.cursor/hooks.json", "postToolUse"),
    "gemini": ("shop/.gemini/settings.json", "AfterTool"),
}


@pytest.mark.parametrize("client", HOOKS)
@pytest.mark.parametrize("edited", [False, True])
def test_hooks_join_the_users_own_once_and_leave_again(tmp_path, client, edited):
    name, event = HOOKS[client]
    own = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    text = f'{{\n  "version": 1,\n  "hooks": {{\n    "{event}": [\n      {json.dumps(own)} // mine\n    ]\n  }}\n}}\n'
    path = saved(tmp_path / name, text)
    assert main(["install", client]) == main(["install", client, "--hooks"]) == 0
    installed, (first, ours) = path.read_text(), loaded(path)["hooks"][event]
    (handler,) = [ours] if client == "cursor" else ours["hooks"]
    assert (first, handler["timeout"]) == (own, 10_000 if client == "gemini" else 10)
    done = subprocess.run(handler["command"], shell=True, input=b"{}", env={}, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert (main(["install", client, "--hooks"]), path.read_text()) == (0, installed)
    saved(path, installed + "// later\n" * edited)
    assert main(["uninstall"]) == 0
    assert loaded(path)["hooks"] == {event: [own]}
    assert ("// mine" in path.read_text(), "bridge" in path.read_text()) == (True, False)
    assert edited or path.read_text() == text


def test_hooks_follow_a_changed_command_and_spare_a_handler_in_their_group(tmp_path):
    handlers = [{"command": "/old/codebridge hook claude"}, {"command": "lint"}]
    path = saved(tmp_path / HOOKS["claude"][0], json.dumps({"hooks": {"PostToolUse": [{"hooks": handlers}]}}))
    main(["install", "claude", "--hooks"])
    assert (path.read_text().count("hook claude"), "/old/" in path.read_text()) == (4, False)
    main(["uninstall"])
    assert loaded(path) == {"hooks": {"PostToolUse": [{"hooks": handlers[1:]}]}}


@pytest.mark.parametrize("text", ['{"hooks": []}', '{"hooks": {"PostToolUse": {}}}', "[]", '{"hooks": {'])
def test_hooks_of_another_shape_are_left_as_they_are(tmp_path, text):
    path = saved(tmp_path / HOOKS["claude"][0], text)
    assert (main(["install", "claude", "--hooks"]), path.read_text()) == (2, text)
