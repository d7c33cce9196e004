"""The tags, filters, functions and macros that a template uses."""

import posixpath
import re

from bridge.base.facts.templates import HelperCall, Inclusion, TemplateFacts
from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.template_files import TemplateFiles, dialect_of, facts_of_template
from bridge.graph.lookups.uses import InCode, Lookup, Use, nearest_to, slip_for
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.syntax.templates.dialect import TemplateDialect, TemplateLibrary

_TAKES_CONTEXT, _ESCAPES = "takes_context", "needs_autoescape"


class TemplateHelpers:
    def __init__(self, code: CodeNames, files: TemplateFiles) -> None:
        self._code = code
        self._files = files
        self._snapshot = code.snapshot

    def helper(self, use: Use, call: HelperCall) -> list[Lookup]:
        if not (dialect := dialect_of(self._snapshot, use.document)):
            return []
        facts = facts_of_template(self._snapshot, use.document)
        loaded = [word.text for word in facts.libraries]
        declared = [(one, place) for one, place in self._code.declarations if one.kind == use.kind]
        named = [(one, place) for one, place in declared if one.name == use.name]
        seen = [pair for pair in named if not dialect.library_folder or module_stem(pair[0].document.path) in loaded]
        libraries = [dialect.builtins, *(dialect.libraries[name] for name in loaded if name in dialect.libraries)]
        builtins = {name for one in libraries for name in _names(one, use.kind)}
        if not seen and (use.name in builtins or use.name in facts.defined):
            return [use.means(())]
        is_closed = self._knows_all(dialect, facts)
        if own := seen or ([] if is_closed else named):
            found = [each for _, place in own for each in self._code.symbols(place.value)[:1]]
            fault = _misfit(call, own[0][1], found[0]) if len(found) == 1 else ""
            return [use.means(found, is_sure=bool(seen))._replace(fault=fault)]
        homes = [module_stem(one.document.path) for one, _ in named]
        homes += [name for name, one in dialect.libraries.items() if use.name in _names(one, use.kind)]
        if homes and is_closed:
            return [use.fails(f"the {use.kind} {use.name} needs {{% load {homes[0]} %}}")]
        names = {*builtins, *(one.name for one, _ in declared)}
        # A tag's own function reads the tags between it and its end.
        is_inner = use.kind == "tag" and (use.name.startswith("end") or self._is_quoted(use.name))
        slip = "" if is_inner or self._snapshot.holding(use.name) else slip_for(use.name, names)
        if slip or (is_closed and not is_inner and use.kind != "function"):
            why = f"no {use.kind} is named {use.name}"
            return [use.fails(why, slip or nearest_to(use.name, names), is_sure=is_closed and bool(slip))]
        return [use.unknown()]

    def _is_quoted(self, name: str) -> bool:
        return any(one.document.has(name.encode()) for one, _ in self._code.declarations)

    def _knows_all(self, dialect: TemplateDialect, facts: TemplateFacts) -> bool:
        """Whether a template can use nothing but what the dialect and the tree declare."""
        is_known = all(one.text in dialect.libraries or self._modules(dialect, one.text) for one in facts.libraries)
        settings = (path for word in dialect.folder_settings for path in self._snapshot.holding(word))
        documents = [self._code.reader.document(path) for path in settings]
        keys = [f"{quote}{word}{quote}".encode() for word in dialect.library_settings for quote in "\"'"]
        is_set = any(one.has(key) for one in documents for key in keys)
        return bool(dialect.library_folder) and is_known and not is_set

    def _modules(self, dialect: TemplateDialect, name: str | None = None) -> list[str]:
        paths = (path for path in self._snapshot.under("") if path in self._snapshot.entries)
        inside = (path for path in paths if posixpath.basename(posixpath.dirname(path)) == dialect.library_folder)
        return [path for path in inside if name in (None, module_stem(path))]

    def library(self, use: Use) -> list[Lookup]:
        if not (dialect := dialect_of(self._snapshot, use.document)) or use.name in dialect.libraries:
            return [use.means(())]
        if paths := self._modules(dialect, use.name):
            return [use.means(self._code.reader.document(path).module for path in paths)]
        slip = slip_for(use.name, {*dialect.libraries, *map(module_stem, self._modules(dialect))})
        is_slip = slip and not self._snapshot.holding(use.name)
        return [use.fails(f"no library of tags is named {use.name}", slip) if is_slip else use.unknown()]

    def macro(self, use: Use, template: str) -> list[Lookup]:
        paths, _ = self._files.found_by(template, use.document.path)
        documents: list[Document] = [self._code.reader.document(path) for path in paths]
        names = {name for one in documents for name in facts_of_template(self._snapshot, one).defined}
        if use.name in names or not documents:
            return [use.means((), is_sure=bool(documents))]
        # To import what is not there fails only where that is used.
        used = re.compile(rb"\b%b(?:\s*\(|\s+as\b|\s*-?\}\})" % re.escape(use.name.encode()))
        is_used = not isinstance(use.place, Inclusion) or bool(use.document.matches(used))
        return [use.fails(f"{template} has no macro {use.name}", nearest_to(use.name, names), is_sure=is_used)]


def _names(library: TemplateLibrary, kind: str) -> frozenset[str]:
    return {"tag": library.tags, "filter": library.filters}.get(kind, frozenset())


def _misfit(call: HelperCall, place: InCode, function: Entity) -> str:
    """Why the arguments do not fit, if they do not. Another decorator may change what it takes."""
    taken = function.declaration.parameters
    if not (taken and place.rule.checks_arguments) or function.declaration.decorators[1:]:
        return ""
    given = [slot.key for slot in place.call.arguments] if place.call else []
    is_fed = _TAKES_CONTEXT in given and taken.names[:1] == ("context",)
    count, keywords = call.positional + is_fed, {*call.keywords, *["autoescape"] * (_ESCAPES in given)}
    required = (*taken.names[count : taken.required], *taken.required_keywords)
    missing = [name for name in required if name not in keywords]
    unknown = [] if taken.any_keyword else sorted(keywords - {*taken.names, *taken.keyword_only})
    if missing or unknown:
        return f"{function.declaration.signature} " + (f"needs {missing[0]}" if missing else f"takes no {unknown[0]}")
    is_over = count > len(taken.names) and not taken.variadic
    return f"{function.declaration.signature} takes fewer arguments" if is_over else ""
