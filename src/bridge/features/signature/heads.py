"""The lists of parameters of a declaration."""

from typing import NamedTuple

from bridge.features.common.refactoring.draft import Draft
from bridge.index.document import Entity
from bridge.languages.editing import Editor, Formal
from bridge.languages.language import Language
from bridge.languages.layout import Extent
from bridge.languages.lists import CodeList

BY_POSITION = ("plain", "optional")


class Head(NamedTuple):
    entity: Entity
    language: Language
    extent: Extent
    """Of the whole declaration."""
    listing: CodeList
    formals: list[Formal]
    first: int
    """How many stand for the receiver."""
    is_bare: bool
    """Its one parameter has no brackets."""

    @property
    def editor(self) -> Editor:
        return self.language.editor

    @property
    def positional(self) -> list[int]:
        """The numbers of those that a call can pass by position."""
        end = next(
            (at for at, one in enumerate(self.formals) if one.role in ("rest", "keyword_mark", "keywords")), None
        )
        return [at for at, one in enumerate(self.formals[:end]) if at >= self.first and one.role in BY_POSITION]

    def index_of(self, *roles: str) -> int | None:
        return next((at for at, one in enumerate(self.formals) if one.role in roles), None)

    @property
    def takes_anything(self) -> bool:
        """It passes its arguments on, whatever they are."""
        roles = [one.role for one in self.formals[self.first :]]
        return roles == (["rest", "keywords"] if self.editor.has_keywords else ["rest"]) and not self.language.typed

    def place_for(self, formal: Formal) -> int:
        """Before which a new one goes. One that is required goes before those that are not."""
        ending = ("keywords",) if self.editor.has_keywords else ("rest",)
        later = ("optional", "rest", "keyword_mark", "keywords") if formal.role == "plain" else ending
        found = self.index_of(*later)
        return len(self.formals) if found is None else found

    def match_for(self, name: str, model: "Head") -> int | None:
        """The one that stands for another head's: by its name, or else by its place."""
        names = [one.name for one in self.formals]
        if name in names[self.first :]:
            return names.index(name, self.first)
        place = next((place for place, at in enumerate(model.positional) if model.formals[at].name == name), None)
        return self.positional[place] if place is not None and place < len(self.positional) else None


def heads_of(draft: Draft, entity: Entity) -> list[Head]:
    """The implementation's first."""
    layout, language, found = draft.layout(entity.path), draft.reader.languages[entity.language], list[Head]()
    for part in entity.declaration.parts:
        after_name, whole = Extent(part.offset, part.end), Extent(part.start, part.end)
        lists = layout.outermost("parameters", after_name)
        bare = layout.spans("bare_parameter", after_name)[:1]
        is_bare = bool(bare) and not (lists and lists[0].start < bare[0].start)
        if not (lists or is_bare):
            continue
        own = next((one for one in lists if one.end == entity.declaration.result), None) or next(iter(lists), whole)
        listing = CodeList(layout, bare[0], bare) if is_bare else CodeList.of(layout, own, "parameter")
        listing, formals = language.editor.formals(layout, listing)
        parameters = entity.declaration.parameters
        is_bound = (
            parameters.takes_receiver
            if parameters
            else entity.is_member and language.editor.has_keywords and not language.is_static(entity)
        )
        first = int(bool(formals) and (formals[0].role == "receiver" or (is_bound and formals[0].role == "plain")))
        found.append(Head(entity, language, whole, listing, formals, first, is_bare))
    return found
