"""Which folders a question is about. The engine checks them."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, cast

from bridge.base.errors import UsageError
from bridge.base.roots import Roots
from bridge.base.worktrees import checkouts, repository_around

_WITH_PATHS = ("symbol", "symbols", "paths", "destination", "within", "include")


def absolute_roots(given: Iterable[str | os.PathLike[str]], working_folder: str = "") -> tuple[str, ...]:
    """The folders given, or else the repository around the working folder."""
    try:
        roots = tuple(os.path.abspath(os.path.join(working_folder, os.path.expanduser(root))) for root in given)
        return roots or (repository_around(working_folder or os.getcwd()),)
    except FileNotFoundError:
        raise UsageError("the working folder no longer exists: change to another, or give an absolute root") from None


class PathChoice(NamedTuple):
    root: str
    values: dict[str, Any]
    """With the paths that chose it, as from that root."""


def chosen_by_paths(roots: Sequence[str], values: Mapping[str, Any]) -> PathChoice | None:
    """The root's place in the worktree that a question's paths lie in. None if they would do for any worktree."""
    if roots[1:]:
        return None
    root = os.path.realpath(roots[0])
    chosen: dict[str, None] = {}

    def moved(text: object, *, chooses: bool) -> object:
        if not isinstance(text, str) or "\0" in text:
            return text
        path = text.partition("::")[0] if "::" in text else text.rpartition(" in ")[2]
        if not (found := _place_of(root, path)) or not (chooses or found[0] in chosen):
            return text
        chosen[found[0]] = None
        return text.replace(path, found[1] or ".", 1)

    def all_moved(value: object, *, chooses: bool) -> object:
        if isinstance(value, list):
            return [moved(one, chooses=chooses) for one in cast("list[object]", value)]
        return moved(value, chooses=chooses)

    names = (name for name in (*_WITH_PATHS, "exclude") if name in values)
    changed = {name: all_moved(values[name], chooses=name in _WITH_PATHS) for name in names}
    if len(chosen) > 1:
        raise UsageError(f"the paths lie in different worktrees, {' and '.join(chosen)}; ask about one at a time")
    return PathChoice(next(iter(chosen)), {**values, **changed}) if chosen else None


def _place_of(root: str, path: str) -> tuple[str, str] | None:
    if not (os.path.dirname(path) or os.path.isfile(os.path.join(root, path, ".git"))):
        return None
    top, absolute = repository_around(root), os.path.realpath(os.path.join(root, path))
    holders = (one for one in checkouts(top) if Roots((one,)).relative(absolute) is not None)
    holder = max(holders, key=len, default=None)
    if not holder or (holder == top and not os.path.isabs(path)):
        return None
    twin = os.path.normpath(os.path.join(holder, os.path.relpath(root, top)))
    if (inside := Roots((twin,)).relative(absolute)) is None:
        return None
    # The engine reads a path of the root itself, and says more about one that is a link.
    return twin, path if holder == top else inside
