"""The libraries that Gradle's build files and version catalogs name. They are read as text, and never run."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, cast

from bridge.base.nested_values import dig, table
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_toml

_COORDINATES = re.compile(r"""["']([\w.-]+):([\w.-]+)(?::([^"':@\s]*))?(?:[:@][\w.@-]+)?["']""")
_NAMED_COORDINATES = re.compile(
    r"""\bgroup\s*[:=]\s*["']([\w.-]+)["']\s*,\s*name\s*[:=]\s*["']([\w.-]+)["']"""
    r"""(?:\s*,\s*version\s*[:=]\s*["']([^"']*)["'])?"""
)
_ACCESSOR = re.compile(r"\b\w+((?:\.\w+)+)")
_LOOK_UP = re.compile(r"""\bfind(Library|Bundle)\(\s*["']([\w.-]+)["']""")


class Library(NamedTuple):
    group: str
    artifact: str
    version: str
    """Empty, or not a version at all, where something else in the build decides it."""


def gradle_libraries(build_files: Sequence[str], catalogs: Sequence[str]) -> list[Library]:
    text = "\n".join(map(disk.read_text, build_files))
    written = [Library(*found) for pattern in (_COORDINATES, _NAMED_COORDINATES) for found in pattern.findall(text)]
    used = {path[1:].removesuffix(".get").removesuffix(".asProvider") for path in _ACCESSOR.findall(text)}
    used.update("bundles." * (kind == "Bundle") + _dotted(alias) for kind, alias in _LOOK_UP.findall(text))
    return written + [library for catalog in catalogs for library in _used_of(read_toml(catalog), used)]


def _used_of(catalog: dict[str, Any], used: set[str]) -> Iterator[Library]:
    """A catalog may list libraries that no project uses, and Gradle never fetches those."""
    bundles = (aliases for name, aliases in table(catalog, "bundles").items() if f"bundles.{_dotted(name)}" in used)
    lists = (cast("list[object]", aliases) for aliases in bundles if isinstance(aliases, list))
    used = used.union(_dotted(str(alias)) for aliases in lists for alias in aliases)
    for alias, entry in table(catalog, "libraries").items():
        if _dotted(alias) in used:
            named = f"{dig(entry, 'group')}:{dig(entry, 'name')}"
            coordinates = entry if isinstance(entry, str) else dig(entry, "module") or named
            group, artifact, version, *_ = (*str(coordinates).split(":"), "", "")
            yield Library(group, artifact, version or _version(catalog, dig(entry, "version")))


def _version(catalog: dict[str, Any], version: Any) -> str:
    if reference := dig(version, "ref"):
        version = dig(catalog, "versions", str(reference))
    choices = (version, *(dig(version, key) for key in ("prefer", "require", "strictly")))
    return next((choice for choice in choices if isinstance(choice, str)), "")


def _dotted(alias: str) -> str:
    return re.sub("[-_]", ".", alias)
