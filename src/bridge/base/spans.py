"""Looks offsets up in sorted lists."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence


def in_spans(spans: Sequence[int], offset: int) -> bool:
    """`spans` is flat and has no overlaps: start, end, start, end…"""
    return bisect_right(spans, offset) % 2 == 1


def is_among(offsets: Sequence[int], offset: int) -> bool:
    place = bisect_left(offsets, offset)
    return place < len(offsets) and offsets[place] == offset
