"""Reasons to think that code outside the tree uses a symbol that nothing in the tree does."""

import re
from collections.abc import Sequence

from bridge.index.document import Entity
from bridge.languages.exposure import Exports
from bridge.languages.imports import is_default_export
from bridge.languages.language import standard_names
from bridge.semantics.binding.callbacks import is_plain_base
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader


class Outside:
    def __init__(self, reader: Reader, hierarchy: Hierarchy, exposures: dict[str, Exports]) -> None:
        self._reader = reader
        self._hierarchy = hierarchy
        self._exposures = exposures

    async def reasons(self, symbols: Sequence[Entity]) -> dict[Entity, str]:
        hierarchy = self._hierarchy
        await hierarchy.load(one for one in symbols if one.is_type)
        heirs = await hierarchy.descendants(filter(None, map(hierarchy.owner, symbols)))
        found: dict[Entity, str] = {}
        async for one in paced(symbols):
            owner = hierarchy.owner(one)
            if reason := self._of_member(one, [owner, *heirs[owner]]) if owner else self._of_top(one):
                found[one] = reason
        return found

    def _exposure(self, one: Entity) -> Exports:
        return self._exposures[self._reader.snapshot.family_of(one.path)]

    def _of_top(self, one: Entity) -> str:
        if self._exposure(one).is_exported(one) and not one.outer_function:
            return "its package exports it"
        if not one.qualifier and is_default_export(one):
            return "a default export, which a tool may load by its file's name"
        if not one.is_type or one.kind in ("interface", "type"):
            return ""
        if base := self._foreign_base([one]):
            return f"it extends {base}, whose library may find it"
        collects = self._reader.languages[one.language].collects_subtypes
        for up in self._hierarchy.order(one) if collects else ():
            if re.search(collects, up.document.text(up.part.start, up.part.end)):
                return f"{up.name} may collect its subclasses"
        return ""

    def _of_member(self, one: Entity, types: Sequence[Entity]) -> str:
        """`types` are its own and those that inherit it."""
        exposure, language = self._exposure(one), self._reader.languages[one.language]
        if exposure.is_exported(one):
            return "a public member of an exported type"
        # An underscore does not keep a base class from calling it.
        if (
            language.virtual
            and (base := self._foreign_base(types))
            and not (language.typed and exposure.is_private(one))
        ):
            return f"the library of {base} may call it"
        if exposure.is_private(one):
            return ""
        if any(map(exposure.is_exported, types[1:])):
            return "an exported type inherits it"
        if language.models and one.name in standard_names(language):
            return "the standard library has a member of this name, and may call it"
        return ""

    def _foreign_base(self, types: Sequence[Entity]) -> str:
        language = self._reader.languages[types[0].language]
        names = (base.written.base for one in types for base in self._hierarchy.foreign_bases(one) if language.virtual)
        return next((name for name in names if not is_plain_base(name, language)), "")
