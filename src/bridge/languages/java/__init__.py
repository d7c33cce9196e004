"""Java."""

import posixpath

from bridge.index.document import Entity
from bridge.languages.java.editing import JavaEditor
from bridge.languages.java.lombok import accessors_of, field_names_for
from bridge.languages.java.runner import RUNNER
from bridge.languages.language import Accessor, Language


class Java(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    spreads_by_name = True
    overloads = True
    implicit_constructor_calls = True
    test_runner = RUNNER
    editor = JavaEditor()

    def is_accessor(self, field: Entity, owner: Entity, method: Entity) -> bool:
        return "record " in owner.declaration.signature and not method.arity

    def accessors(self, field: Entity) -> list[Accessor]:
        return accessors_of(field) if field.kind == "field" else []

    def field_names(self, member: str) -> list[str]:
        return field_names_for(member)

    def file_after_rename(self, entity: Entity, new_name: str) -> str:
        """A top-level type must be in the file of its name."""
        folder, name = posixpath.split(entity.path)
        follows = entity.is_type and not entity.qualifier and name == f"{entity.name}.java"
        return posixpath.join(folder, f"{new_name}.java") if follows else entity.path


LANGUAGE = Java
