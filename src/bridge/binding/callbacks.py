"""Methods that run although no code in the root names them."""

import re

from bridge.binding.binder import Binder
from bridge.binding.hierarchy import Base, Hierarchy
from bridge.index.document import Document, Entity
from bridge.reading.reader import Reader


class Callbacks:
    """The hierarchy must have loaded the classes that it is asked about."""

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._built: dict[tuple[str, str], bool] = {}

    def runs_unnamed(self, member: Entity, owner: Entity, *, is_used: bool) -> bool:
        """Through the language's syntax, from a base class in a dependency, or under a name that code builds."""
        # A class that is passed as a value is constructed under another name.
        if self._reader.languages[member.language].is_special(member) or member.kind == "constructor":
            return True
        if any(self._builds(file, member.name) for file in {one.document for one in self._hierarchy.order(owner)}):
            return True
        if not is_used and any(mark.lower().endswith("override") for mark in member.declaration.decorators):
            return True
        return self.base_declaring(member, guess=not is_used) is not None

    def base_declaring(self, member: Entity, *, guess: bool = True) -> str | None:
        """A base outside the root that knows the member. With `guess`, one that cannot be read counts too."""
        owner = self._hierarchy.owner(member)
        bases = self._hierarchy.foreign_bases(owner) if owner else []
        return next((base.written.base for base in bases if self._knows(base, member, guess)), None)

    def unread_base(self, member: Entity) -> str | None:
        """A base outside the root that cannot be read, as where a dependency is not installed, and may know it."""
        is_private = member.name.startswith(("_", "#")) or "private" in member.declaration.signature.split()
        return None if is_private else self.base_declaring(member)

    def _knows(self, base: Base, member: Entity, guess: bool) -> bool:
        embeds = member.parent and member.parent.kind == "interface"
        if not (self._reader.languages[member.language].virtual or embeds):
            return base.holds(member)
        if base.written.base in self._reader.languages[member.language].empty_bases:
            return False
        declared = base.outside and self._binder.dependency_at(base.outside)
        return (
            bool(declared.document.named(member.name)) or self._builds(declared.document, member.name)
            if declared
            else guess
        )

    def _builds(self, document: Document, name: str) -> bool:
        if (key := (document.path, name)) not in self._built:
            self._built[key] = _joins_first_word(document, name)
        return self._built[key]


def _joins_first_word(document: Document, name: str) -> bool:
    """Whether a file joins the name's first word to something, as in `"visit_" + kind`."""
    prefix = re.match(r"_*[a-z]+_?(?=\w)", name)
    return bool(prefix and re.search(rb"[\"'`]%b(?:[\"']\s*\+|\$?\{|%%s)" % prefix[0].encode(), document.data))
