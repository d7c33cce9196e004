"""PHP."""

from bridge.index.document import Entity
from bridge.languages.language import Language


class Php(Language):
    self_names = ("$this", "self", "static")
    super_names = ("parent",)
    catch_all_members = ("__call", "__callStatic", "__get")

    def is_special(self, member: Entity) -> bool:
        return member.name.startswith("__")


LANGUAGE = Php
