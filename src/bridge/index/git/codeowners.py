"""CODEOWNERS, by GitHub's rules or GitLab's. Neither follows gitignore's."""

import os
import re
from collections.abc import Callable
from fnmatch import translate
from functools import lru_cache
from glob import escape
from typing import NamedTuple

from bridge.base.roots import Roots
from bridge.index.files.access import read_file
from bridge.index.files.decoding import normalize
from bridge.index.git.history import History
from bridge.index.git.repository import Repository

_GITHUB_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_GITLAB_PLACES = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")

_OWNER = re.compile(r"@@?\w[\w.-]*(?:/[\w.-]+)*|[^@\s,]+@[^@\s,]+\.\w+")
_ENTRY = re.compile(r"((?:\\.|\S)+)(.*)")
_SECTION = re.compile(r"\^?\[\s*([^\]\s][^\]]*)\](?:\[[^\]]*\])?\]*(\s.*)?")
_GITLAB_SYNTAX = re.compile(r"^[ \t]*\^?\[[^\]\n]+\](?:\[\d*\])?(?:[ \t]|$)|[ \t]@@\w", re.MULTILINE)
_GLOB_PART = re.compile(r"\\.|\*+|\?|\[[^\]]+\]|.")
_MOST_PROBLEMS = 5

_Glob = tuple[Callable[[str], object] | None, ...]
"""A matcher for each name of a path, or None for any number of folders."""


class _Rule(NamedTuple):
    glob: _Glob
    owners: tuple[str, ...]
    excludes: bool = False


class Rules:
    """One CODEOWNERS file. GitHub's has a single section."""

    def __init__(self, text: str, *, gitlab: bool) -> None:
        self.problems: list[str] = []
        self._sections: dict[str, list[_Rule]] = {"": []}
        self._section = ""
        self._default_owners: tuple[str, ...] = ()
        self._known: dict[str, tuple[str, ...]] = {}
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if line and not line.startswith("#"):
                problem = self._add_gitlab(line) if gitlab else self._add_github(line)
                self.problems += [f"{number}: {problem}"] if problem else []

    def owners(self, path: str) -> tuple[str, ...]:
        if path not in self._known:
            names = path.split("/")
            found: list[str] = []
            for rules in self._sections.values():
                if not any(rule.excludes and _matches(rule.glob, names) for rule in rules):
                    found += next((rule.owners for rule in reversed(rules) if _matches(rule.glob, names)), ())
            self._known[path] = tuple(dict.fromkeys(found))
        return self._known[path]

    def _add_github(self, line: str) -> str:
        pattern, words = _split(line)
        owners = tuple(words.partition("#")[0].split())
        if pattern.startswith(("!", "\\#")) or re.search(r"(?<!\\)\[.*\]|\*\*\*", pattern):
            return f"skipped, GitHub does not accept the pattern {pattern!r}"
        if bad := [word for word in owners if not _OWNER.fullmatch(word)]:
            return f"skipped, {bad[0]!r} is not @user, @org/team or an email address"
        glob = _glob(pattern, anywhere="/" not in pattern.rstrip("/"))
        # A name also matches a folder and all below it, but `docs/*` stops at the folder's own files.
        if not pattern.endswith(("/", "/*")):
            glob = (*glob, None) if glob[-1] else (*glob, bool)
        self._sections[""].append(_Rule(glob, owners))
        return ""

    def _add_gitlab(self, line: str) -> str:
        if section := _SECTION.fullmatch(line):
            self._section = section[1].strip().casefold()
            self._default_owners = _gitlab_owners(section[2] or "")
            return ""
        if line.startswith(("[", "^[")):
            return "skipped, a section heading is written [Name] or ^[Name][2]"
        pattern, words = _split(line)
        path = pattern.removeprefix("!")
        # GitLab has no inline comments: a mention after `#` counts too.
        owners = _gitlab_owners(words) if words.strip() else self._default_owners
        # Unlike `**/`, a last `**` is no more than `*` there.
        glob = _glob(re.sub(r"\*\*$", "*", path), anywhere=not path.startswith("/"))
        self._sections.setdefault(self._section, []).append(_Rule(glob, owners, excludes=path != pattern))
        bad = [word for word in words.partition("#")[0].split() if not _OWNER.fullmatch(word.strip(","))]
        return f"{bad[0]!r} is ignored, it is not @user, @group or an email address" if bad else ""


class CodeOwners:
    """The owners of the paths in the roots. Make one for each query."""

    def __init__(self, history: History) -> None:
        self.notes: dict[str, None] = {}
        self.found = False
        """Whether any path asked about so far falls under a CODEOWNERS file."""
        self._history = history
        self._rules: dict[str, Rules | None] = {}

    def of(self, path: str) -> tuple[str, ...]:
        roots = self._history.roots
        if roots.relative(absolute := roots.absolute(path)) is None:
            return ()
        tracked = self._history.locate(path)
        top = tracked.repository.top if tracked else roots.split(path)[0]
        if top not in self._rules:
            self._rules[top] = self._load(top, tracked and tracked.repository)
        rules = self._rules[top]
        return rules.owners(Roots((top,)).relative(absolute) or "") if rules else ()

    def _load(self, top: str, repository: Repository | None) -> Rules | None:
        present = {place for place in _GITHUB_PLACES + _GITLAB_PLACES if os.path.isfile(os.path.join(top, place))}
        if not present:
            return None
        host = _host(top, repository)
        places = _GITLAB_PLACES + _GITHUB_PLACES if host == "gitlab" else _GITHUB_PLACES + _GITLAB_PLACES
        place = next(place for place in places if place in present)
        absolute = os.path.join(top, place)
        name = self._history.roots.relative(absolute) or absolute
        try:
            if os.path.realpath(absolute) != os.path.normpath(absolute):
                raise OSError(0, "it is behind a link")
            text = normalize(read_file(absolute))[0].decode()
        except OSError as error:
            self.notes[f"owners are unknown: cannot read {name}: {error.strerror}"] = None
            return None
        if place.startswith("."):
            host = place[1:].partition("/")[0]
        rules = _parsed(text, gitlab=host == "gitlab" or (not host and bool(_GITLAB_SYNTAX.search(text))))
        self.notes |= dict.fromkeys(f"{name}:{problem}" for problem in rules.problems[:_MOST_PROBLEMS])
        if len(rules.problems) > _MOST_PROBLEMS:
            self.notes[f"{name} has {len(rules.problems) - _MOST_PROBLEMS} more bad lines"] = None
        self.found = True
        return rules


_parsed = lru_cache(maxsize=8)(Rules)


def _host(top: str, repository: Repository | None) -> str:
    """`github`, `gitlab`, or empty if nothing says."""
    address = repository.git("config", "--get", "remote.origin.url", accept=(0, 1)) if repository else b""
    if named := re.match(rb"(?:\w+://)?[^/:]*(?::[^/]*@[^/]*)?(github|gitlab)", address.lower()):
        return named[1].decode()
    return "gitlab" if any(os.path.exists(os.path.join(top, name)) for name in (".gitlab", ".gitlab-ci.yml")) else ""


def _split(line: str) -> tuple[str, str]:
    entry = _ENTRY.match(line)
    return (entry[1], entry[2]) if entry else (line, "")


def _gitlab_owners(words: str) -> tuple[str, ...]:
    return tuple(word for word in re.split(r"[\s,#]+", words) if _OWNER.fullmatch(word))


def _glob(pattern: str, *, anywhere: bool) -> _Glob:
    names = [None if name == "**" else _name_matcher(name) for name in pattern.split("/") if name]
    below = [bool, None] if pattern.endswith("/") or not names else []
    return (*([None] if anywhere else []), *names, *below)


def _name_matcher(name: str) -> Callable[[str], object]:
    """Through `fnmatch`, whose expressions cannot backtrack without end."""
    parts: list[str] = _GLOB_PART.findall(name)
    plain = "".join(
        escape(part[1]) if len(part) == 2 and part[0] == "\\" else re.sub(r"^\[\^", "[!", part) for part in parts
    )
    return re.compile(translate(plain)).match


def _matches(glob: _Glob, names: list[str]) -> bool:
    reached = {0}
    for matcher in glob:
        if matcher is None:
            reached = set(range(min(reached), len(names) + 1))
        elif not (reached := {count + 1 for count in reached if count < len(names) and matcher(names[count])}):
            return False
    return len(names) in reached
