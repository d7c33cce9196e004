"""What a name means by its file's imports, where a server could not tell.

Servers bind nothing in a dependency that is not installed, little in a branch that they take for unreachable, and
no export that is added to a module after it was set.
"""

from bridge.base.spans import in_spans
from bridge.index.document import Document, Entity
from bridge.languages.imports import files_of_module, imported_names, is_outside
from bridge.languages.language import ImportedName
from bridge.semantics.binding.binder import Binding
from bridge.semantics.binding.dotted import DottedPaths
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.imports import Imports
from bridge.semantics.binding.occurrences import Occurrence, dotted_name
from bridge.semantics.pacing import paced
from bridge.semantics.reader import Reader

_OTHER = Binding()


class ImportedNames:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._reader = reader
        self._paths = DottedPaths(reader, hierarchy)
        self._shadows: dict[tuple[str, str], set[Entity]] = {}

    async def amend(self, bindings: dict[Occurrence, Binding]) -> dict[Occurrence, Binding]:
        """The bindings, with those that imports can settle replaced."""
        open_ones = (pair for pair in bindings.items() if (pair[1].unbound or pair[1].gap) and not pair[1].symbols)
        return bindings | {site: await self._settled(site, binding) async for site, binding in paced(open_ones)}

    async def _settled(self, site: Occurrence, binding: Binding) -> Binding:
        document = site.document
        language = self._reader.languages[document.language]
        if language.names_module(document, site.offset):
            return _OTHER
        if not binding.gap and (exported := language.added_export_at(document, site.offset)):
            return Binding(tuple(exported))
        if not (words := dotted_name(site)):
            module = "" if binding.gap else _loaded_before(site)
            return self._added(document.path, module, site.name) or binding
        every = imported_names(self._reader.snapshot, document)
        if in_spans(document.facts.import_spans, site.offset):
            names = [one for own in every.values() for one in own if site.offset in (one.offset, one.member_offset)]
        else:
            names = [one for one in every.get(words[0], ()) if document.enclosing(one.offset).holds(site.offset)]
            # A server that leaves a bare name unbound has followed it to its import.
            is_known = names or words[1:]
            if not is_known or ((words[1:] or binding.gap) and self._is_shadowed(site, words[0])):
                return binding
        if names and all(self._is_foreign(document, one, words) for one in names):
            return binding if document.members("", words[0]) else _OTHER
        if binding.gap:
            return binding
        if not language.has_dead_branches:
            path = [*filter(None, [names[0].member]), *words[1:]] if len(names) == 1 else []
            return (self._added(document.path, names[0].module, path[0]) if len(path) == 1 else None) or binding
        found = [each for one in names for each in await self._through(document, one, words)]
        if not names:
            found = await self._paths.along(document.members("", words[0]), words[1:])
        return Binding(tuple(dict.fromkeys(one for one in found if not one.is_file))) if found else binding

    def _added(self, importer: str, module: str, name: str) -> Binding | None:
        files = files_of_module(self._reader.snapshot, importer, module)[:1] if module else ()
        documents = map(self._reader.document, files)
        found = [one for each in documents for one in self._reader.languages[each.language].added_exports(each, name)]
        return Binding(tuple(dict.fromkeys(found))) if found else None

    async def _through(self, document: Document, one: ImportedName, words: list[str]) -> list[Entity]:
        """From the longest start of the words that is an imported module, since a package need not have a file."""
        length = max(end for end in range(1, len(words) + 1) if end == 1 or ".".join(words[:end]) in one.submodules)
        start = one._replace(module=".".join(words[:length])) if length > 1 else one
        return await self._paths.along(Imports(self._reader).behind(document, start), words[length:])

    def _is_foreign(self, document: Document, one: ImportedName, words: list[str]) -> bool:
        """A member of a dependency's module. A member of that member may be ours, as a setting is."""
        if not is_outside(self._reader.snapshot, document.path, one.module):
            return False
        if one.member or one.is_value:
            return not words[1:]
        return not words[2:] or ".".join(words[:-1]) in one.submodules

    def _is_shadowed(self, site: Occurrence, word: str) -> bool:
        """Errs towards yes: any use of the whole word in the code around may declare a parameter or a variable."""
        document = site.document
        if (key := (document.path, word)) not in self._shadows:
            uses = (Occurrence(document, at, word, "read") for at in document.offsets_of(word))
            self._shadows[key] = {
                use.caller
                for use in uses
                if document.role_at(use.offset, word) in ("read", "write") and not use.receiver
                if not document.near(use.offset).startswith(b".", use.offset + len(word.encode()))
            }
        return any(around.holds(site.offset) for around in self._shadows[key])


def _loaded_before(site: Occurrence) -> str:
    """The module in `require("./module").name`."""
    if not (receiver := site.receiver) or not (receiver.is_call and receiver.is_bare):
        return ""
    document = site.document
    is_only_call = not document.calls_between(receiver.offset + 1, site.offset)
    inside = (one.module for one in document.facts.imports if receiver.offset < one.module_offset < site.offset)
    return next(inside, "") if is_only_call else ""
