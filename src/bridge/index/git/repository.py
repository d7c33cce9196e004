"""One git repository at one moment: its commits, and the files in them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple

from bridge.base.records import Touch
from bridge.base.spelling import real_path
from bridge.index.git.process import require_supported_git, run_git

UNCOMMITTED = "uncommitted"
SUBMODULE_MODE = "160000"

_RAW = ("--raw", "-z", "--no-abbrev")
_LOG_FORMAT = "--format=%H%x00%aN%x00%aE%x00%at%x00%s"
_PATHS_PER_CALL = 200


class Commit(NamedTuple):
    id: str
    author: str
    email: str
    time: int
    """When it was authored."""
    subject: str

    @classmethod
    def uncommitted(cls, time: float) -> "Commit":
        return cls(UNCOMMITTED, UNCOMMITTED, "", int(time), "")

    @property
    def recency(self) -> tuple[bool, int]:
        """An edit in the working tree comes after every commit, whatever the clocks say."""
        return self.id == UNCOMMITTED, self.time

    @property
    def date(self) -> str:
        last_second = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())
        return datetime.fromtimestamp(min(max(self.time, 0), last_second), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    @property
    def touch(self) -> Touch:
        return Touch(commit=self.id, author=self.author, date=self.date)

    def is_by(self, who: str) -> bool:
        """Whether a word of the author's name or address starts with `who`."""
        pattern = r"(?<![^\W_])" * who[:1].isalnum() + re.escape(who.casefold())
        return bool(re.search(pattern, f"{self.author} <{self.email}>".casefold(), 0 if who.isascii() else re.ASCII))


class Version(NamedTuple):
    path: str
    """From the top of the repository."""
    blob: str = ""
    """Empty for the file as it is on disk."""
    mode: str = ""


class FileChange(NamedTuple):
    old: Version | None
    new: Version | None


class Repository:
    def __init__(self, folder: str) -> None:
        """The repository around `folder`. Raises `GitError` if there is none."""
        asked = ("--show-toplevel", "--git-path", "shallow", "--verify", "--quiet", "HEAD")
        top, shallow_file, *head = os.fsdecode(run_git(folder, "rev-parse", *asked, accept=(0, 1))).splitlines()
        require_supported_git()
        self.top = real_path(top)
        self.shallow_file = os.path.join(folder, shallow_file)
        """It exists only in a shallow clone."""
        self.head = head[0] if head else ""
        """Empty before the first commit."""

    def git(self, *arguments: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        return run_git(self.top, *arguments, stdin=stdin, accept=accept)

    def commit_id(self, revision: str) -> str | None:
        """The only place where a user's revision reaches git. Everything else is given the id."""
        if not revision.isprintable() or revision.startswith("-"):
            return None
        # Asked in two steps, because a suffix would become part of a search such as `:/fix`.
        for suffix in ("", "^{commit}"):
            asked = ("rev-parse", "--verify", "--quiet", revision + suffix)
            revision = self.git(*asked, accept=(0, 1, 128)).decode().strip()
            if not re.fullmatch(r"[0-9a-f]+", revision):
                return None
        return revision

    def blobs(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Those that a partial clone lacks are left out."""
        asked = "".join(f"{blob}\n" for blob in set(ids))
        output = self.git("cat-file", "--batch", stdin=asked.encode()) if asked else b""
        found: dict[str, bytes] = {}
        position = 0
        while position < len(output):
            start = output.index(b"\n", position) + 1
            blob, *header = output[position:start].split()
            position = start
            if len(header) == 2:
                position += int(header[1]) + 1
                found[blob.decode()] = output[start : position - 1]
        return found

    def compare(self, *sides: str, under: str = "") -> list[FileChange]:
        """`git diff SIDES`, with renames. Against the working tree it also lists files that were only touched."""
        output = self.git("diff", *_RAW, "--find-renames", *sides, "--", *literal([under]))
        fields = iter(output.split(b"\0")[:-1])
        return [_file_change(header, fields) for header in fields]

    def changes_of(self, commit: str) -> list[FileChange]:
        """What a commit changed against its first parent. Nothing for the first commit."""
        parent = self.commit_id(commit + "^")
        return self.compare(parent, commit) if parent else []

    def log(self, paths: Sequence[str], start: str = "", *, follow: bool = False) -> dict[Commit, list[FileChange]]:
        """The commits that changed these files or folders, children first, merges aside. `follow` takes one file."""
        found: dict[Commit, list[FileChange]] = {}
        renames = ("--follow", "--find-renames") if follow else ("--no-renames",)
        options = (*_RAW, _LOG_FORMAT, "--root", "--no-merges", "--date-order", "--no-follow", *renames)
        for first in range(0, len(paths) if self.head else 0, _PATHS_PER_CALL):
            output = self.git("log", *options, start or self.head, "--", *literal(paths[first:][:_PATHS_PER_CALL]))
            fields = iter(output.split(b"\0")[:-1])
            changes: list[FileChange] = []
            for field in fields:
                if field.lstrip().startswith(b":"):
                    changes.append(_file_change(field, fields))
                else:
                    author, email, time, subject = (next(fields).decode(errors="replace") for _ in range(4))
                    commit = Commit(field.decode().strip(), author, email, int(time or 0), subject)
                    changes = found.setdefault(commit, [])
        return found

    @cached_property
    def staged_renames(self) -> dict[str, str]:
        """The committed path of each file that `git mv` has moved since."""
        changes = self.compare("--cached", "--diff-filter=R", self.head) if self.head else []
        return {new.path: old.path for old, new in changes if old and new}


def literal(paths: Iterable[str]) -> list[str]:
    """Pathspecs in which no character is special. An empty path is the whole repository."""
    return [f":(literal){path}" if path else "." for path in paths]


def _file_change(header: bytes, fields: Iterator[bytes]) -> FileChange:
    old_mode, new_mode, old_blob, new_blob, status = header.decode().lstrip("\n:").split()
    old_path = os.fsdecode(next(fields))
    new_path = os.fsdecode(next(fields)) if status[0] in "RC" else old_path
    old = Version(old_path, old_blob, old_mode) if int(old_mode) else None
    new = Version(new_path, new_blob if new_blob.strip("0") else "", new_mode)
    # A file with a merge conflict has no modes, but it is there on disk.
    return FileChange(old, new if int(new_mode) or status == "U" else None)
