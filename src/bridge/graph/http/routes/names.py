"""What the names in route files mean: by their imports, by the language server, or by likeness."""

import posixpath
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bridge.base.facts.routing import Name
from bridge.base.records import Gap
from bridge.index.document import Document, Entity
from bridge.languages.imports import imported_names
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.imports import Imports
from bridge.semantics.reader import Reader
from bridge.syntax.routes.constants import WrittenValue
from bridge.syntax.routes.values import components


class Meaning(NamedTuple):
    entity: Entity | None = None
    is_sure: bool = False
    """The server said so, even if only that the name is no symbol of this tree."""
    is_dependency: bool = False
    gap: Gap | None = None


class RouteNames:
    def __init__(self, reader: Reader, binder: Binder) -> None:
        self._binder = binder
        self._imports = Imports(reader, through_aliases=True)
        self.reader = reader
        self._snapshot = reader.snapshot

    async def meanings(self, names: Iterable[tuple[str, Name]]) -> dict[tuple[str, Name], Meaning]:
        """Each name comes with the path of its file."""
        reader = self.reader
        places = {(path, name): reader.document(path).place(name.offset) for path, name in names}
        config = self._snapshot.config
        # Routes are read well enough without a server that may not work or is seldom there, so its absence is no gap.
        servers = {name: config.servers[one.server] for name, one in config.languages.items() if one.server}
        asked = {name for name, server in servers.items() if server.binds_routes and not server.untried}
        served = (place for place in places.values() if reader.document(place.path).language in asked)
        bindings = await self._binder.bind(served)
        meanings: dict[tuple[str, Name], Meaning] = {}
        for (path, name), place in places.items():
            binding = bindings.get(place)
            if binding and (binding.symbols or binding.outside or (binding.local and not binding.unbound)):
                meaning = Meaning(next(iter(binding.symbols), None), is_sure=True, is_dependency=bool(binding.outside))
            else:
                entity = self.imported(path, name) or self.likeliest(path, name.text)
                is_dependency = not entity and self._is_from_dependency(reader.document(path), name)
                meaning = Meaning(entity, is_dependency=is_dependency, gap=binding.gap if binding else None)
            meanings[path, name] = meaning
        return meanings

    def imported(self, path: str, name: Name) -> Entity | None:
        """The symbol or file that the imports lead to."""
        document = self.reader.document(path)
        if name.is_module:
            found = next((one for one in self._imports.module(document, name.text) if one.path != path), None)
            return found or self._in_module(document, name.text)
        return next(iter(self._imports.named(document, components(name.text), name.offset)), None)

    def _in_module(self, document: Document, dotted: str) -> Entity | None:
        """A variable that a string names after its module: `shop.api.router`."""
        module, _, name = dotted.rpartition(".")
        files = self._imports.module(document, module) if name.isidentifier() and module.strip("./") else ()
        return next((member for file in files for member in file.document.members("", name)), None)

    def likeliest(self, path: str, text: str, accepts: Callable[[Entity], bool] = lambda _: True) -> Entity | None:
        """The one symbol of this name whose place agrees best with what qualifies the name. A tie is None."""
        *qualifiers, last = components(text) or [""]
        document = self.reader.document(path)
        head = next(iter(qualifiers), last)
        modules = [each.module for each in document.facts.imports if head in (each.name, *components(each.module)[-1:])]
        hints = _words(" ".join([*qualifiers, *modules]))

        def score(entity: Entity) -> tuple[int, int, int]:
            shared = len(hints & _words(f"{entity.path.rpartition('.')[0]} {entity.qualifier}"))
            return shared, _nearness(path, entity.path), -entity.path.count("/")

        named = self._snapshot.named(last, self._snapshot.family_of(path))
        visible = [e for e in named if accepts(e) and (e.path == path or not e.declaration.local)]
        # A name from a dependency has namesakes here too, but none where its import points.
        ranked = sorted((e for e in visible if not modules or score(e)[0]), key=score, reverse=True)
        is_tie = len(ranked) > 1 and score(ranked[0]) == score(ranked[1])
        return ranked[0] if ranked and not is_tie else None

    def _is_from_dependency(self, document: Document, name: Name) -> bool:
        head = "".join(components(name.text)[:1])
        modules = (each.module for each in imported_names(self._snapshot, document).get(head, ()))
        return any(not (module.startswith(".") or self._imports.module(document, module)) for module in modules)


def is_constant(entity: Entity) -> bool:
    return entity.kind == "constant" or entity.name.isupper()


def declared_value(entity: Entity | None) -> WrittenValue | None:
    """Most languages' facts have no assignments, so this goes by the declaration's own `=`."""
    if not (entity and entity.kind in ("constant", "variable", "field")):
        return None
    data, part = entity.document.near(entity.part.start, entity.part.end), entity.part
    start = data.find(b"=", part.offset, part.end) + 1
    return (
        WrittenValue(entity.path, data, (start, start + len(data[start : part.end].rstrip(b"; \n")))) if start else None
    )


def _nearness(one: str, other: str) -> int:
    return len(posixpath.commonpath([one, other]))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower().replace("_", "")))
