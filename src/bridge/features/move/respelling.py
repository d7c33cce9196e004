"""Names in code that must be written otherwise in their new file."""

from bridge.features.common.refactoring.draft import Draft
from bridge.languages.layout import Extent, NameUse


def rename_uses(draft: Draft, path: str, uses: list[NameUse], name: str) -> None:
    layout = draft.layout(path)
    for use in (one for one in uses if one.name != name):
        if layout.scope_of(use._replace(name=name)):
            draft.breaks(path, use.offset, f"already means something else by {name}")
        draft.replace(path, use.extent, f"{use.name}: {name}" if layout.starting("shorthand", use.offset) else name)


def drop_qualifier(draft: Draft, path: str, module: Extent, member: NameUse | None) -> bool:
    layout = draft.layout(path)
    is_plain = (
        member
        and draft.document(path).follows_dot(member.offset)
        and draft.document(path).role_at(member.offset, member.name) != "write"
    )
    if not (member and is_plain) or layout.scope_of(member._replace(offset=module.start)):
        draft.breaks(path, module.start, f"uses the module {layout.text(module)} in a way that its own code cannot")
        return False
    draft.replace(path, Extent(module.start, member.offset), "")
    return True
