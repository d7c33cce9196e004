"""The value of `--since`: a span of time, a date or a revision."""

import re
from datetime import datetime, timedelta, timezone

from bridge.base import environment
from bridge.base.errors import UsageError
from bridge.index.git.history import History
from bridge.index.git.repository import UNCOMMITTED, Commit, Repository

_UNITS = {
    "min|mins|minutes?": timedelta(minutes=1),
    "h|hrs?|hours?": timedelta(hours=1),
    "d|days?": timedelta(days=1),
    "w|wks?|weeks?": timedelta(weeks=1),
    "mo|mos|months?": timedelta(days=30.5),
    "y|yrs?|years?": timedelta(days=365.25),
}
# With more digits, `123456d` is likelier a commit id.
_SPAN = re.compile(r"(?:(\d{1,4})[ .]?|(?:last|an?|one) )([a-z]+)(?:[ .]ago)?")
_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d")


class Since:
    """Which commits count as recent. Uncommitted edits always do."""

    def __init__(self, text: str, history: History) -> None:
        self._later: dict[str, set[str]] = {}
        """For each repository that has the revision, the commits that it does not reach."""
        moment = parse_moment(text, datetime.now().astimezone(_clients_zone()))
        self._time = self._use_revision(text, history) if moment is None else moment.timestamp()

    def admits(self, repository: Repository, commit: Commit) -> bool:
        if commit.id == UNCOMMITTED:
            return True
        later = self._later.get(repository.top)
        return commit.time >= self._time if later is None else commit.id in later

    def _use_revision(self, revision: str, history: History) -> int:
        """Returns its time, which stands in for it in submodules and other roots."""
        times: list[int] = []
        for repository, _ in history.tops():
            if commit := repository.commit_id(revision.removesuffix("..HEAD").rstrip(".")):
                later = repository.git("rev-list", repository.head or commit, f"^{commit}", "--")
                self._later[repository.top] = set(later.decode().split())
                times.append(int(repository.git("log", "-1", "--format=%at", commit, "--")))
        if not times:
            raise UsageError(
                f"--since {revision!r} is not a time, a date or a revision of this repository; "
                "write it like 7d, '2 weeks', 2025-01-31, v1.2 or main"
            )
        return min(times)


def _clients_zone() -> timezone | None:
    """None stands for this process's own zone, whose summer time is known."""
    offset = environment.other_utc_offset()
    return None if offset is None else timezone(timedelta(seconds=offset))


def parse_moment(text: str, now: datetime) -> datetime | None:
    """A date without a zone is local. None for text that is neither a span nor a date."""
    words = " ".join(text.lower().split())
    if words in ("today", "yesterday"):
        return now.replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days=words == "yesterday")
    try:
        if span := _SPAN.fullmatch(words):
            unit = next((unit for names, unit in _UNITS.items() if re.fullmatch(names, span[2])), None)
            return now - unit * int(span[1] or 1) if unit else None
        if _DATE.match(words):
            moment = datetime.fromisoformat(words.upper().replace("/", "-"))
            return moment.replace(tzinfo=moment.tzinfo or _clients_zone()).astimezone()
    except (ValueError, OverflowError, OSError):
        pass
    return None
