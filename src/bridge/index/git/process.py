"""The one way we run git: it reads, and never runs a repository's programs, writes into it or uses the network."""

import os
import re
import subprocess
from collections.abc import Hashable
from functools import lru_cache

from bridge.base import environment, executables
from bridge.base.errors import BridgeError
from bridge.base.system import process_family
from bridge.index.files.access import signatures

OLDEST = (2, 25)
"""History is read only by this version or a later one. Any version applies the ignore rules."""

# Far longer than a query waits: a blame or a log that misses its deadline goes on, and fills the cache.
_HISTORY_SECONDS = 600
# These read no history. Half of a query's default deadline, which leaves it time to answer without them.
_LOOKUP_SECONDS = 60
_LOOKUPS = frozenset({"check-ignore", "config", "ls-files", "rev-parse", "version"})

# A repository's own configuration can name programs and change what git prints. These settings win over it.
_SETTINGS = (
    ("core.fsmonitor", ""),  # Before 2.36, `false` is the name of a program to run.
    ("core.hooksPath", os.devnull),
    ("core.quotePath", "false"),
    ("color.ui", "false"),
    ("diff.autoRefreshIndex", "false"),  # It rewrites the index even when optional locks are off.
    ("diff.relative", "false"),
    ("log.diffMerges", "separate"),
    ("log.showSignature", "false"),
    ("i18n.logOutputEncoding", "UTF-8"),
    ("submodule.recurse", "false"),
)
_VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # Stops lazy fetches in versions that lack the variable above.
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}
# The user's choice of installation and configuration is kept. GIT_DIR and its like would point at another repository.
_INHERITED = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH", "GIT_CEILING_")
_INHERITED_SETTINGS = ("GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_")
_KEPT = _INHERITED + _INHERITED_SETTINGS

# Looking into a submodule's files would start a git that obeys the submodule's filters.
_PLAIN_DIFFS = ("--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty", "--submodule=short")
_OPTIONS = {
    "blame": ("--no-textconv",),
    "diff": _PLAIN_DIFFS,
    "log": _PLAIN_DIFFS,
    "show": _PLAIN_DIFFS,
    "status": ("--ignore-submodules=dirty",),
}
_READ_NO_WORKING_FILES = frozenset(
    {"cat-file", "check-ignore", "check-mailmap", "config", "log", "ls-tree", "merge-base", "rev-list", "rev-parse"}
)


class GitError(BridgeError):
    """Git refused. The message is git's own."""


class GitMissing(GitError):
    """There is no git to run."""


class GitRefusal(GitError):
    """There is a repository, but this git will not read it for this user. An answer without it is partial."""

    def __init__(self, detail: str, fix: str) -> None:
        super().__init__(f"{detail}; {fix}")
        self.detail = detail
        self.fix = fix


class GitTimeout(GitError):
    """Git hung and was killed. That says nothing about the repository, so it must not be taken for a no."""


def run_git(
    folder: str, *arguments: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,), git_dir: str = ""
) -> bytes:
    """The output of `git ARGUMENTS` in `folder`, where the first argument is the command. It blocks.

    With `git_dir`, the folder is that repository's work tree.
    """
    command, *rest = arguments
    settings = [*_SETTINGS, *(_filters_off(folder) if _may_filter(command, rest) else ())]
    seconds = _LOOKUP_SECONDS if command in _LOOKUPS else _HISTORY_SECONDS
    words = ["git", "--no-pager", "-C", folder, command, *_OPTIONS.get(command, ()), *rest]
    try:
        git = subprocess.Popen(
            executables.command(words, environment.search_path()),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_environment(settings) | ({"GIT_DIR": git_dir, "GIT_WORK_TREE": folder} if git_dir else {}),
            start_new_session=True,
        )
        with git, process_family(git.pid):
            output, errors = git.communicate(stdin, timeout=seconds)
    except subprocess.TimeoutExpired as error:
        raise GitTimeout(
            f"git {command} did not end within {seconds:g} s and was killed; "
            f"run `git status` in {folder} to see what it waits for, such as a network drive"
        ) from error
    except FileNotFoundError as error:
        raise GitMissing("git is not installed, or is not on PATH") from error
    except (OSError, ValueError) as error:
        raise GitError(f"cannot run git {command}: {error}") from error
    if git.returncode not in accept:
        message = errors.decode(errors="replace").strip().removeprefix("fatal: ")
        # Its last line is the command that allows it.
        if "safe.directory" in (last := message.rpartition("\n")[2].strip()):
            raise GitRefusal(f"git {command}: {message.splitlines()[0]}", f"if you trust its owner: {last}")
        raise GitError(f"git {command}: {message or f'exit code {git.returncode}'}")
    return output


def require_supported_git() -> None:
    if (version := _version()) < OLDEST:
        found, oldest = (".".join(map(str, each)) for each in (version, OLDEST))
        raise GitRefusal(f"git {found} is too old to read history with", f"install git {oldest} or later")


def git_setup() -> Hashable:
    """What of the client's environment can change what git says, such as where the user's ignore rules are."""
    chosen = sorted(item for item in environment.variables().items() if item[0].startswith(_KEPT))
    is_there = executables.find("git", environment.search_path()) is not None
    return is_there, environment.expand_home("~"), user_settings_folder(), *chosen


def user_settings_folder() -> str:
    return os.path.join(environment.named_folder("XDG_CONFIG_HOME", "~/.config"), "git")


def _version() -> tuple[int, int]:
    program = executables.find("git", environment.search_path()) or ""
    return _version_of(program, *signatures([program], follow_links=True))


@lru_cache(maxsize=8)
def _version_of(program: str, signature: Hashable) -> tuple[int, int]:
    """The arguments are the cache's key. A build that names no version is taken to be the oldest that will do."""
    version = re.search(rb"(\d+)\.(\d+)", run_git(os.path.dirname(program), "version"))
    return (int(version[1]), int(version[2])) if version else OLDEST


def _may_filter(command: str, arguments: list[str]) -> bool:
    if command == "ls-files":
        short_options = "".join(word for word in arguments if word.startswith("-") and not word.startswith("--"))
        return "m" in short_options or "d" in short_options or bool({"--modified", "--deleted"} & set(arguments))
    return command != "version" and command not in _READ_NO_WORKING_FILES


def _filters_off(folder: str) -> list[tuple[str, str]]:
    """Git has no switch for clean and smudge filters, so each configured one is emptied."""
    keys = run_git(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.", accept=(0, 1))
    drivers = {os.fsdecode(key).rpartition(".")[0] for key in keys.split(b"\0") if key}
    if (odd := next((driver for driver in drivers if "=" in driver), None)) and _version() < (2, 31):
        raise GitRefusal(f"git before 2.31 cannot be kept from running this repository's {odd}", "upgrade git")
    values = {"clean": "", "smudge": "", "process": "", "required": "false"}
    return [(f"{driver}.{key}", value) for driver in sorted(drivers) for key, value in values.items()]


def _environment(settings: list[tuple[str, str]]) -> dict[str, str]:
    given = environment.variables()
    variables = {name: value for name, value in given.items() if name[:4] != "GIT_" or name.startswith(_KEPT)}
    count = variables.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    # Unlike `-c`, these variables take a key that contains `=`.
    for number, (key, value) in enumerate(settings, first):
        variables[f"GIT_CONFIG_KEY_{number}"] = key
        variables[f"GIT_CONFIG_VALUE_{number}"] = value
    # Before 2.31 git reads only this one, in which a key ends at its first `=`.
    quoted = (f"{key}={value}".replace("'", r"'\''") for key, value in settings if "=" not in key)
    variables["GIT_CONFIG_PARAMETERS"] = " ".join(f"'{setting}'" for setting in quoted)
    return variables | _VARIABLES | {"GIT_CONFIG_COUNT": str(first + len(settings))}
