"""One run of some tests, as it is stored. A set of its places is a mask, with one bit for each."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

TOP_LEVEL = "<module>"


class RanPlace(NamedTuple):
    """Code that ran, by where it starts or by any point in it. At line 0 a file was read, or a folder listed."""

    path: str
    """A folder's ends with a slash."""
    line: int
    column: int
    """From 1, and 0 where the name tells the code on its line apart."""
    name: str


class RanCall(NamedTuple):
    caller: int
    callee: int
    position: tuple[int, int, int, int]
    """The line and the byte in it at which it starts, and those at which it ends. All are 0 where a library made it."""


class RanUnit(Struct, frozen=True, array_like=True):
    """A test with all of its parameters, or a test file."""

    unit: str
    declared: str
    """The id of the test, which differs from `unit` where it is inherited."""
    ran: bytes
    near: bytes
    """It did not run these, but may have used what they made."""
    is_whole: bool
    """All of it ran and passed, and nothing can have run for it unseen."""
    connects: bool
    """It may have asked another process over the network."""


class StoredRun(Struct, frozen=True, kw_only=True):
    recorder: str
    root: str
    started: float
    places: list[RanPlace]
    outside: bytes
    """What ran outside every test."""
    cached: bytes
    """Functions whose results a cache keeps."""
    is_isolated: bool
    """Each unit loads the code anew, so none can use what another has made."""
    calls: list[RanCall]
    """Those in tests."""
    first_calls: list[RanCall] = []
    """Those of them whose callee ran in only one test of its process, which was the first to run the caller."""
    outside_calls: list[RanCall]
    units: list[RanUnit]
    versions: dict[str, bytes] = {}
    """The digest of each file among the places. Empty for one that changed during the run."""
    listing: bytes = b""
    """The digest of the list of the tree's files."""


def mask_of(numbers: Iterable[int]) -> int:
    mask = 0
    for number in numbers:
        mask |= 1 << number
    return mask


def numbers_in(mask: int) -> Iterator[int]:
    digits = bin(mask)[:1:-1]
    number = digits.find("1")
    while number >= 0:
        yield number
        number = digits.find("1", number + 1)


def packed(mask: int) -> bytes:
    return mask.to_bytes((mask.bit_length() + 7) // 8, "little")


def unpacked(mask: bytes) -> int:
    return int.from_bytes(mask, "little")
