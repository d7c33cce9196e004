"""Dart."""

import re

from bridge.index.document import Entity
from bridge.languages.language import Language


class Dart(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    implicit_constructor_calls = True

    def is_special(self, member: Entity) -> bool:
        return bool(re.fullmatch(r"operator\W.*", member.name))


LANGUAGE = Dart
