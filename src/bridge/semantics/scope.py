"""Roots and paths as users give them, and the part of the tree that rows are wanted from."""

import os
import posixpath
from collections.abc import Sequence
from copy import copy
from typing import Any

from bridge.base.environment import expand_home
from bridge.base.errors import UsageError
from bridge.base.patterns import is_glob, path_matcher
from bridge.base.roots import Roots
from bridge.base.spelling import as_listed, real_path
from bridge.base.verbs import Listing, Verb, listed
from bridge.index.document import Document, Entity
from bridge.index.snapshot import Snapshot


def checked_roots(folders: Sequence[str]) -> Roots:
    real = tuple(dict.fromkeys(map(_checked_root, folders)))
    if not real:
        raise UsageError("no root was given; pass --root DIR")
    for one in real:
        for other in real:
            if one != other and Roots((one,)).relative(other) is not None:
                raise UsageError(f"the root {other} lies inside the root {one}; give only the outer one")
            if one != other and os.path.basename(one) == os.path.basename(other):
                raise UsageError(f"the roots {one} and {other} have the same name; ask about one at a time")
    return Roots(real)


def _checked_root(folder: str) -> str:
    if not os.path.isdir(folder):
        what = "is not a folder" if os.path.exists(folder) else "does not exist"
        raise UsageError(f"the root {folder} {what}; pass --root with the repository's folder")
    real = real_path(folder)
    if real in (real_path(expand_home("~")), os.path.dirname(real)):
        raise UsageError(f"{real} is a home folder or the whole disk; pass --root with the repository's folder")
    return real


def tree_path(roots: Roots, text: str) -> str:
    """A path or glob in the form that ids use; "" is the root. It need not exist, but must lie inside a root."""
    path = typed_path(roots, text)
    for folder in roots.folders:
        if path.startswith(prefix := roots.prefix(folder)):
            return prefix + as_listed(folder, path[len(prefix) :])
    return path


def typed_path(roots: Roots, text: str) -> str:
    """The same, but with the case and the accents that were typed, whatever the disk has."""
    if "\0" in text:
        raise UsageError(f"{text!r} is not a path")
    if os.path.isabs(text):
        inside = roots.relative(os.path.normpath(text))
        path = roots.relative(real_path(text)) if inside is None else inside
    else:
        path = posixpath.normpath(text.replace("\\", "/"))
        path = None if path.split("/")[0] == ".." else "" if path == "." else path
    if path is None:
        raise UsageError(f"{text} is outside the root {roots}; give a path inside it, or pass another --root")
    return path


def absence(snapshot: Snapshot, path: str) -> str:
    """Why a path is not in the tree."""
    roots = snapshot.roots
    if not any(f"{path}/".startswith(roots.prefix(folder)) for folder in roots.folders):
        return f"with several roots a path starts with its root's folder name, and {path} does not"
    absolute = roots.absolute(path)
    if roots.relative(os.path.realpath(absolute)) is None:
        raise UsageError(f"{path} links to outside the root {roots}; pass --root with the folder that holds it")
    if not os.path.exists(absolute):
        return f"{path} does not exist in {roots}"
    if os.path.realpath(absolute) != absolute:
        return f"{path} is a link; use {roots.relative(os.path.realpath(absolute))}"
    return f"{path} is empty or ignored by git; --include adds ignored files"


def named_scope(snapshot: Snapshot, texts: Sequence[str]) -> "Scope":
    """Of the files, folders and globs that a question is about."""
    for path in (tree_path(snapshot.roots, text) for text in texts):
        if is_glob(path) and not any(map(path_matcher([path]).match, snapshot.paths)):
            raise UsageError(f"{path} fits no file; name a file or a folder")
        if path and not (is_glob(path) or snapshot.is_file(path) or snapshot.under(path)):
            raise UsageError(absence(snapshot, path))
    return Scope(snapshot, texts)


class Scope:
    def __init__(
        self, snapshot: Snapshot, within: Sequence[str] = (), exclude: Sequence[str] = (), tests: str = "include"
    ):
        inside = [tree_path(snapshot.roots, text) for text in within]
        for path in inside:
            if path and not (is_glob(path) or snapshot.is_file(path) or snapshot.under(path)):
                raise UsageError(f"--within: {absence(snapshot, path)}")
        unfit = (glob for glob in inside if is_glob(glob) and not any(map(path_matcher([glob]).match, snapshot.paths)))
        self.notes = [f"within: {glob} fits no file" for glob in unfit]
        self._snapshot = snapshot
        self._within = path_matcher(inside) if inside else None
        self._exclude = path_matcher(tree_path(snapshot.roots, text) for text in exclude) if exclude else None
        self._tests = tests
        self.excluded = tuple(exclude)

    @classmethod
    def of(cls, snapshot: Snapshot, verb: Verb[Any]) -> "Scope":
        if not isinstance(verb, Listing):
            return cls(snapshot)
        return cls(snapshot, listed(verb.within), listed(verb.exclude), verb.tests)

    def widened(self) -> "Scope":
        """With only what is excluded, since that is no gap."""
        wider = copy(self)
        wider._within, wider._tests = None, "include"
        return wider

    def without_tests(self) -> "Scope":
        narrower = copy(self)
        narrower._tests = "exclude"
        return narrower

    @property
    def is_whole(self) -> bool:
        return not (self._within or self._exclude) and self._tests == "include"

    def excludes(self, path: str) -> bool:
        """Whether `--exclude` names it."""
        return bool(self._exclude and self._exclude.match(path))

    def admits_path(self, path: str) -> bool:
        """Whether a file may have rows. A production file can hold tests, so `admits` has the last word."""
        if (self._within and not self._within.match(path)) or self.excludes(path):
            return False
        return self._tests != "exclude" or not self._snapshot.is_test(path)

    def admits(self, path: str, *, test: bool) -> bool:
        return self.admits_path(path) and (self._tests == "include" or test == (self._tests == "only"))

    def admits_symbol(self, entity: Entity) -> bool:
        return self.admits_at(entity.document, entity.part.offset)

    def admits_at(self, document: Document, offset: int) -> bool:
        return self.admits(document.path, test=self._tests != "include" and document.is_test_at(offset))
