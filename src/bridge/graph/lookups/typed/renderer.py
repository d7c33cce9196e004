"""What all typed dialects share: the values in a template, and the members that it takes of them."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from bridge.base.facts.templates import CALLED, ROOT, Access, Bound, Inclusion, Term
from bridge.graph.lookups.typed.members import Taken, TypeMembers, capitalized
from bridge.graph.lookups.typed.pages import TypedPages
from bridge.graph.lookups.typed.shapes import ANY, Keys, Shape, StaticTypes, keyed
from bridge.graph.lookups.uses import Lookup, Resolved, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity
from bridge.languages.frameworks.typed import member_rules
from bridge.semantics.parts import Semantics
from bridge.syntax.templates.rendering import TypedRendering

MOST_GIVERS = 60
"""Of one template. What more than these give it is not worked out."""


class Renderer:
    """One way in which code renders templates. A subclass knows who gives them what, and which names that takes."""

    def __init__(self, semantics: Semantics, pages: TypedPages, rules: TypedRendering) -> None:
        self.reader = semantics.reader
        self.snapshot = semantics.reader.snapshot
        self.hierarchy = semantics.hierarchy
        self.pages = pages
        self.rules = rules
        self.family = pages.dialect.language
        self.member_rules = member_rules()[rules.members]
        self.types = StaticTypes(semantics, self.member_rules)
        self.members = TypeMembers(self.types, semantics.hierarchy, self.member_rules)
        self._given: dict[tuple[str, str], list[Shape]] = {}
        self._quoted: dict[str, bool] = {}

    def uses_in_code(self, document: Document) -> Iterable[Use]:
        raise NotImplementedError

    def other_uses(self, page: Document) -> Iterable[Use]:
        """Those in a template that are no members."""
        raise NotImplementedError

    async def givers(self, page: Document, section: str) -> list[Shape]:
        """What the code and the templates that render a section give it."""
        raise NotImplementedError

    def words_for(self, page: Document) -> set[str]:
        """What names a template has one of these."""
        raise NotImplementedError

    def declared_words(self, document: Document) -> set[str]:
        """The names that a file which is no template declares for templates, beside its symbols."""
        return set()

    def other_names(self, symbol: Entity) -> set[str]:
        """Those under which it is registered."""
        return set()

    def class_named(self, name: str, user: str) -> Entity | None:
        return None

    def uses_in_page(self, page: Document) -> Iterator[Use]:
        facts = self.pages.facts(page)
        for term in facts.terms:
            for count, word in enumerate(term.words[1:], 2):
                access = term.access if count == len(term.words) else "read"
                part = term._replace(words=term.words[:count], access=access)
                if name := word.text.removesuffix(CALLED):
                    yield Use(page, word.offset, name, "member", Resolved(partial(self._member, part)))
        yield from self.other_uses(page)
        if facts.error:
            yield Use(page, facts.error.offset, "", "syntax", Resolved(partial(_malformed, facts.error.text)))

    async def given(self, page: Document, section: str) -> list[Shape]:
        key = page.path, section
        if key not in self._given:
            # A template that includes itself adds nothing to what it is given.
            self._given[key] = []
            self._given[key] = list(dict.fromkeys(await self.givers(page, section))) or [ANY]
        return self._given[key]

    async def value(self, page: Document, bound: Bound | None) -> list[Shape]:
        match bound:
            case Bound(how="given"):
                return await self.given(page, bound.template)
            case Bound(how="typed") if symbol := self.class_named(bound.template, page.path):
                return [Shape("own", symbol)]
            case Bound(how="keyed"):
                return [keyed((key, partial(self.value, page, one)) for key, one in bound.entries)]
            case Bound(how="value", term=Term() as term):
                return await self._along(page, term)
            case Bound(how="element", term=Term() as term):
                return [await self.types.element(one) for one in await self._along(page, term)]
            case _:
                return [ANY]

    def handed_on(self, page: Document, inclusion: Inclusion, parameters: tuple[str, ...] = ()) -> Shape:
        """The variables at an inclusion, over what the including template is given."""
        names = {str(number): name for number, name in enumerate(parameters)}
        values = [(names.get(key, key), partial(self.value, page, one)) for key, one in inclusion.variables.items()]
        return Shape("keyed", keys=Keys([*values], partial(self.value, page, inclusion.variables.get(ROOT))))

    async def _along(self, page: Document, term: Term) -> list[Shape]:
        shapes = await self.value(page, term.bound)
        for count, word in enumerate(term.words[1:], 2):
            taken = await self._take(shapes, word.text, term.access if count == len(term.words) else "read")
            shapes = list(dict.fromkeys(shape for one in taken for shape in one.shapes)) or [ANY]
        return shapes

    async def _take(self, owners: list[Shape], name: str, access: Access) -> list[Taken]:
        return [taken for owner in owners for taken in await self.members.take(owner, name, access)]

    async def _member(self, term: Term, use: Use) -> list[Lookup]:
        if self.pages.facts(use.document).error:  # Its blocks may end elsewhere than was meant.
            return [use.unknown()]
        owners = await self._along(use.document, term._replace(words=term.words[:-1], access="read"))
        taken = await self._take(owners, term.words[-1].text, term.access)
        verdicts = {one.verdict for one in taken}
        if found := [symbol for one in taken for symbol in one.symbols]:
            named = (one for one in self.reader.named(found[0].name, found[0].path) if one.is_member)
            has_rival = "unknown" in verdicts and any(one not in found for one in named)
            return [use.means(found, is_sure="member" in verdicts and not has_rival)]
        if not taken or "unknown" in verdicts:
            return [self._unsettled(use, taken)]
        is_excused = term.is_lenient or use.name in self.rules.implicit
        if "other" in verdicts or is_excused or use.name in self.pages.facts(use.document).defined:
            return [use.means(())]
        return [self._missing(use, taken)]

    def _unsettled(self, use: Use, taken: list[Taken]) -> Lookup:
        """Unless it is a slip from a member of a type that is known in part, and no code has the name."""
        owners = [one.owner for one in taken if one.owner.symbol]
        slip = slip_for(use.name, {name for one in owners for name in self.members.names_on(one)})
        spelled = (use.name, *(prefix + capitalized(use.name) for prefix in self.member_rules.getters))
        if slip and (symbol := owners[0].symbol) and not any(self.snapshot.holding(one) for one in spelled):
            return use.fails(f"{symbol.name} has no member {use.name}", slip, is_sure=False)
        return use.unknown()

    def _missing(self, use: Use, taken: list[Taken]) -> Lookup:
        names = {name for one in taken for name in self.members.names_on(one.owner)}
        for owner in (one.owner for one in taken if one.verdict == "absent"):
            what = owner.symbol.name if owner.symbol else "its data"
            return use.fails(f"{what} has no member {use.name}", nearest_to(use.name, names))
        methods = [one.owner.keys.owner if one.owner.keys else "" for one in taken]
        if all(methods):
            return use.fails(f"{methods[0]} has no parameter {use.name}", nearest_to(use.name, names))
        # Code that we do not read may add a key, if it has its name.
        if self.is_quoted(use.name) or self.snapshot.named(capitalized(use.name), self.family):
            return use.means(())
        slip = slip_for(use.name, names)
        return use.fails(
            f"nothing gives this template {use.name}", slip or nearest_to(use.name, names), is_sure=bool(slip)
        )

    def is_quoted(self, name: str) -> bool:
        """Whether code has it as a whole string."""
        if name not in self._quoted:
            quoted = re.compile(rb"""["`]%b\\?["`]""" % re.escape(name.encode()))
            self._quoted[name] = any(one.matches(quoted) for one in self.code_holding([name]))
        return self._quoted[name]

    def is_loaded(self, page: Document) -> bool:
        """Whether the tree's own code names its file or its folder. Another tool may have templates of the dialect."""
        names = page.path.split("/")[-2:]
        naming = re.compile(rb"""["`/ ](?:%b)["`/\n]""" % b"|".join(re.escape(one.encode()) for one in names))
        loading = self.code_holding(self.rules.loading)
        return any(one.matches(naming) for one in loading if not one.test)

    def code_holding(self, words: Iterable[str]) -> list[Document]:
        paths = {path for word in sorted(words) if word for path in self.snapshot.holding(word, self.family)}
        return [self.reader.document(path) for path in sorted(paths)]

    def code_naming(self, words: Iterable[str]) -> list[Document]:
        """With the code that uses a constant which has one of the words."""
        words = sorted(words)
        places = ((one, at) for one in self.code_holding(words) for at, _ in one.offsets_of_each(words))
        holders = (next(one.around(at), None) for one, at in places if one.is_prose(at))
        constants = {one.name for one in holders if one and one.kind in ("constant", "variable")}
        return self.code_holding([*words, *constants])


async def _malformed(why: str, use: Use) -> list[Lookup]:
    return [use.fails(why)]
