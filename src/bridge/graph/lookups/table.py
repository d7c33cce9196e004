"""Every name that a framework looks up in a file, and what it will find."""

from collections.abc import Collection, Iterator

from bridge.base.facts.templates import HelperCall, Inclusion, Term
from bridge.graph.http.requests.table import RequestTable
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.contexts import TemplateValues
from bridge.graph.lookups.fields import FieldNames
from bridge.graph.lookups.helpers import TemplateHelpers
from bridge.graph.lookups.members import TemplateMembers
from bridge.graph.lookups.routes import RouteLookups
from bridge.graph.lookups.settings import SettingNames
from bridge.graph.lookups.template_files import TemplateFiles, facts_of_template
from bridge.graph.lookups.typed.table import TypedNames
from bridge.graph.lookups.uses import InCode, Lookup, Resolved, Use
from bridge.index.document import Document


class Lookups:
    """Values that a limit cut stay so. Who wants an answer that is the same in any batch takes a new one for each."""

    def __init__(self, requests: RequestTable) -> None:
        self.code = code = CodeNames(requests.routes.semantics)
        self.routes = RouteLookups(requests)
        self.files = TemplateFiles(code.reader)
        self.fields = FieldNames(code)
        self.typed = TypedNames(requests.routes.semantics)
        self._helpers = TemplateHelpers(code, self.files)
        self._members = TemplateMembers(code, TemplateValues(code, self.files), self.fields)
        self._settings = SettingNames(code)

    def uses_around(self, document: Document, offsets: Collection[int]) -> list[Use]:
        """At least those at the offsets, but for routes' names, which `route_uses` finds in any file."""
        if document.language:
            return [*self.code.uses_around(document, offsets), *self.typed.uses_in(document)]
        return list(self.typed.uses_in(document) or self._in_template(document))

    def _in_template(self, document: Document) -> Iterator[Use]:
        facts = facts_of_template(self.code.snapshot, document)
        for term in facts.terms:
            for count, word in enumerate(term.words[1:], 2):
                kind = "macro" if term.bound and term.bound.how == "macros" else "member"
                if word.text and (kind == "member" or count == 2):
                    yield Use(document, word.offset, word.text, kind, term._replace(words=term.words[:count]))
        yield from (Use(document, one.word.offset, one.word.text, one.kind, one) for one in facts.helpers)
        yield from (Use(document, word.offset, word.text, "library") for word in facts.libraries)
        for one in facts.inclusions:
            yield Use(document, one.word.offset, one.word.text, "template", one)
            yield from (Use(document, word.offset, word.text, "macro", one) for word in one.macros)

    async def of(self, use: Use) -> list[Lookup]:
        """One for each name of a path. None where the rule turns out not to apply."""
        match use.kind, use.place:
            case _, Resolved(resolve=resolve):
                return await resolve(use)
            case _, InCode(rule=rule, value=value) if rule.declares:
                is_own = not value or value.offset == use.offset
                return [] if is_own else [use.means(self.code.symbols(value)[:1])]
            case "route", _:
                return await self.routes.route(use)
            case "template", place:
                return self.files.template(use, is_optional=isinstance(place, Inclusion) and place.is_optional)
            case "library", _:
                return self._helpers.library(use)
            case "macro", Inclusion(word=word):
                return self._helpers.macro(use, word.text)
            case "macro", Term(bound=bound) if bound:
                return self._helpers.macro(use, bound.template)
            case _, Term() as term:
                return await self._members.member(use, term)
            case _, HelperCall() as call:
                return self._helpers.helper(use, call)
            case _, InCode() as place:
                fields, settings = self.fields, self._settings
                resolve = {
                    "field": fields.field,
                    "class": fields.record_class,
                    "column": fields.column,
                    "setting": settings.setting,
                    "variable": settings.variable,
                    "translation": settings.translation,
                }
                return await resolve[use.kind](use, place)
            case _:
                return []
