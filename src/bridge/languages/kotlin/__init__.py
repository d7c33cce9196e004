"""Kotlin."""

import re

from bridge.index.document import Entity
from bridge.languages.java import Java
from bridge.languages.language import Accessor, Language
from bridge.syntax.java_view.members import accessor_names

_JVM_NAME = re.compile(r'@(?:(get|set):)?JvmName\("(\w+)"\)')


class Kotlin(Language):
    implicit_receiver = True
    checks_arity = True
    typed = True
    overloads = True
    call_methods = ("invoke",)
    test_runner = Java.test_runner

    def accessors(self, field: Entity) -> list[Accessor]:
        """The names by which Java calls a property, or a function that has `@JvmName`."""
        heading = field.document.text(field.part.start, field.part.offset)
        words, given = heading.split(), dict(_JVM_NAME.findall(heading))
        if field.is_callable:
            return [Accessor(given[""], 0, "call")] if given.get("", field.name) != field.name else []
        if field.kind not in ("field", "variable") or {"private", "const", "@JvmField"}.intersection(words):
            return []
        getter, setter = accessor_names(field.name)
        receivers = int(heading.endswith("."))
        found = [Accessor(given.get("get", getter), receivers, "read")]
        found += [Accessor(given.get("set", setter), receivers + 1, "write")] * ("var" in words)
        return [each for each in found if each.name != field.name]


LANGUAGE = Kotlin
