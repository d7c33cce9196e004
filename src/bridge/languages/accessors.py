"""The fields behind the members that are generated from them."""

from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot
from bridge.languages.registry import languages_of


def fields_behind(snapshot: Snapshot, language: str, member: str) -> list[Entity]:
    """Those that code in a language may use by calling a member of this name."""
    languages, family = languages_of(snapshot), snapshot.config.family_of(language)
    named = (one for name in languages[language].field_names(member) for one in snapshot.named(name, family))
    fields = (one for one in named if one.kind == "field")
    return [one for one in fields if any(each.name == member for each in languages[one.language].accessors(one))]
