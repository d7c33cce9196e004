"""Dart."""

import re

from bridge.index.document import Document, Entity
from bridge.languages.language import Language

_CALL = re.compile(rb"[\w$]+\(")
_AFTER_DOT = re.compile(rb"\.\s*\Z")
_EXTENSION = re.compile(rb"^\s*extension\s*(?:<|on\b|type\b)", re.MULTILINE)


class Dart(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    implicit_constructor_calls = True

    def is_special(self, member: Entity) -> bool:
        return bool(re.fullmatch(r"operator\W.*", member.name))

    def has_no_receiver(self, document: Document, offset: int) -> bool:
        """Dart imports no member of a type, so a bare call outside every type is of something else."""
        # A cascade and a shorthand start with a dot, and an extension need not be a symbol of the index.
        is_bare_call = _CALL.match(document.data, offset) and not _AFTER_DOT.search(document.data, offset - 80, offset)
        if not is_bare_call or _EXTENSION.search(document.data, 0, offset):
            return False
        return not any(one.is_type for one in document.around(offset))


LANGUAGE = Dart
