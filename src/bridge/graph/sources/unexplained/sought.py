"""Whether an occurrence that no server reads can mean one symbol, by how it is written and what the symbol is."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import Literal

from bridge.graph.edges import Edge
from bridge.graph.outside import is_used
from bridge.graph.spellings import parts_of
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.index.quoting import home_of, is_one_word
from bridge.languages.frameworks import habits_of
from bridge.semantics.binding.decorators import registering
from bridge.semantics.binding.module_uses import holders_of, may_load_any
from bridge.semantics.binding.occurrences import Occurrence
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_kind
from bridge.semantics.texts.wording import Wording

Strength = Literal["pointed", "plain", "faint"]
"""`pointed`: something beside the name says that it is this symbol. `faint`: it can break, but does not run it."""

_QUALIFIER = re.compile(rb"\b(\w++)(?:\.py|\.[jt]s)?\??(?:\.|::?|#|@|->)$")
_LOOKUP = re.compile(
    rb"(?:attr|methodcaller|attrgetter|[gG]et\w*(?:Method|Field)|ByName|send|dlsym|call_user_func\w*)\b"
    rb"|(?:globals\(\)|locals\(\)|__dict__|vars\(\w*\))(?:\[|\.get\()"
)
_STAND_IN = re.compile(rb"patch|setattr|mock|spy", re.IGNORECASE)
_ARGUMENT = re.compile(rb"""\b(?:(\w++)\s*=\s*|(\w++)\s*[(\[ ]\s*)[a-z]?["'`][^"'`\n]*$""")
_GIVEN_A_TEXT = re.compile(rb"""@[\w.]+\(\s*[a-z]?["'`]""")
_CALLED_ITEM = re.compile(rb"""["'`]\]\s*\(""")
_LOOK_BACK = 300


class Sought:
    def __init__(self, reader: Reader, symbol: Entity, kin: Collection[Entity], known: Collection[Edge]) -> None:
        """`kin` are the namesakes for which it stands as well."""
        self.symbol = symbol
        self.is_data = symbol.kind in ("field", "property", "variable", "constant")
        self._reader = reader
        self._kin = {symbol, *kin}
        self._known = known
        self._habits = habits_of(reader.snapshot.family_of(symbol.path))

    @cached_property
    def is_registered(self) -> bool:
        return any(registering(self._reader, self.symbol))

    @cached_property
    def lends_its_name(self) -> bool:
        """A framework may make a URL or a command of it, since its decorator is given none."""
        part = self.symbol.part
        is_wrapped = is_used(self.symbol, self._known)
        return (
            self.is_registered
            and not is_wrapped
            and not _GIVEN_A_TEXT.search(self.symbol.document.near(part.start, part.offset), part.start, part.offset)
        )

    def weigh(self, site: Occurrence, wording: Wording) -> Strength | None:
        """None if it is shown to be no use."""
        form, before, _ = wording
        if form == "prose" or (form == "script" and not (self._habits.runs_in_pages or self._is_field)):
            return None
        qualifier = found[1].decode() if (found := _QUALIFIER.search(before[-80:])) else ""
        strength: Strength = "faint" if form == "doctest" or _STAND_IN.search(before) else "pointed"
        is_other_kind = self._is_other_kind(site)
        if (
            self.is_ours(qualifier)
            and not is_other_kind
            and (form != "path" or not wording.after.startswith((b".", b"/", b"-")))
        ):
            return strength
        if not site.document.language and text_kind(site.document.path) == "tooling":
            return None
        if form == "path" or is_other_kind:
            return "faint" if self.lends_its_name else None
        if self.is_anothers(qualifier) or (qualifier and form != "doctest" and self._cannot_lead(qualifier)):
            return None
        if _LOOKUP.search(before) or _CALLED_ITEM.match(wording.after):
            return strength
        if not self._fits(site.document, wording):
            return None
        is_template_member = form == "template" and wording.is_member
        return strength if is_template_member or strength == "faint" else "plain"

    def may_be_key(self, document: Document) -> bool:
        """Whether a key or a keyword in a file can stand for it."""
        symbol = self.symbol
        if symbol.is_member:
            return self.is_data or not is_one_word(symbol.name) or bool(symbol.parent and symbol.parent.kind != "class")
        return document.path in self._holders or (self.is_data and self._is_setting)

    def is_ours(self, word: str) -> bool:
        return bool(word) and _ends_in(word, self._homes)

    def is_anothers(self, word: str) -> bool:
        """Whether a word stands for another class or module that declares the name."""
        return bool(word) and not self.is_ours(word) and _ends_in(word, self._other_homes)

    @cached_property
    def _homes(self) -> set[tuple[str, ...]]:
        return {tuple(parts_of(home_of(one))) for one in self._kin}

    @cached_property
    def _other_homes(self) -> set[tuple[str, ...]]:
        others = (one for one in self._reader.snapshot.named(self.symbol.name) if one not in self._kin)
        return {tuple(parts_of(home_of(one))) for one in others}

    def _cannot_lead(self, qualifier: str) -> bool:
        """A plain function is found only in its module, a package around that, or a module that imports it."""
        if not self._is_plain:
            return False
        stems = map(module_stem, self._reader.snapshot.holding(self.symbol.name))
        return qualifier not in (*self.symbol.path.split("/"), *stems)

    def _fits(self, document: Document, wording: Wording) -> bool:
        form, symbol = wording.form, self.symbol
        if form == "key":
            return self.may_be_key(document)
        if form in ("template", "code", "script", "doctest"):
            if symbol.is_member:
                return wording.is_member or not (form != "code" and self._habits.members_need_receivers)
            is_callable_here = not (symbol.is_callable and wording.after.startswith(b"."))
            if form == "template":
                is_known = not self._is_plain or self._habits.runs_in_pages
                return is_known and is_callable_here and (not wording.is_member or bool(self._holders))
            return is_callable_here
        if self._is_plain and not document.language and text_kind(document.path) == "page":
            return self._habits.runs_in_pages and not is_one_word(symbol.name)
        if not (self._is_plain and is_one_word(symbol.name) and document.language):
            return True
        is_near = document.path == symbol.path or document.path in self._holders
        return is_near or may_load_any(document) or not self._reader.languages[symbol.language].models

    @property
    def _is_field(self) -> bool:
        return self.is_data and self.symbol.is_member

    @cached_property
    def _is_setting(self) -> bool:
        return self.symbol.name.isupper() or bool(self._holders)

    @cached_property
    def _holders(self) -> set[str]:
        """The files that have its module as a whole."""
        return holders_of(self._reader.snapshot, self.symbol)

    @cached_property
    def _is_plain(self) -> bool:
        """A function that is only ever called, so that nothing is told its name."""
        symbol = self.symbol
        reads = (edge.written for edge in self._known if edge.kind == "read" and edge.confidence != "possible")
        # What is given a name of its own beside a function does not take the function's.
        is_handed_on = any(not site.taker or site.taker.name not in self._habits.other_names for site in reads)
        is_function = symbol.is_callable and not symbol.is_member
        return is_function and not (is_handed_on or self.is_registered or self._holders)

    def _is_other_kind(self, site: Occurrence) -> bool:
        """Whether a rule says that the string names something that is no symbol, as a route."""
        document = site.document
        rules = habits_of(self._reader.snapshot.family_of(document.path)) if document.language else self._habits
        found = _ARGUMENT.search(document.near(site.offset)[max(site.offset - _LOOK_BACK, 0) : site.offset])
        if not found or not found[1]:
            return bool(found) and found[2].decode() in rules.other_names
        return bool(site.taker) and f"{site.taker.name}:{found[1].decode()}" in rules.other_names


def _ends_in(word: str, names: Collection[tuple[str, ...]]) -> bool:
    """As `new_order` does in `Order`."""
    parts = tuple(parts_of(word))
    return any(parts[start:] in names for start in range(len(parts)))
