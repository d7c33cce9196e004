"""The gaps and notes of one answer."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from bridge.base.records import Gap, GapReason

T = TypeVar("T")
_GAPS_PER_REASON = 5


class Caveats:
    def __init__(self, notes: Iterable[str] = ()) -> None:
        self._gaps: dict[Gap, None] = {}
        self.notes = dict.fromkeys(notes)

    def add(self, gap: Gap) -> None:
        self._gaps[gap] = None

    def gap(self, reason: GapReason, detail: str, fix: str, language: str = "") -> None:
        self.add(Gap(language=language, reason=reason, detail=detail, fix=fix))

    def timed_out(self, detail: str) -> None:
        self.gap("timeout", detail, "ask again, or raise --timeout")

    def note(self, note: str) -> None:
        self.notes[note] = None

    def take(self, other: "Caveats") -> None:
        self._gaps |= other._gaps
        self.notes |= other.notes

    def withdraw(self, is_false: Callable[[Gap], bool]) -> bool:
        """Whether there was such a gap."""
        count, self._gaps = len(self._gaps), {gap: None for gap in self._gaps if not is_false(gap)}
        return len(self._gaps) < count

    def texts(self) -> list[str]:
        return [*self.notes, *(text for gap in self._gaps for text in (gap.detail, gap.fix))]

    def says_the_same(self, other: "Caveats") -> bool:
        return (self._gaps, self.notes) == (other._gaps, other.notes)

    def capped(self, items: Sequence[T], most: int, what: str, fix: str = "", language: str = "") -> Sequence[T]:
        """The first `most`. Every limit on work goes through here, so that none is silent.

        `what` says what was done, with `{most}` and `{count}` in it. With a `fix`, something that was asked for is
        missing, which is a gap. Without one it is a note.
        """
        if len(items) <= most:
            return items
        detail = what.replace("{most}", str(most)).replace("{count}", str(len(items)))
        if fix:
            self.gap("too_wide", detail, fix, language)
        else:
            self.note(detail)
        return items[:most]

    @contextmanager
    def sampling(self) -> Generator[list[Gap]]:
        """For work that is known to be a sample. The limits that it meets end up in the list, and are no gaps."""
        known, cut = set(self._gaps), list[Gap]()
        yield cut
        cut += (gap for gap in self._gaps if gap.reason == "too_wide" and gap not in known)
        self._gaps = {gap: None for gap in self._gaps if gap not in cut}

    def gaps(self) -> Iterator[Gap]:
        """Many of one kind are counted rather than listed."""
        alike: defaultdict[tuple[str, GapReason], list[Gap]] = defaultdict(list)
        for gap in self._gaps:
            alike[gap.language, gap.reason].append(gap)
        for (language, reason), found in alike.items():
            yield from found[:_GAPS_PER_REASON]
            if rest := found[_GAPS_PER_REASON:]:
                yield Gap(language=language, reason=reason, detail=f"and {len(rest)} more like these", fix=rest[0].fix)
