"""The symbols that can be called unused. Any other code belongs to the one around it."""

import re
from collections.abc import Iterator

from bridge.index.document import Document, Entity
from bridge.index.generated import is_generated
from bridge.languages.exposure import Exports
from bridge.languages.language import Language

_BY_A_TOOL = re.compile(rb"auto(?:-|matically )?generated|do not (?:edit|modify)", re.IGNORECASE)
_BEFORE_A_VALUE = (b"(", b",", b"=", b"[", b"?", b"|", b"&", b"return", b"=>")


def judged_in(document: Document, language: Language, exposure: Exports) -> Iterator[Entity]:
    is_written = not (document.is_minified or is_generated(document) or _BY_A_TOOL.search(document.data, 0, 300))
    if document.test or language.is_schema or not is_written or document.path.endswith(language.stub_suffixes):
        return
    for one in document.entities():
        is_named = document.word_at(one.part.offset) == one.name and one.name.strip("_") and "$" not in one.name
        if is_named and not (one.declaration.stub or one.is_test) and _stands_alone(one, language, exposure):
            yield one


def is_data(symbol: Entity) -> bool:
    return symbol.kind in ("variable", "constant")


def _stands_alone(one: Entity, language: Language, exposure: Exports) -> bool:
    """Not so a function or a class that is written as a value, or the method of an object that is handed on."""
    parent = one.parent
    if is_data(one):
        return not (one.qualifier or one.outer_function) and (exposure.lists_variables or exposure.is_private(one))
    if one.kind in ("method", "property", "constructor"):
        return parent.is_type if parent else language.scattered_members
    if not (one.is_callable or one.is_type) or (parent and is_data(parent)):
        return False
    start = max(one.part.start - 200, 0)
    before = one.document.data[start : one.part.start].rstrip()
    is_value = before.endswith(_BEFORE_A_VALUE) and not one.document.is_prose(start + len(before) - 1)
    return not (is_value or (parent and language.is_inner_name(one) and parent.name == one.name))
