"""The MCP clients that we know: where each keeps its configuration, and what an entry looks like."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from bridge.base import executables, system
from bridge.front.program import NAME

Scope = Literal["project", "user"]
Entry = dict[str, Any]


class McpCommand(NamedTuple):
    command: list[str]
    env: dict[str, str]


def _plain(launch: McpCommand) -> Entry:
    return {"command": launch.command[0], "args": launch.command[1:]} | ({"env": launch.env} if launch.env else {})


def _typed(launch: McpCommand) -> Entry:
    return {"type": "stdio", **_plain(launch)}


def _opencode(launch: McpCommand) -> Entry:
    return {"type": "local", "command": launch.command} | ({"environment": launch.env} if launch.env else {})


class ScopePaths(NamedTuple):
    """One scope of a client. A project's paths are relative to its root."""

    files: tuple[Path, ...]
    """The first that exists is used, or else the first."""
    skills: Path | None
    hooks: tuple[Path, ...]
    """We write to the first, and uninstall from all."""

    def skill(self, root: Path) -> Path | None:
        return self.skills and root / self.skills / NAME / "SKILL.md"


class Client(NamedTuple):
    places: dict[Scope, ScopePaths]
    """The default scope first."""
    key: str = "mcpServers"
    entry: Callable[[McpCommand], Entry] = _plain
    program: str = ""
    """Its command. Finding that, or one of the `signs`, shows that the client is installed."""
    signs: tuple[Path, ...] = ()
    starts_in_project: bool = False
    """It starts servers in the project's folder, so an entry need name no root and also suits every worktree."""
    root_variable: str = ""
    """What it expands to the open project's folder."""
    inner_key: str = ""
    """Where a later version of the format keeps its servers, below `key`."""
    toolsets: tuple[str, ...] = ()
    """The keys of a list that, if there is one, must also name the server."""
    flat_hooks: bool = False
    """An event lists its commands directly, not in groups, and the file names its version."""
    hook_ticks: int = 1
    """How many units of a hook's timeout make a second."""
    powershell_hooks: bool = False
    """On Windows it runs hooks in PowerShell."""
    former_places: dict[Scope, ScopePaths] = {}
    """Where stored entries and their receipts may be, although the client does not look there."""

    def file(self, scope: Scope, root: Path) -> Path:
        files = [root / file for file in self.places[scope].files]
        return next((file for file in files if file.exists()), files[0])

    def skill(self, scope: Scope, root: Path) -> Path | None:
        return self.places[scope].skill(root)

    def is_present(self, root: Path) -> bool:
        files = [root / file for place in self.places.values() for file in place.files]
        if any(path.exists() for path in (*self.signs, *files)):
            return True
        return bool(self.program and executables.find(self.program))


def _place(*files: str | Path, skills: str | Path | None = None, hooks: Sequence[str | Path] = ()) -> ScopePaths:
    return ScopePaths(tuple(map(Path, files)), Path(skills) if skills else None, tuple(map(Path, hooks)))


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()


def _gemini(folder: Path) -> ScopePaths:
    return _place(folder / "settings.json", skills=folder / "skills", hooks=[folder / "settings.json"])


def _hermes(folder: Path) -> ScopePaths:
    return _place(folder / "config.yaml", skills=folder / "skills")


def _if_moved(paths: Callable[[Path], ScopePaths], former: Path, present: Path) -> dict[Scope, ScopePaths]:
    return {} if former == present else {"user": paths(former)}


def known_clients() -> dict[str, Client]:
    """Built on each call, because the paths depend on the environment."""
    home, applications = Path.home(), Path(system.application_settings_folder())
    claude = _folder("CLAUDE_CONFIG_DIR", home / ".claude")
    cline = _folder("CLINE_DIR", home / ".cline")
    cline_extension = applications / "Code/User/globalStorage/saoudrizwan.claude-dev"
    codex = _folder("CODEX_HOME", home / ".codex")
    local = system.local_application_folder()
    # Windows gives a packaged application its own copy of %APPDATA%, whose files hide those of the real one.
    packages = sorted(Path(local, "Packages").glob("Claude_*")) if local else []
    desktops = [*(package / "LocalCache/Roaming/Claude" for package in packages), applications / "Claude"]
    gemini = _folder("GEMINI_CLI_HOME", home) / ".gemini"
    hermes = _folder("HERMES_HOME", Path(local, "hermes") if local else home / ".hermes")
    opencode = _folder("XDG_CONFIG_HOME", home / ".config") / "opencode"
    windsurf = home / ".codeium/windsurf"
    zed = Path(system.tool_settings_folder()) / "zed"
    return {
        "claude": Client(
            {
                # The shared settings would make a command of this machine fail for the rest of the team.
                "project": _place(
                    ".mcp.json", skills=".claude/skills", hooks=[".claude/settings.local.json", ".claude/settings.json"]
                ),
                "user": _place(
                    _folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",
                    skills=claude / "skills",
                    hooks=[claude / "settings.json"],
                ),
            },
            entry=_typed,
            program="claude",
            signs=(claude,),
            starts_in_project=True,
        ),
        "claude-desktop": Client(
            {"user": _place(*(folder / "claude_desktop_config.json" for folder in desktops))},
            signs=(*packages, applications / "Claude"),
        ),
        "cline": Client(
            {
                "user": _place(
                    cline / "data/settings/cline_mcp_settings.json",
                    cline_extension / "settings/cline_mcp_settings.json",
                    skills=cline / "skills",
                )
            },
            program="cline",
            signs=(cline, cline_extension),
        ),
        "codex": Client(
            {
                "user": _place(codex / "config.toml", skills=codex / "skills", hooks=[codex / "hooks.json"]),
                "project": _place(".codex/config.toml", skills=".codex/skills", hooks=[".codex/hooks.json"]),
            },
            key="mcp_servers",
            program="codex",
            signs=(codex,),
            powershell_hooks=True,
            starts_in_project=True,
        ),
        "cursor": Client(
            {
                "project": _place(".cursor/mcp.json", skills=".cursor/skills", hooks=[".cursor/hooks.json"]),
                "user": _place(
                    home / ".cursor/mcp.json", skills=home / ".cursor/skills", hooks=[home / ".cursor/hooks.json"]
                ),
            },
            entry=_typed,
            program="cursor",
            signs=(home / ".cursor",),
            root_variable="${workspaceFolder}",
            flat_hooks=True,
            powershell_hooks=True,
        ),
        "gemini": Client(
            {"project": _gemini(Path(".gemini")), "user": _gemini(gemini)},
            former_places=_if_moved(_gemini, home / ".gemini", gemini),
            program="gemini",
            signs=(gemini,),
            powershell_hooks=True,
            hook_ticks=1000,
            starts_in_project=True,
        ),
        "hermes": Client(
            {"user": _hermes(hermes)},
            former_places=_if_moved(_hermes, _folder("HERMES_HOME", home / ".hermes"), hermes),
            key="mcp_servers",
            program="hermes",
            signs=(hermes,),
            starts_in_project=True,
            toolsets=("platform_toolsets", "cli"),
        ),
        "opencode": Client(
            {
                "project": _place(
                    "opencode.json",
                    "opencode.jsonc",
                    skills=".opencode/skills",
                    hooks=[".opencode/plugins/codebridge.js"],
                ),
                "user": _place(
                    opencode / "opencode.json",
                    opencode / "opencode.jsonc",
                    skills=opencode / "skills",
                    hooks=[opencode / "plugins/codebridge.js"],
                ),
            },
            key="mcp",
            inner_key="servers",
            entry=_opencode,
            program="opencode",
            signs=(opencode,),
            starts_in_project=True,
        ),
        "vscode": Client(
            {
                "project": _place(".vscode/mcp.json", skills=".github/skills"),
                "user": _place(applications / "Code/User/mcp.json", skills=home / ".copilot/skills"),
            },
            key="servers",
            entry=_typed,
            program="code",
            signs=(applications / "Code/User",),
        ),
        "windsurf": Client(
            {"user": _place(windsurf / "mcp_config.json", skills=windsurf / "skills")},
            program="windsurf",
            signs=(windsurf,),
        ),
        "zed": Client(
            {
                "user": _place(zed / "settings.json", skills=home / ".agents/skills"),
                "project": _place(".zed/settings.json", skills=".agents/skills"),
            },
            key="context_servers",
            program="zed",
            signs=(zed,),
        ),
    }
