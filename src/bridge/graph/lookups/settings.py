"""Settings, variables of the environment and keys of translations."""

import re

from bridge.graph.lookups.code import CodeNames
from bridge.graph.lookups.uses import InCode, Lookup, Use, nearest_to, slip_for
from bridge.graph.lookups.written import has_default
from bridge.index.document import Document, Entity
from bridge.semantics.texts import text_files, texts_holding

_COMPUTES = re.compile(rb"\b(?:globals|locals|vars|setattr|exec|AppConf)\b")
_ASKED = re.compile(rb"""\.get\(\s*["']$""")
"""It stands before a key that may be missing."""
_KEY_PATH = re.compile(r"[\w-]+(?:[.:][\w-]+)+")
_CATALOGUE = re.compile(r"(?:^|/)(?:locales?|lang|translations?|i18n|l10n|messages)/.*\.(?:json5?|ya?ml|[jt]s)$")


class SettingNames:
    def __init__(self, code: CodeNames) -> None:
        self._code = code
        self._snapshot = code.snapshot

    async def setting(self, use: Use, place: InCode) -> list[Lookup]:
        name, framework, rule = use.name, place.framework, place.rule
        if not name.isupper():
            return []
        if found := self._declaring(use, place):
            return [use.means(found)]
        builtins = framework.builtins.get("setting", frozenset[str]())
        if name in builtins:
            return [use.means(())]
        if rule.is_lenient or (has_default(use) and rule.items) or await self._is_spelled_elsewhere(use):
            return [use.unknown()]
        paths = [one for one in self._snapshot.entries if re.search(framework.settings_files, one)]
        documents = [self._code.reader.document(one) for one in paths if framework in self._code.frameworks(one)]
        names = {*builtins, *(one.name for own in documents for one in own.entities() if one.name.isupper())}
        slip = slip_for(name, names)
        # A library's settings come from the project that installs it, and an object of settings from anywhere.
        is_whole = any(self._is_root(one, builtins) for one in documents) and bool(rule.module)
        is_sure = bool(slip) or (is_whole and not any(one.matches(_COMPUTES) for one in documents))
        if not (is_sure or is_whole or rule.items):
            return [use.unknown()]
        is_sure = is_sure and not _ASKED.search(use.document.near(use.offset), max(use.offset - 20, 0), use.offset)
        return [use.fails(f"no setting is named {name}", slip or nearest_to(name, names), is_sure=is_sure)]

    def _declaring(self, use: Use, place: InCode) -> list[Entity]:
        named = self._code.reader.named(use.name, use.document.path)
        kinds = ("variable", "constant") if place.rule.module else ("variable", "constant", "field")
        own = (one for one in named if one.kind in kinds and not one.outer_function)
        return [one for one in own if re.search(place.framework.settings_files, one.path)]

    def _is_root(self, document: Document, builtins: frozenset[str]) -> bool:
        return not (document.test or builtins.isdisjoint(document.member_names("")))

    async def variable(self, use: Use, place: InCode) -> list[Lookup]:
        is_known = has_default(use) or use.name in place.framework.builtins.get("variable", ())
        if is_known or await self._is_spelled_elsewhere(use):
            return [use.means(())]
        return [use.fails(f"nothing in the tree sets or describes the variable {use.name}", is_sure=False)]

    async def _is_spelled_elsewhere(self, use: Use) -> bool:
        """In a file that is not code, or in code that does more than read it so."""
        reader = self._code.reader
        others = (path for path, kind in text_files(self._snapshot).items() if kind not in ("asset", "derived", "page"))
        if any(any(True for _ in one.offsets_of(use.name)) for one in await texts_holding(reader, others, [use.name])):
            return True
        for document in map(reader.document, self._snapshot.holding(use.name)):
            offsets = [at for at in document.offsets_of(use.name) if document.prose_kind(at) != "comment"]
            uses = (one for one in self._code.uses_around(document, offsets) if one.kind == use.kind)
            rules = {one.offset: one.place.rule for one in uses if isinstance(one.place, InCode)}
            # Code that asks whether it is set knows that it may not be.
            reads = {at for at, rule in rules.items() if not (rule.keywords or rule.is_lenient)}
            if any(at not in reads or document.role_at(at, use.name) == "write" for at in offsets):
                return True
        return False

    async def translation(self, use: Use, place: InCode) -> list[Lookup]:
        """A catalogue may nest the parts of a key, and have its plural forms under longer names."""
        paths = [path for path in self._snapshot.under("") if _CATALOGUE.search(path)]
        if not (paths and _KEY_PATH.fullmatch(use.name)):
            return []
        parts = re.split(r"[.:]", use.name)
        for document in map(self._code.reader.document, paths):
            if use.name.encode() in document.data or all(_has_key(document, part) for part in parts):
                return [use.means(())]
        return [use.fails(f"no catalogue of translations has the key {use.name}", is_sure=False)]


def _has_key(catalogue: Document, key: str) -> bool:
    """Its file's name may be the first part."""
    pattern = rb"""(?<![\w-])%b(?:_\w+)?["']?\s*:""" % re.escape(key.encode())
    return key in catalogue.path or bool(re.search(pattern, catalogue.data))
