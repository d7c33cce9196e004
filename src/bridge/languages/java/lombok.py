"""The members that Lombok and Java's records generate from a field."""

import re

from bridge.index.document import Entity
from bridge.languages.language import Accessor

_GETTER = {"Getter", "Data", "Value"}
_SETTER = {"Setter", "Data"}
_BUILDER = {"Builder", "SuperBuilder"}
_WITH = {"With", "Wither"}
_PREFIXED = re.compile(r"(?:get|set|is|with)([A-Z_]\w*)")


def accessors_of(field: Entity) -> list[Accessor]:
    owner = field.parent
    if not owner:
        return []
    # Only a record declares fields before its body.
    found = [Accessor(field.name, 0, "read")] * (field.part.offset < owner.declaration.body)
    if field.document.has(b"lombok"):
        found += _lomboks(field, owner)
    # One that is written by hand is a symbol of its own.
    written = {(one.name, one.arity) for one in field.document.members(owner.declaration.qualified) if one.is_callable}
    return list(dict.fromkeys(each for each in found if each.is_chained or (each.name, each.arity) not in written))


def _lomboks(field: Entity, owner: Entity) -> list[Accessor]:
    document, words = field.document, field.declaration.signature.partition("=")[0].split()
    own, outer = (document.text(one.part.start, one.part.offset) for one in (field, owner))
    # Spring has a `@Value` too, which goes on fields.
    marks = set(field.marks) - {"Value"} | (set[str]() if "static" in words else set(owner.marks))
    constructors = (one for one in document.members(owner.declaration.qualified) if one.kind == "constructor")
    marks |= _BUILDER & {mark for one in constructors for mark in one.marks if field.name in one.declaration.signature}
    hidden = set(re.findall(r"([GS]etter)\([^)]*\bNONE\b", own))
    is_fluent = re.search(r"\bfluent\s*=\s*true", own + outer)
    is_flag = "boolean" in words
    stem = field.name[2:] if is_flag and re.match(r"is[A-Z]", field.name) else field.name[0].upper() + field.name[1:]
    found: list[Accessor] = []
    if marks & _GETTER and "Getter" not in hidden:
        found.append(Accessor(field.name if is_fluent else ("is" if is_flag else "get") + stem, 0, "read"))
    if marks & _SETTER and "Setter" not in hidden and "final" not in words:
        found.append(Accessor(field.name if is_fluent else f"set{stem}", 1, "write", is_chained=bool(is_fluent)))
    if marks & _WITH:
        found.append(Accessor(f"with{stem}", 1, "write", is_chained=True))
    if marks & _BUILDER:
        prefix = re.search(r'setterPrefix\s*=\s*"(\w+)"', outer)
        found.append(Accessor(prefix[1] + stem if prefix else field.name, 1, "write", is_chained=True))
    return found


def field_names_for(member: str) -> list[str]:
    stem = found[1] if (found := _PREFIXED.fullmatch(member)) else ""
    return list(dict.fromkeys([member, *((stem[0].lower() + stem[1:], stem, f"is{stem}") if stem else ())]))
