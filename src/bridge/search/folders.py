"""Divides many files among few folders."""

from collections import defaultdict
from collections.abc import Mapping


def parts_of(top: str, weights: Mapping[str, float], most: int) -> dict[str, list[str]]:
    """The files of each part. The top folder is opened, then the heaviest parts, while there are at most `most`.

    A folder that was opened stays as the part that holds its own files.
    """
    parts = _opened(top, list(weights))
    settled = {top}
    while weighed := {
        name: sum(weights[path] for path in paths) for name, paths in parts.items() if name not in settled
    }:
        heaviest = max(weighed, key=weighed.__getitem__)
        if weighed[heaviest] * most <= sum(weights.values()):
            break
        settled.add(heaviest)
        inner = _opened(heaviest, parts[heaviest])
        if len(parts) + len(inner) - 1 <= most:
            del parts[heaviest]
            parts |= inner
    return parts


def _opened(folder: str, paths: list[str]) -> dict[str, list[str]]:
    prefix = f"{folder}/" if folder else ""
    parts: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        name, is_deeper, _ = path.removeprefix(prefix).partition("/")
        parts[prefix + name if is_deeper else folder].append(path)
    return dict(parts)
