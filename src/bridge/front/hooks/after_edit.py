"""What `check` finds broken after an edit, less what this conversation has been told."""

import hashlib
import os
import time
from collections import Counter
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from pathlib import Path

from bridge.base import config, folders, system
from bridge.base.results.checking import Problem
from bridge.base.verbs import Check
from bridge.front.hooks.asking import ask, is_unfinished
from bridge.front.hooks.remarks import Subject, remark
from bridge.front.text.rows import counted
from bridge.index.text_kinds import kind_by_name

_KEPT_SECONDS = 7 * 86400
_UNFINISHED = "unfinished"


def newly_broken(subject: Subject, paths: list[str], conversation: str, deadline: float) -> str:
    """`paths` are the edited files, or the folder of a command that edits."""
    root = subject.root
    if not any(_is_checked(root, path) for path in paths):
        return ""
    answer = ask(Check(limit=0), root, deadline)
    problems = _by_key(problem for result in (answer.results if answer else ()) for problem in result.problems)
    with _told(root, conversation) as told:
        new = [problem for key, problem in problems.items() if key not in told]
        if answer and not is_unfinished(answer):
            # What was mended is news if it breaks again.
            told.intersection_update({_UNFINISHED})
        elif not new and _UNFINISHED not in told:
            told.add(_UNFINISHED)
            return f"codebridge: this edit could not be checked. Run {subject.command('check')} when you have finished."
        told.update(problems)
    if not new:
        return ""
    heading = f"{counted(len(new), 'new problem')} in the uncommitted changes{subject.named}"
    heading += ", and not all was checked" * (not (answer and answer.complete))
    rows = [f"{problem.path}:{problem.line} {problem.message} (from {problem.cause})" for problem in new]
    return remark(heading, rows, f"{subject.command('check')} lists all, and the tests to run.")


def _is_checked(root: str, path: str) -> bool:
    """Source code, a template or a mapper."""
    inside = os.path.relpath(os.path.realpath(path), root).replace(os.sep, "/")
    is_source = config.load(folders.config_path()).language_of(inside)
    return bool(is_source) or os.path.isdir(path) or kind_by_name(inside) in ("page", "xml")


def _by_key(problems: Iterable[Problem]) -> dict[str, Problem]:
    """A problem stays the same one when its line moves."""
    seen = Counter[str]()
    keyed: dict[str, Problem] = {}
    for problem in problems:
        key = _digest(problem.path, problem.caller, problem.kind, problem.message)
        seen[key] += 1
        keyed[f"{key}-{seen[key]}"] = problem
    return keyed


@contextmanager
def _told(root: str, conversation: str) -> Generator[set[str]]:
    """Changes to the set are kept. It is locked, since the hooks of parallel edits run at once."""
    folder = Path(folders.cache_folder(), "hooks")
    system.make_private_folder(str(folder))
    file = folder / f"{_digest(root, conversation)}.told"
    with system.locked(str(folder / "lock")):
        for other in folder.glob("*.told"):
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                other.unlink()
        told: set[str] = set()
        with suppress(FileNotFoundError):
            told.update(file.read_text("ascii", "ignore").split())
        yield told
        file.write_text("\n".join(told), "ascii")


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:24]
