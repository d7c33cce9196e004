"""Which files are the templates of a typed dialect, and what they say."""

import posixpath
import re
from collections.abc import Collection

from bridge.base.facts.templates import TemplateFacts
from bridge.index.document import Document
from bridge.index.generated import is_built_path
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks.lookups import shows_sign, template_dialects
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_kind, texts_holding
from bridge.syntax.templates import read_template
from bridge.syntax.templates.dialect import TemplateDialect


@per_snapshot
def typed_dialects_in(snapshot: Snapshot) -> list[str]:
    typed = {name: one for name, one in template_dialects().items() if one.typed}
    return [name for name, one in typed.items() if shows_sign(snapshot, one.language, one.signs)]


@per_snapshot
def _candidates(snapshot: Snapshot, dialect: str) -> dict[str, None]:
    suffixes = template_dialects()[dialect].suffixes
    paths = (path for path in snapshot.under("") if path.endswith(suffixes) and path not in snapshot.entries)
    return {path: None for path in paths if text_kind(path) in ("page", "xml") and not is_built_path(path)}


def stem_of(path: str) -> str:
    name = posixpath.basename(path)
    return name.partition(".")[0] or name


def nearest_of(paths: list[str], user: str) -> list[str]:
    """Of the same name in several modules, those in the user's own."""
    shared = {path: len(posixpath.commonpath([path, user])) for path in paths}
    return [path for path in paths if shared[path] == max(shared.values())]


class TypedPages:
    def __init__(self, reader: Reader, name: str) -> None:
        self._reader = reader
        self._name = name
        self.dialect: TemplateDialect = template_dialects()[name]

    @property
    def paths(self) -> Collection[str]:
        """Of all that may be one. A file without the dialect's marks can be rendered, but has no names."""
        return _candidates(self._reader.snapshot, self._name)

    def is_page(self, document: Document) -> bool:
        marks = self.dialect.marks.encode()
        return document.path in self.paths and document.derived(marks, lambda: bool(re.search(marks, document.data)))

    def facts(self, document: Document) -> TemplateFacts:
        if not self.is_page(document):
            return TemplateFacts()
        return document.derived(self.dialect, lambda: read_template(document.data, self.dialect))

    async def holding(self, words: Collection[str]) -> list[Document]:
        found = await texts_holding(self._reader, self.paths, [word for word in words if word])
        return [one for one in found if self.is_page(one)]
