"""C#."""

import re

from bridge.index.document import Entity
from bridge.languages.language import Language


class CSharp(Language):
    super_names = ("base",)
    implicit_receiver = True
    checks_arity = True
    typed = True
    overloads = True
    implicit_constructor_calls = True
    scattered_members = True

    def is_special(self, member: Entity) -> bool:
        return bool(re.fullmatch(r"operator\W.*|~\w+", member.name))


LANGUAGE = CSharp
