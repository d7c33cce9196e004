"""`install` and `uninstall` where a client's folders or its shell are those of Windows, or have been moved."""

import json
import os
import subprocess

import pytest

from bridge.base import system
from bridge.front.cli import main
from bridge.front.hooks import shell
from bridge.front.install import shells
from bridge.front.install.clients import McpCommand, known_clients

PACKAGED = "Packages/Claude_pzs8sxrjxfjjc"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("XDG_", "CODEBRIDGE_", "CLAUDE_", "CLINE_", "CODEX_", "GEMINI_", "HERMES_")):
            monkeypatch.delenv(name)
    home = tmp_path / "home"
    home.mkdir()
    (tmp_path / "shop/.git").mkdir(parents=True)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("APPDATA", str(home / "Roaming"))
    monkeypatch.setenv("CODEBRIDGE_DATA", str(tmp_path / "my data"))
    monkeypatch.setattr(system, "application_settings_folder", lambda: str(home / "Roaming"))
    monkeypatch.setattr(system, "local_application_folder", lambda: str(home / "Local"))
    monkeypatch.chdir(tmp_path / "shop")
    return home


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_every_client_is_installed_and_leaves_nothing_behind(home):
    for scope in ([], ["--scope", "user"]):
        assert main(["install", *known_clients(), "--hooks", "--guidance", *scope]) == 0
    with open(".mcp.json", encoding="utf-8") as file:
        program = json.load(file)["mcpServers"]["codebridge"]["command"]
    assert subprocess.check_output([program, "--version"]).startswith(b"codebridge ")
    with open(".claude/settings.local.json", encoding="utf-8") as file:
        line = json.load(file)["hooks"]["PostToolUse"][0]["hooks"][0]["command"]
    done = subprocess.run(line, shell=True, input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert main(["uninstall"]) == 0
    assert (os.listdir(home), os.listdir()) == ([], [".git"])


@pytest.mark.parametrize("order", [("--guidance", "--hooks"), ("--hooks", "--guidance")])
def test_two_installs_leave_no_empty_folder(order):
    for option in order:
        assert main(["install", "claude", option]) == 0
    assert main(["uninstall", "--dry-run"]) == 0
    assert sorted(os.listdir(".claude")) == ["settings.local.json", "skills"]
    assert main(["uninstall"]) == 0
    assert os.listdir() == [".git"]


def test_a_folder_that_was_there_before_stays():
    os.mkdir(".claude")
    assert main(["install", "claude", "--guidance", "--hooks"]) == main(["uninstall"]) == 0
    assert os.listdir(".claude") == []


def test_the_packaged_claude_desktop_gets_its_own_file_and_uninstall_finds_both(home):
    assert main(["install", "claude-desktop"]) == 0
    plain = home / "Roaming/Claude/claude_desktop_config.json"
    earlier = plain.read_bytes()
    plain.unlink()
    (home / "Local" / PACKAGED).mkdir(parents=True)
    assert main(["install", "claude-desktop"]) == 0
    assert files_in(home) == [f"Local/{PACKAGED}/LocalCache/Roaming/Claude/claude_desktop_config.json"]
    plain.write_bytes(earlier)
    assert main(["uninstall"]) == 0
    assert files_in(home) == []


def test_hermes_is_under_the_local_folder_and_its_former_entry_is_removed(home):
    (home / ".hermes").mkdir()
    (home / ".hermes/config.yaml").write_text("model: m\nmcp_servers:\n  codebridge:\n    command: codebridge\n")
    assert main(["install", "hermes"]) == 0
    assert "codebridge" in (home / "Local/hermes/config.yaml").read_text(encoding="utf-8")
    assert main(["uninstall"]) == 0
    assert files_in(home) == [".hermes/config.yaml"]
    assert "codebridge" not in (home / ".hermes/config.yaml").read_text()


def test_geminis_home_can_be_moved_and_its_former_entry_is_removed(home, monkeypatch):
    install = ["install", "gemini", "--scope", "user", "--hooks", "--guidance"]
    assert main(install) == 0
    monkeypatch.setenv("GEMINI_CLI_HOME", str(home / "work"))
    assert main(install) == 0
    assert files_in(home / "work") == [".gemini/settings.json", ".gemini/skills/codebridge/SKILL.md"]
    assert main(["uninstall"]) == 0
    assert os.listdir(home) == []


@pytest.mark.parametrize(
    ("folder", "powershell", "start"),
    [
        ("C:\\tools", True, "C:/tools/codebridge.EXE"),
        ("C:\\Program Files", True, "C:/PROGRA~1/codebridge.EXE"),
        ("D:\\My Tools", False, '"D:/My Tools/codebridge.EXE"'),
        ("D:\\My Tools", True, '& "D:/My Tools/codebridge.EXE"'),
    ],
)
def test_a_hook_suits_the_shells_of_windows_and_is_known_as_ours(monkeypatch, folder, powershell, start):
    monkeypatch.setattr(system, "short_path", lambda path: path.replace("Program Files", "PROGRA~1"))
    how = McpCommand([f"{folder}\\codebridge.EXE", "hook", "cursor"], {"CODEBRIDGE_CACHE": "D:\\my cache"})
    line = shells.windows_line(how, powershell)
    assert line == f'{start} hook cursor --env "CODEBRIDGE_CACHE=D:/my cache"'
    os.mkdir(".cursor")
    with open(".cursor/hooks.json", "w", encoding="utf-8") as file:
        json.dump({"hooks": {"postToolUse": [{"command": "lint"}, {"command": line}]}}, file)
    assert main(["uninstall"]) == 0
    with open(".cursor/hooks.json", encoding="utf-8") as file:
        assert json.load(file) == {"hooks": {"postToolUse": [{"command": "lint"}]}}


def test_a_path_that_a_shell_would_expand_is_refused():
    with pytest.raises(ValueError, match=r"misread the '\$'"):
        shells.windows_line(McpCommand(["C:\\$tools\\codebridge.exe", "hook", "claude"], {}), powershell=False)


def test_a_hook_reads_the_drives_of_git_bash_and_of_editors(monkeypatch):
    monkeypatch.setattr(system, "WINDOWS", True)
    written = ["/c/shop", "/c:/shop", "/d", "/src/a.py", "c/shop"]
    assert list(map(shell.native_path, written)) == ["c:/shop", "c:/shop", "d:/", "/src/a.py", "c/shop"]
