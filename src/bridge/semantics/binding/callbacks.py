"""Symbols that run although no code in the root names them, since a dependency or the language knows their name."""

import re
from collections.abc import Iterable
from functools import cache

from bridge.base.records import Unseen
from bridge.index.document import Document, Entity
from bridge.index.quoting import is_one_word, is_qualified, quotable_names
from bridge.languages.conventions import is_named_by_convention
from bridge.languages.language import Language, standard_names
from bridge.semantics.binding.binder import Binder
from bridge.semantics.binding.computed import any_member_lookup, templates_in
from bridge.semantics.binding.hierarchy import Base, Hierarchy
from bridge.semantics.binding.libraries import LibraryClasses, installed_names
from bridge.semantics.binding.occurrences import Occurrence, dotted_name
from bridge.semantics.reader import Reader

# Extending one of these tells no framework of a class.
_PLAIN_BASE = re.compile(r"\w*(?:Error|Exception|Warning|Enum)|NamedTuple|TypedDict|dict|list|tuple|set|str|int")


class Callbacks:
    """But for `naming`, the hierarchy must have loaded the classes that it is asked about."""

    def __init__(self, reader: Reader, binder: Binder, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._binder = binder
        self._hierarchy = hierarchy
        self._libraries = LibraryClasses(reader)
        self._built: dict[tuple[str, str], bool] = {}
        # Each member of a family asks about all of the classes below it.
        self._handed_on = cache(self._first_handed_on)
        self._is_constructed = cache(self._has_construction)

    def runs_unnamed(self, member: Entity, owner: Entity, *, is_used: bool) -> bool:
        """Through the language's syntax, from a base class in a dependency, or under a name that code builds."""
        # A class that is passed as a value is constructed under another name.
        if self._reader.languages[member.language].is_special(member) or member.kind == "constructor":
            return True
        if any(self._builds(file, member.name) for file in {one.document for one in self._hierarchy.order(owner)}):
            return True
        if not is_used and _is_marked_as_override(member):
            return True
        return self.base_declaring(member, guess=not is_used) is not None

    def base_declaring(self, member: Entity, *, guess: bool = True) -> str | None:
        """A base outside the root that knows the member. With `guess`, one that cannot be read counts too."""
        owner = self._hierarchy.owner(member)
        return self._knowing(member, [owner] if owner else [], guess)

    async def naming(self, symbol: Entity, *, is_used: bool) -> Unseen | None:
        """How something finds a symbol by its name alone. `is_used` if the program surely uses it too."""
        language, snapshot = self._reader.languages[symbol.language], self._reader.snapshot
        if symbol.is_file or symbol.is_title or symbol.kind == "constructor" or symbol.is_assigned:
            return None
        is_entry = symbol.is_callable and not is_used and symbol.name in language.entry_names
        if is_entry or language.is_special(symbol):
            return Unseen(reason="syntax", detail="the language uses it by this name")
        if is_named_by_convention(snapshot, symbol):
            return Unseen(reason="framework", detail="a framework or a tool looks for this name")
        if not (owner := self._hierarchy.owner(symbol)):
            return None
        types = [owner, *(await self._hierarchy.descendants([owner]))[owner]]
        if base := self._knowing(symbol, types, guess=False) or self._marked_base(symbol, owner):
            return Unseen(reason="framework", detail=f"it implements a member of {base}, which is outside the root")
        if not is_used and symbol.kind == "method" and (place := any_member_lookup(self._hierarchy.order(owner))):
            return Unseen(reason="computed_name", detail=f"{place} looks up any member of its class")
        is_hidden = not language.is_public(symbol) and (language.typed or is_used)
        guess = "" if is_hidden else await self._by_guess(symbol, types, is_used=is_used)
        return Unseen(reason="escapes", detail=guess) if guess else None

    def _marked_base(self, member: Entity, owner: Entity) -> str:
        """Of a member that says that it overrides, where no class of the tree has it."""
        hierarchy = self._hierarchy
        is_foreign = _is_marked_as_override(member) and not hierarchy.look_up(hierarchy.order(owner)[1:], member.name)
        return next((base.written.base for base in hierarchy.foreign_bases(owner) if is_foreign), "")

    async def _by_guess(self, member: Entity, types: list[Entity], *, is_used: bool) -> str:
        """`types` are its own and those that inherit it."""
        language, outer = self._reader.languages[member.language], types[0].parent
        # In a class inside a class, as `Meta`, each name is a setting.
        holders = [outer] if outer and outer.is_type and not language.typed else []
        await self._hierarchy.load(holders)
        foreign = (base for one in (*types, *holders) for base in self._hierarchy.foreign_bases(one))
        bases = [base for base in foreign if language.virtual and not is_plain_base(base.written.base, language)]
        unread = [base for base in bases if not (language.typed and base.outside)]
        if unread and not is_used and (holders or member.kind != "field"):
            return f"nothing here surely uses it, so the library of {unread[0].written.base} may"
        if not (language.models and member.kind in ("method", "property")) or (is_used and is_one_word(member.name)):
            return ""
        place = next((found for one in types if (found := self._handed_on(one))), "")
        if not (place or bases or (not is_used and any(map(self._is_constructed, types)))):
            return ""
        if member.name in standard_names(language):
            return "the standard library has a member of this name, and may call it"
        if member.name.encode() in (await installed_names(self._reader, language) or ()):
            return "a dependency has a method of this name, and may call it"
        return f"nothing here surely uses it, and {place} hands its class on" if place and not is_used else ""

    def _has_construction(self, one: Entity) -> bool:
        documents = map(self._reader.document, self._reader.snapshot.holding(one.name))
        documents = (document for document in documents if one.is_test or not document.test)
        return any(document.call_at(at) for document in documents for at in document.offsets_of(one.name))

    def _first_handed_on(self, one: Entity) -> str:
        """A place where a class is a value, or is named by its path."""
        reader, qualifiers = self._reader, quotable_names([one]).get(one.name, set[str]())
        only_looks = reader.languages[one.language].hooks.only_looks
        for document in map(reader.document, reader.snapshot.holding(one.name, reader.snapshot.family_of(one.path))):
            for offset in document.offsets_of(one.name) if not document.test or one.is_test else ():
                before = document.near(offset)[document.line_span(document.line_of(offset))[0] : offset]
                if document.prose_kind(offset) == "string":
                    is_handed = is_qualified(before, qualifiers)
                else:
                    given = next(document.calls_around(offset), None)
                    is_read = document.role_at(offset, one.name) == "read" and not before.rstrip().endswith(b"except")
                    is_whole = not document.near(offset).startswith((b".", b"["), offset + len(one.name.encode()))
                    is_handed = is_read and is_whole and not (given and given.name in only_looks)
                if is_handed:
                    return f"{document.path}:{document.line_of(offset)}"
        return ""

    def _knowing(self, member: Entity, types: Iterable[Entity], guess: bool) -> str | None:
        bases = (base for one in types for base in self._hierarchy.foreign_bases(one))
        return next((base.written.base for base in bases if self._knows(base, member, guess)), None)

    def _knows(self, base: Base, member: Entity, guess: bool) -> bool:
        language = self._reader.languages[member.language]
        embeds = member.parent and member.parent.kind == "interface"
        if not (language.virtual or embeds):
            return base.holds(member)
        if base.written.base in language.empty_bases:
            return False
        declared = base.outside and self._binder.dependency_at(base.outside)
        lineage = self._libraries.lineage(declared) if declared else [None]
        return any(self._names(one, member) if one else guess for one in lineage)

    def _names(self, outside: Entity, member: Entity) -> bool:
        """Whether a class declares a member, uses it on itself, has its name in a string, or builds that."""
        document, name = outside.document, member.name
        if document.members(outside.declaration.qualified, name) or (not outside.is_type and document.named(name)):
            return True
        language = self._reader.languages[outside.language]
        for offset in filter(outside.holds, document.offsets_of(name)):
            if document.prose_kind(offset) == "string":
                is_whole = document.data[offset - 1] == document.data[offset + len(name.encode())] != ord(" ")
                if is_whole and member.kind != "field":
                    return True
            elif not document.is_prose(offset):
                words = dotted_name(Occurrence(document, offset, name, "read"))
                if len(words) == 2 and words[0] in language.self_names:
                    return True
        return member.kind != "field" and self._builds(document, name)

    def _builds(self, document: Document, name: str) -> bool:
        if (key := (document.path, name)) not in self._built:
            self._built[key] = any(one.fits(name) for one in templates_in(document))
        return self._built[key]


def is_plain_base(name: str, language: Language) -> bool:
    return name in language.empty_bases or bool(_PLAIN_BASE.fullmatch(name))


def _is_marked_as_override(member: Entity) -> bool:
    words = member.document.text(member.part.start, member.part.offset).split()
    return "override" in words or any(mark.lower().endswith("override") for mark in member.declaration.decorators)
