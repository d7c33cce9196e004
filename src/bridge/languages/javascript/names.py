"""The names that JavaScript's imports give, and those that are added to `module.exports` one by one."""

import re
from collections.abc import Iterator

from bridge.index.document import Document, Entity
from bridge.languages.javascript.modules import is_built_in
from bridge.languages.language import ImportedName

_NAMESPACE = re.compile(rb"""\*\s*as\s+([\w$]+)\s+from\s*["'][^"']*$""")
_GIVEN = re.compile(rb"[\w$]+\s*=\s*([\w$]+)[ \t]*(?:[;,]|//|$)", re.MULTILINE)
_LOOK_BACK = 300


def imported_names(document: Document) -> Iterator[ImportedName]:
    facts = document.facts
    renamed = {alias.target_offset: alias for alias in facts.aliases}
    defaults = [alias for alias in facts.aliases if alias.target == "default" and alias.offset == alias.target_offset]
    for one in facts.imports:
        at = one.module_offset
        if one.offset >= 0:
            alias = renamed.get(one.offset)
            name, offset = (alias.name, alias.offset) if alias else (one.name, one.offset)
            yield ImportedName(name, offset, one.module, one.name, one.offset)
        elif one.name == "*":
            yield ImportedName("*", at, one.module, "*")
        elif one.name == "default" and (before := [alias for alias in defaults if alias.offset < at]):
            yield ImportedName(before[-1].name, before[-1].offset, one.module, is_value=not is_built_in(one.module))
        elif whole := _NAMESPACE.search(document.near(at), max(at - _LOOK_BACK, 0), at):
            yield ImportedName(whole[1].decode(), whole.start(1), one.module)


def added_exports(document: Document, name: str) -> list[Entity]:
    """Once `module.exports` itself has been set, the server no longer sees these."""
    offsets = document.offsets_of(name) if document.has(f"exports.{name}".encode()) else ()
    return [entity for offset in offsets for entity in added_export_at(document, offset)]


def added_export_at(document: Document, offset: int) -> list[Entity]:
    if not (document.near(offset).endswith(b"exports.", 0, offset) and document.is_captured("added_export", offset)):
        return []
    if declared := document.declared_at(offset):
        return [declared]
    given = _GIVEN.match(document.near(offset), offset)
    return document.members("", given[1].decode()) if given else []
