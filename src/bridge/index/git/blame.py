"""The commit that last touched each line.

Git blames the committed file, and that is cached. Edits since are laid over it here, so an edit costs no new blame and
git never reads the working file, which would run the repository's filters.
"""

import os
import re
import threading
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from bridge.base.source import Source
from bridge.index.files.access import signatures
from bridge.index.files.decoding import normalize, sniff
from bridge.index.git.history import Tracked
from bridge.index.git.process import GitError, GitTimeout, git_setup
from bridge.index.git.repository import Commit, Repository

_IGNORED_REVISIONS = ".git-blame-ignore-revs"
_MOST_FILES = 5000


class _Blamed(NamedTuple):
    lines: list[int]
    """Hashes, which are all that a comparison needs."""
    commits: list[Commit]


class _Cache:
    """The blamed files of one repository. When HEAD moves, only those that the move touched are dropped."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._head = ""
        self._files: dict[str, _Blamed | None] = {}

    def files_at(self, repository: Repository) -> dict[str, _Blamed | None]:
        with self._lock:
            if self._head != repository.head or len(self._files) > _MOST_FILES:
                self._files = self._untouched(repository) if 0 < len(self._files) <= _MOST_FILES else {}
                self._head = repository.head
            return self._files

    def _untouched(self, repository: Repository) -> dict[str, _Blamed | None]:
        options = ("--format=", "--name-only", "-z", "--no-renames", "-m")
        try:
            output = repository.git("log", *options, "--root", f"{self._head}...{repository.head}", "--")
        except GitError:  # The old commit is gone.
            return {}
        touched = set(os.fsdecode(output).split("\0"))
        return {path: blamed for path, blamed in list(self._files.items()) if path not in touched}


@lru_cache(maxsize=16)
def _cache(top: str, inputs: object) -> _Cache:
    return _Cache()


def blame(tracked: Tracked, source: Source) -> Sequence[Commit]:
    """One commit for each line of `source`, and one for the empty line after the last."""
    repository, path = tracked
    blamed = _committed(repository, path)
    if blamed is None and path in repository.staged_renames:
        blamed = _committed(repository, repository.staged_renames[path])
    lines = _hashes(source.data)
    if blamed and blamed.lines == lines:
        return blamed.commits
    commits = [edit_of(tracked)] * len(lines)
    if blamed:
        # The first keeps the most lines, but its memory grows with the square of the file.
        method = Indel if len(lines) * len(blamed.lines) < 10**9 else Levenshtein
        for old, new, size in method.editops(blamed.lines, lines).as_matching_blocks():
            commits[new : new + size] = blamed.commits[old : old + size]
    return commits


def edit_of(tracked: Tracked) -> Commit:
    """What stands for the uncommitted edits of a file."""
    (signature,) = signatures([os.path.join(tracked.repository.top, tracked.path)])
    return Commit.uncommitted(signature[0] / 1e9 if signature else time.time())


def _files(repository: Repository) -> dict[str, _Blamed | None]:
    inputs = [os.path.join(repository.top, name) for name in (".mailmap", _IGNORED_REVISIONS)]
    return _cache(repository.top, (git_setup(), *signatures([*inputs, repository.shallow_file]))).files_at(repository)


def _committed(repository: Repository, path: str) -> _Blamed | None:
    if not repository.head:
        return None
    files = _files(repository)
    if path not in files:
        files[path] = _parse(_porcelain(repository, path))
    return files[path]


def _porcelain(repository: Repository, path: str, *, skip_reformats: bool = True) -> bytes:
    listed = skip_reformats and os.path.isfile(os.path.join(repository.top, _IGNORED_REVISIONS))
    # The first of these drops a configured list, which is often set for all repositories and missing from most.
    ignoring = ["--no-ignore-revs-file", *([f"--ignore-revs-file={_IGNORED_REVISIONS}"] if listed else [])]
    try:
        return repository.git("blame", "--porcelain", "-M", *ignoring, repository.head, "--", path)
    except GitError as error:
        if "no such path" in str(error):
            return b""
        if not listed or isinstance(error, GitTimeout):
            raise
    return _porcelain(repository, path, skip_reformats=False)


def _parse(porcelain: bytes) -> _Blamed | None:
    known: dict[str, Commit] = {}
    commits: list[Commit] = []
    contents: list[bytes] = []
    headers: list[bytes] = []
    for line in porcelain.split(b"\n"):
        if not line.startswith(b"\t"):
            headers.append(line)
            continue
        commit_id = headers[0].partition(b" ")[0].decode()
        if commit_id not in known:
            known[commit_id] = _commit(commit_id, headers)
        commits.append(known[commit_id])
        contents.append(line[1:])
        headers = []
    return _by_source_line(b"\n".join(contents), commits) if commits else None


def _commit(commit_id: str, headers: list[bytes]) -> Commit:
    fields = {key.decode(): value.decode(errors="replace") for key, _, value in (h.partition(b" ") for h in headers)}
    email = fields["author-mail"].strip("<>")
    return Commit(commit_id, fields["author"], email, int(fields["author-time"]), fields["summary"])


def _by_source_line(raw: bytes, commits: list[Commit]) -> _Blamed:
    """Git ends lines at LF bytes alone, where a `Source` also ends them at CR and decodes first."""
    mark, encoding = sniff(raw)
    text = raw[len(mark) :].decode(encoding or "latin-1", errors="replace")
    spread = [commits[0]]
    number = 0
    for line_end in re.findall(r"\r?\n|\r", text):
        number += int(line_end != "\r")
        spread.append(commits[min(number, len(commits) - 1)])
    # Porcelain does not say whether the last line had an end, so `raw` lacks it.
    lines = _hashes(normalize(raw)[0].removesuffix(b"\n") + b"\n" * (1 + raw.endswith(b"\n")))
    return _Blamed(lines, (spread + spread[-1:])[: len(lines)])


def _hashes(data: bytes) -> list[int]:
    return [*map(hash, data.removesuffix(b"\n").split(b"\n")), 0]
