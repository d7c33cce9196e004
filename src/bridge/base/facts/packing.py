"""Facts as the index holds them. A query wants little of most files, so a fact is decoded only when it is looked at."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple, TypeVar, overload

from msgspec import msgpack, structs

from bridge.base.facts import Call, Declaration, FileFacts

T = TypeVar("T")
_SPANS = ("prose", "import_spans", "type_spans", "writes", "assigned", "value_ends")
_ARRAY_32 = b"\xdd"
_encode = msgpack.Encoder().encode
_decode_sections = msgpack.Decoder(tuple[FileFacts, list[bytes], list[bytes], list[bytes]]).decode


class _Packed(Sequence[T]):
    _one: ClassVar[msgpack.Decoder[Any]]
    _all: ClassVar[msgpack.Decoder[Any]]

    def __init__(self, data: bytes, bounds: bytes) -> None:
        self._data = data
        self._bounds = array("i", bounds)

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __iter__(self) -> Iterator[T]:
        return iter(self._all.decode(_ARRAY_32 + len(self).to_bytes(4) + self._data))

    @overload
    def __getitem__(self, place: int) -> T: ...
    @overload
    def __getitem__(self, place: slice) -> list[T]: ...
    def __getitem__(self, place: int | slice) -> T | list[T]:
        places = range(len(self))
        return list(map(self._item, places[place])) if isinstance(place, slice) else self._item(places[place])

    def _item(self, place: int) -> T:
        return self._one.decode(self._data[self._bounds[place] : self._bounds[place + 1]])


class PackedCalls(_Packed[Call]):
    _one, _all = msgpack.Decoder(Call), msgpack.Decoder(list[Call])

    def __init__(self, data: bytes, bounds: bytes, offsets: bytes, closes: bytes) -> None:
        super().__init__(data, bounds)
        self._offsets, self._closes = array("i", offsets), array("i", closes)

    def at(self, offset: int) -> Call | None:
        place = bisect_left(self._offsets, offset)
        return self._item(place) if place < len(self._offsets) and self._offsets[place] == offset else None

    def between(self, start: int, end: int) -> list[Call]:
        return self[bisect_left(self._offsets, start) : bisect_left(self._offsets, end)]

    def around(self, offset: int) -> Iterator[Call]:
        """Those whose arguments hold an offset, from the innermost out."""
        places = reversed(range(bisect_right(self._reach, offset), bisect_left(self._offsets, offset)))
        calls = (self._item(place) for place in places if offset < self._closes[place])
        return (call for call in calls if call.opens <= offset)

    @cached_property
    def _reach(self) -> Sequence[int]:
        """For each call, the farthest that it or an earlier one closes."""
        return array("i", accumulate(self._closes, max))


class PackedDeclarations(_Packed[Declaration]):
    _one, _all = msgpack.Decoder(Declaration), msgpack.Decoder(list[Declaration])

    def __init__(self, data: bytes, bounds: bytes, names: bytes, qualified: bytes, *parts: bytes) -> None:
        super().__init__(data, bounds)
        self._names = names
        self._qualified = qualified
        # A column for each field of every part, outer parts first. `_owners` are their declarations' places.
        self._starts, self._ends, self._offsets, self._owners = (array("i", column) for column in parts)
        self._decoded: dict[int, Declaration] = {}

    def named(self, name: str) -> list[Declaration]:
        return list(map(self._item, self._by_name.get(name, ())))

    def qualified(self, qualified: str) -> Declaration | None:
        place = self._by_qualified.get(qualified)
        return None if place is None else self._item(place)

    def inside(self, qualified: str) -> dict[str, list[int]]:
        """The places of what is declared directly in a symbol, by the last part of its qualified name less `~N`."""
        return self._by_qualifier.get(qualified, {})

    def at(self, offset: int) -> Declaration | None:
        """The one whose name starts here."""
        place = bisect_left(self._by_offset, offset, key=self._offsets.__getitem__)
        is_there = place < len(self._by_offset) and self._offsets[self._by_offset[place]] == offset
        return self._item(self._owners[self._by_offset[place]]) if is_there else None

    def around(self, offset: int) -> Iterator[Declaration]:
        """From the innermost out."""
        part = bisect_right(self._starts, offset) - 1
        while part >= 0:
            if offset < self._ends[part]:
                yield self._item(self._owners[part])
            part = self._outer[part]

    def _item(self, place: int) -> Declaration:
        if place not in self._decoded:
            self._decoded[place] = super()._item(place)
        return self._decoded[place]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(_split(self._names)):
            places.setdefault(name, []).append(place)
        return places

    @cached_property
    def _by_qualified(self) -> dict[str, int]:
        names = _split(self._qualified)
        return dict(zip(reversed(names), reversed(range(len(names))), strict=True))

    @cached_property
    def _by_qualifier(self) -> dict[str, dict[str, list[int]]]:
        places: dict[str, dict[str, list[int]]] = {}
        for place, qualified in enumerate(_split(self._qualified)):
            qualifier, _, name = qualified.rpartition(".")
            places.setdefault(qualifier, {}).setdefault(name.rpartition("~")[0] or name, []).append(place)
        return places

    @cached_property
    def _by_offset(self) -> Sequence[int]:
        return array("i", sorted(range(len(self._offsets)), key=self._offsets.__getitem__))

    @cached_property
    def _outer(self) -> Sequence[int]:
        """For each part, the part around it, or -1."""
        outer = array("i")
        for start in self._starts:
            part = len(outer) - 1
            while part >= 0 and self._ends[part] <= start:
                part = outer[part]
            outer.append(part)
        return outer


class Unpacked(NamedTuple):
    facts: FileFacts
    declarations: PackedDeclarations
    calls: PackedCalls


def pack(facts: FileFacts) -> bytes:
    parts = sorted(
        (part.start, -part.end, part.offset, place)
        for place, declaration in enumerate(facts.declarations)
        for part in declaration.parts
    )
    declarations = [
        *_items(facts.declarations),
        _joined([declaration.name for declaration in facts.declarations]),
        _joined([declaration.qualified for declaration in facts.declarations]),
        *(_numbers([abs(part[column]) for part in parts]) for column in range(4)),
    ]
    calls = [*_items(facts.calls), _numbers([call.offset for call in facts.calls])]
    calls.append(_numbers([call.closes for call in facts.calls]))
    rest = structs.replace(facts, declarations=(), calls=(), **dict.fromkeys(_SPANS, ()))
    return _encode((rest, declarations, calls, [_numbers(getattr(facts, name)) for name in _SPANS]))


def unpack(packed: bytes) -> Unpacked:
    rest, declared, called, spans = _decode_sections(packed)
    declarations, calls = PackedDeclarations(*declared), PackedCalls(*called)
    numbers = {name: array("i", data) for name, data in zip(_SPANS, spans, strict=True)}
    return Unpacked(structs.replace(rest, declarations=declarations, calls=calls, **numbers), declarations, calls)


def _items(facts: Sequence[object]) -> tuple[bytes, bytes]:
    encoded = list(map(_encode, facts))
    return b"".join(encoded), _numbers(list(accumulate(map(len, encoded), initial=0)))


def _numbers(numbers: Sequence[int]) -> bytes:
    return array("i", numbers).tobytes()


def _joined(names: list[str]) -> bytes:
    return "\0".join(["", *(name.replace("\0", " ") for name in names), ""]).encode()


def _split(joined: bytes) -> list[str]:
    return joined.decode().split("\0")[1:-1]
