"""Our entry in a client's settings. Every edit is parsed again, and refused if it changed anything else."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any, Protocol, cast

from bridge.front.install import jsonc, toml, yaml
from bridge.front.install.clients import Client, Entry
from bridge.front.program import NAME

_TOOLSET = f"mcp-{NAME}"


class _Format(Protocol):
    def load(self, text: str, /) -> Any: ...
    def add(self, text: str, keys: Sequence[str], value: object) -> str: ...
    def remove(self, text: str, keys: Sequence[str]) -> str: ...


_FORMATS: dict[str, _Format] = {".json": jsonc, ".jsonc": jsonc, ".toml": toml, ".yaml": yaml}


class ClientSettings:
    """Its methods raise ValueError, with the cause, for a file that cannot be read or safely edited."""

    def __init__(self, client: Client, path: Path, text: str) -> None:
        self.text = text
        self._client = client
        self._format = _FORMATS[path.suffix]
        inner = client.inner_key and self._value([client.key, client.inner_key]) is not None
        self._keys = [client.key, client.inner_key, NAME] if inner else [client.key, NAME]

    @property
    def entry(self) -> Entry | None:
        return self._value(self._keys)

    def put(self, entry: Entry) -> None:
        """What the user has added to our entry stays."""
        entry = _merged(self.entry, entry)
        if entry != self.entry:
            self._remove_entry()
            depth = next(n for n in range(1, len(self._keys) + 1) if self._value(self._keys[:n]) is None)
            if depth < len(self._keys) and self._format is yaml and self._keys[depth - 1] in self._load():
                depth += 1  # A key with nothing below it is YAML's usual empty mapping.
            value = reduce(lambda inner, key: {key: inner}, reversed(self._keys[depth:]), entry)
            self._apply(lambda text: self._format.add(text, self._keys[:depth], value), self._keys, entry)
        if (toolsets := self._toolsets()) is not None and _TOOLSET not in toolsets:
            keys = self._client.toolsets
            self._apply(lambda text: yaml.append(text, keys, _TOOLSET), keys, [*toolsets, _TOOLSET])

    def drop(self) -> None:
        self._remove_entry()
        if (toolsets := self._toolsets()) and _TOOLSET in toolsets:
            keys = self._client.toolsets
            others = [name for name in toolsets if name != _TOOLSET]
            self._apply(lambda text: yaml.discard(text, keys, _TOOLSET), keys, others)

    def _remove_entry(self) -> None:
        if self.entry is not None:
            self._apply(lambda text: self._format.remove(text, self._keys), self._keys, None)

    def _toolsets(self) -> list[object] | None:
        """Where there is no list every server is on, and making one would turn the client's own tools off."""
        found = self._client.toolsets and self._value(self._client.toolsets)
        return cast("list[object]", found) if isinstance(found, list) else None

    def _load(self) -> Any:
        try:
            return self._format.load(self.text)
        except RecursionError:
            raise ValueError("it is nested too deeply") from None

    def _value(self, keys: Sequence[str]) -> Any:
        value: Any = self._load()
        for depth, key in enumerate(keys):
            if not isinstance(value, dict):
                raise ValueError(f"{'.'.join(keys[:depth]) or 'its top level'} should be a mapping of names to values")
            if (value := cast("dict[str, Any]", value).get(key)) is None:
                break
        return value

    def _apply(self, edit: Callable[[str], str], keys: Sequence[str], value: object) -> None:
        expected = _with(self._load(), keys, value)
        self.text = edit(self.text)
        with suppress(ValueError):
            if _with(self._load(), keys, self._value(keys)) == expected:
                return
        raise ValueError(f"{'.'.join(keys)} cannot be edited without changing other settings")


def _with(data: Any, keys: Sequence[str], value: object) -> Any:
    """`data` with this value at `keys`. On the way there, what is empty counts as absent."""
    if not keys:
        return value or None
    others: dict[str, Any] = dict(data or {})
    inner = _with(others.pop(keys[0], None), keys[1:], value)
    return others | ({keys[0]: inner} if inner else {})


def _merged(old: object, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    kept, added = cast("Entry", old), cast("Entry", new)
    return kept | {key: _merged(kept.get(key), value) for key, value in added.items()}
