"""The text of a constant that another file declares, as far as sums of strings and names spell it."""

from collections.abc import Callable

from bridge.index.document import Entity
from bridge.syntax.routes import values

Lookup = Callable[[str, str], Entity | None]
"""What a dotted name means in the file at a path."""


class Constants:
    def __init__(self, look_up: Lookup) -> None:
        self._look_up = look_up
        self._texts: dict[tuple[str, str, int], str] = {}
        self.cut: set[tuple[str, str]] = set()
        """The paths and names that a limit left unknown."""

    def text(self, path: str, name: str, depth: int = 0) -> str:
        """With `${name}` for each part that is not known."""
        if (key := (path, name, depth)) not in self._texts:
            self._texts[key] = self._read(*key)
        return self._texts[key]

    def _read(self, path: str, name: str, depth: int) -> str:
        entity = self._look_up(path, name)
        if not (entity and entity.kind in ("constant", "variable", "field")):
            return f"${{{name}}}"
        data, part = entity.document.near(entity.part.start, entity.part.end), entity.part
        start = data.find(b"=", part.offset, part.end) + 1

        def inner(other: str, _: int) -> str:
            text = self.text(entity.path, other, depth + 1)
            self.cut.update([(path, name)] if (entity.path, other) in self.cut else ())
            return text

        if start and depth < values.CONSTANT_DEPTH:
            text = values.text_of(data, (start, start + len(data[start : part.end].rstrip(b"; \n"))), inner)
            if len(text) <= values.LONGEST_TEXT:
                return text
        self.cut.update([(path, name)] if start else ())
        return f"${{{name}}}"


def is_constant(entity: Entity) -> bool:
    return entity.kind == "constant" or entity.name.isupper()
