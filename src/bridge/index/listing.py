"""Which files are in scope, kept current by looking only at the folders that changed."""

import os
import time
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from bridge.base.patterns import is_glob, path_matcher
from bridge.base.roots import Roots
from bridge.base.system import is_real_folder
from bridge.index.absences import Absence, absences_in
from bridge.index.files.access import Signature, is_settled, settled_before, signatures
from bridge.index.files.sweeper import Sweeper
from bridge.index.git.process import GitTimeout, git_setup
from bridge.index.git.repository import literal
from bridge.index.ignore import IgnoreRules

_NEVER_LISTED = frozenset({".git", ".hg", ".svn", ".jj", ".yarn", "node_modules", "__pycache__"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta/", "CACHEDIR.TAG"})
_RETRY_GIT_SECONDS = 300
_LINK = "\0"


class _Folder(NamedTuple):
    signature: Signature | None
    settled: bool
    entries: frozenset[str]
    """Every file and folder in it. A folder's name ends with a slash, and a link's with `_LINK`."""
    kept: tuple[str, ...]
    error: str
    ignored: tuple[str, ...] = ()


class _Watched:
    """A few files whose change calls for more work."""

    def __init__(self, paths: list[str]) -> None:
        before = settled_before()
        self._paths = paths
        self._signatures = signatures(paths, follow_links=True)
        self._settled = all(is_settled(signature, before) for signature in self._signatures)

    def may_have_changed(self) -> bool:
        return not self._settled or signatures(self._paths, follow_links=True) != self._signatures


class FileListing:
    """The files under one root. Submodules and nested repositories follow their own rules."""

    def __init__(self, root: str, scratch: str, sweeper: Sweeper) -> None:
        self.root = root
        self._sweeper = sweeper
        self.paths: list[str] = []
        self.unlisted: list[str] = []
        """The outermost files and folders (ending in a slash) that git ignores, and the links out of the root."""
        self.absences: list[Absence] = []
        self._scratch = scratch
        self._folders: dict[str, _Folder] = {}
        self._rules: dict[str, IgnoreRules] = {}
        self._forced: list[str] = []
        self._rule_files = self._index_files = _Watched([])
        self._absolute: list[str] = []
        self._expected: list[Signature | bool | None] = []
        self._hang = ""
        """What git's last hang said, for as long as git is left alone."""
        self._retry_at = 0.0
        self._git_setup: Hashable = None
        """That of the client for which the rules were read."""

    @property
    def rules(self) -> IgnoreRules:
        return self._rules[""]

    @property
    def folders(self) -> list[str]:
        return self._absolute

    def unreadable_folders(self) -> dict[str, str]:
        return {path: folder.error for path, folder in self._folders.items() if folder.error}

    def is_current(self) -> bool:
        """Cheap, and never wrongly true. It runs no git."""
        if self._is_retry_due() or git_setup() != self._git_setup:
            return False
        if not self._absolute or self._rule_files.may_have_changed() or self._index_files.may_have_changed():
            return False
        before = settled_before()
        now = self._sweeper.signatures(self._absolute)
        if now == self._expected:
            return True
        # An editor that saves by renaming changes a folder's times but not its entries.
        for place, (path, signature) in enumerate(zip(self._folders, now, strict=True)):
            if signature != self._expected[place]:
                known = self._folders[path]
                if self._entries(path) != (known.entries, known.error):
                    return False
                if is_settled(signature, before):
                    self._folders[path] = known._replace(signature=signature, settled=True)
                    self._expected[place] = signature
        return True

    def update(self) -> None:
        """It blocks. If git hangs, nothing is ignored for a while, so that not every query waits for it anew."""
        if self._is_retry_due() or git_setup() != self._git_setup:
            self._hang, self._rules, self._git_setup = "", {}, git_setup()
        try:
            self._update()
        except GitTimeout as error:
            self._hang, self._rules = str(error), {}
            self._retry_at = time.monotonic() + _RETRY_GIT_SECONDS
            self._update()

    def _is_retry_due(self) -> bool:
        return bool(self._hang) and time.monotonic() >= self._retry_at

    def _update(self) -> None:
        self._absolute = []
        before = settled_before()
        for rules in self._rules.values():
            rules.damage = "" if rules.index_file else rules.damage
        rules_changed = not self._rules or self._rule_files.may_have_changed()
        if rules_changed:
            self._rules = {"": IgnoreRules(self.root, self._scratch, self._hang)}
        if not self._walk({} if rules_changed else self._folders, before):
            self._rules = {"": IgnoreRules(self.root, self._scratch, self._hang)}
            self._walk({}, before)
        ignore_files = [
            f"{self.root}/{path}.gitignore" for path, f in self._folders.items() if ".gitignore" in f.entries
        ]
        self._rule_files = _Watched([*ignore_files, *(f for rules in self._rules.values() for f in rules.rule_files)])
        self._index_files = _Watched([rules.index_file for rules in self._rules.values() if rules.index_file])
        self._forced = [
            top + path for top, rules in self._rules.items() for path in rules.tracked_though_ignored()
        ]  # fmt: skip
        self._forced += self._tracked_in_environments()
        self.absences = [one.under(top) for top, rules in self._rules.items() for one in absences_in(rules)]
        walked = (path + name for path, folder in self._folders.items() for name in folder.kept if name[-1] != "/")
        paths = sorted({*walked, *filter(self._is_listable, self._forced)})
        if paths != self.paths:
            self.paths = paths
        ignored = (path + name for path, folder in self._folders.items() for name in folder.ignored)
        self.unlisted = sorted([*ignored, *self._links_out()])
        self._expected = [folder.settled and folder.signature for folder in self._folders.values()]
        self._absolute = [os.path.join(self.root, path).rstrip("/") or "/" for path in self._folders]

    def _links_out(self) -> Iterator[str]:
        for path, folder in self._folders.items():
            for name in (name[:-1] for name in folder.entries if name[-1] == _LINK):
                target = os.path.realpath(os.path.join(self.root, path, name))
                # One to a folder around the root may lead to a whole disk.
                is_apart = all(Roots((a,)).relative(b) is None for a, b in ((self.root, target), (target, self.root)))
                if is_apart and name not in _NEVER_LISTED:
                    yield path + name + "/" * os.path.isdir(target)

    def _tracked_in_environments(self) -> Iterator[str]:
        """A stray marker must hide no source. The libraries of an environment that was committed stay out."""
        for path, folder in self._folders.items():
            if path and not folder.entries.isdisjoint(_ENVIRONMENT_MARKS):
                top = max((top for top in self._rules if path.startswith(top)), key=len)
                tracked = self._rules[top].tracked("--", *literal([path[len(top) :]]))
                found = (top + one for one in tracked if "/site-packages/" not in one)
                yield from (one for one in found if os.path.isfile(os.path.join(self.root, one)))

    def _walk(self, known: dict[str, _Folder], before: int) -> bool:
        """A level at a time, so that git is asked once per level. False if `known` went by other rules."""
        folders: dict[str, _Folder] = {}
        level: list[str] = [""]
        while level:
            changed: dict[str, _Folder] = {}
            for path, signature in zip(level, signatures(os.path.join(self.root, p) for p in level), strict=True):
                old = known.get(path)
                if old and old.settled and old.signature == signature:
                    folders[path] = old
                    continue
                entries, error = self._entries(path)
                if old and (old.entries ^ entries) & {".gitignore", ".git", ".git/"}:
                    return False
                changed[path] = _Folder(signature, is_settled(signature, before), entries, (), error)
            folders.update(self._without_ignored(changed))
            level = [path + name for path in level for name in folders[path].kept if name[-1] == "/"]
        self._folders = folders
        self._rules = {top: rules for top, rules in self._rules.items() if top in folders}
        return True

    def _without_ignored(self, folders: dict[str, _Folder]) -> dict[str, _Folder]:
        candidates = {path: self._candidates(path, folder.entries) for path, folder in folders.items()}
        asked: defaultdict[str, list[str]] = defaultdict(list)
        for path, names in candidates.items():
            top = max((top for top in self._rules if path.startswith(top)), key=len)
            asked[top] += [path[len(top) :] + name.rstrip("/") for name in names]
        ignored = {top + path for top, paths in asked.items() for path in self._rules[top].ignored(paths)}
        left_out = {path: {one for one in own if path + one.rstrip("/") in ignored} for path, own in candidates.items()}
        return {
            path: folders[path]._replace(kept=(*(one for one in candidates[path] if one not in own),), ignored=(*own,))
            for path, own in left_out.items()
        }

    def _candidates(self, path: str, entries: frozenset[str]) -> list[str]:
        if path and not entries.isdisjoint(_ENVIRONMENT_MARKS):
            return []
        if path and (".git" in entries or ".git/" in entries):
            rules = IgnoreRules(os.path.join(self.root, path[:-1]), self._scratch, self._hang)
            if rules.top != rules.folder and not rules.problem:
                # Git passes over a `.git` that it cannot read, and takes the repository around it.
                rules.damage = "git does not accept its .git"
                rules.index_file = rules.shared_folder = None
            # Another worktree of this repository would declare every symbol a second time.
            if rules.shared_folder and rules.shared_folder == self.rules.shared_folder:
                return []
            self._rules[path] = rules
        return [name for name in entries if name.rstrip("/") not in _NEVER_LISTED and name[-1] != _LINK]

    def _entries(self, path: str) -> tuple[frozenset[str], str]:
        try:
            with os.scandir(os.path.join(self.root, path)) as found:
                return frozenset(
                    entry.name + (_LINK if entry.is_symlink() else "/" if entry.is_dir() else "")
                    for entry in found
                    if entry.is_file(follow_symlinks=False) or is_real_folder(entry) or entry.is_symlink()
                ), ""
        except (FileNotFoundError, NotADirectoryError):
            return frozenset(), ""
        except OSError as error:
            return frozenset(), error.strerror or str(error)

    def _is_listable(self, path: str) -> bool:
        absolute = os.path.normpath(os.path.join(self.root, path))
        return _NEVER_LISTED.isdisjoint(path.split("/")) and os.path.realpath(absolute) == absolute


def files_in_unlisted(roots: Roots, entry: str) -> Iterator[str]:
    """Of an unlisted file or folder, less the environments, caches and worktrees in it."""
    if not entry.endswith("/"):
        yield entry
    top = roots.absolute(entry.rstrip("/"))
    for folder, subfolders, names in os.walk(top):
        is_foreign = not {".git", *_ENVIRONMENT_MARKS}.isdisjoint([*names, *(f"{one}/" for one in subfolders)])
        subfolders[:] = [] if is_foreign else [name for name in subfolders if name not in _NEVER_LISTED]
        inner = (entry[:-1] + folder.removeprefix(top)).replace(os.sep, "/")
        yield from () if is_foreign else (f"{inner}/{name}" for name in names)


def matching_files(root: str, globs: Sequence[str]) -> Iterator[str]:
    """The files that `--include` adds, ignored or not."""
    for glob in globs:
        matcher = path_matcher([glob])
        parts = glob.split("/")
        start = os.path.join(root, *parts[: next((i for i, part in enumerate(parts) if is_glob(part)), len(parts))])
        if os.path.realpath(start) != os.path.normpath(start):
            continue
        if os.path.isfile(start):
            yield glob
        for folder, subfolders, names in os.walk(start):
            subfolders[:] = [name for name in subfolders if name not in _NEVER_LISTED]
            for name in names:
                absolute = os.path.join(folder, name)
                path = os.path.relpath(absolute, root).replace(os.sep, "/")
                if matcher.match(path) and not os.path.islink(absolute):
                    yield path
