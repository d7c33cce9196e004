"""C++."""

import re

from bridge.index.document import Document, Entity
from bridge.languages.c import C


class Cpp(C):
    call_methods = ("operator()",)
    implicit_receiver = True
    implicit_constructor_calls = True
    overloads = True
    hides_heirs = True
    scattered_members = True

    def is_special(self, member: Entity) -> bool:
        return bool(re.fullmatch(r"operator\W.*|~\w+", member.name))

    def may_omit_namespace(self, document: Document) -> bool:
        """After `using namespace shop`, `Cart::total` defines `shop::Cart::total`."""
        return b"using " in document.data


LANGUAGE = Cpp
