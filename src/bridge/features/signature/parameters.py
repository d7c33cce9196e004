"""The edits of one list of parameters, and of the body that uses them."""

import re
from collections import defaultdict

from bridge.features.common.refactoring.draft import Draft
from bridge.features.signature.heads import BY_POSITION, Head
from bridge.features.signature.wishes import Wishes
from bridge.languages.layout import Extent, Layout, NameUse


def edit_head(draft: Draft, head: Head, wishes: Wishes) -> None:
    model = wishes.model
    if head.takes_anything and head.entity != model.entity:
        return
    path, layout, editor = head.entity.path, head.listing.layout, head.editor
    has_body = head.extent.holds(head.entity.declaration.body)
    dropped = [at for name in wishes.dropped if (at := head.match_for(name, model)) is not None]
    added: defaultdict[int, list[str]] = defaultdict(list)
    for one in sorted((one for one in wishes.added if one.text), key=lambda one: one.formal.role != "plain"):
        if any(
            own.name == one.formal.name
            for at, own in enumerate(head.formals)
            if at not in dropped and own.name not in wishes.renamed
        ):
            draft.breaks(path, head.listing.inside.start, f"already has a parameter {one.formal.name}")
            continue
        _report_hidden(draft, head, one.formal.name, renames=False)
        added[head.place_for(one.formal)].append(editor.fitted(one.text, head.formals, has_body=has_body))
    for at in dropped:
        _report_use(draft, head, at, dropped)
    for old, new in wishes.renamed.items():
        if any(one.name == old for one in head.formals):
            _rename(draft, head, old, new, is_swapped=new in wishes.renamed or new in wishes.dropped)
    moves = dropped or wishes.renamed or any(at < len(head.formals) for at in added)
    if (
        moves
        and (found := re.compile(editor.all_arguments.encode()).search(layout.data, *head.extent))
        and not layout.document.is_prose(found.start())
    ):
        draft.breaks(path, found.start(), "gets at the arguments without their names")
    if head.is_bare and (added or dropped):
        draft.insert(path, head.listing.inside.start, "(")
    draft.add(
        path,
        [
            *editor.before_dropping(head.listing, dropped),
            *head.listing.edited([*dropped, *_idle_marks(head, dropped, added)], added),
        ],
    )
    if head.is_bare and (added or dropped):
        draft.insert(path, head.listing.inside.end, ")")


def _idle_marks(head: Head, dropped: list[int], added: dict[int, list[str]]) -> list[int]:
    """A `/` with nothing before it, and a `*` with nothing after it."""
    kept = [at for at, one in enumerate(head.formals) if at not in dropped and one.role in BY_POSITION]
    slash, star = head.index_of("positional_mark"), head.index_of("keyword_mark")
    is_slash_idle = slash is not None and not any(at <= slash for at in (*kept, *added))
    is_star_idle = star is not None and not any(at > star for at in (*kept, *added))
    return [at for at, is_idle in ((slash, is_slash_idle), (star, is_star_idle)) if at is not None and is_idle]


def _scope(head: Head) -> Extent | None:
    return next(iter(head.listing.layout.scopes_around(head.listing.inside.start)), None)


def _mentions(head: Head, name: str) -> list[NameUse]:
    layout = head.listing.layout
    return [one for one in layout.names_in(Extent(head.listing.inside.start, head.extent.end)) if one.name == name]


def _uses(head: Head, name: str) -> list[NameUse]:
    """Of a parameter, with its declaration."""
    return [one for one in _mentions(head, name) if head.listing.layout.scope_of(one) == _scope(head)]


def _report_use(draft: Draft, head: Head, number: int, dropped: list[int]) -> None:
    layout, item, formal = head.listing.layout, head.listing.items[number], head.formals[number]
    bound = [layout.text(one) for one in layout.spans("binding", item)]
    uses = (
        use
        for name in bound
        for use in _uses(head, name)
        if not any(head.listing.items[at].holds(use.offset) for at in dropped)
    )
    if use := next(uses, None):
        draft.breaks(head.entity.path, use.offset, f"uses the parameter {use.name}")
    elif formal.declares_more:
        draft.breaks(head.entity.path, item.start, f"declares the field {formal.name} too")


def _report_hidden(draft: Draft, head: Head, name: str, *, renames: bool) -> None:
    """A parameter must not hide what the body means by its name. A local may have that name."""
    layout, scope = head.listing.layout, _scope(head)
    inside = (one for one in _mentions(head, name) if scope in layout.scopes_around(one.offset))
    outer = (one for one in inside if renames or not _is_local(layout, one, scope))
    if use := next(outer, None):
        draft.breaks(head.entity.path, use.offset, f"already means something else by {name}")


def _is_local(layout: Layout, use: NameUse, scope: Extent | None) -> bool:
    own = layout.scope_of(use)
    return bool(own and scope and scope.start <= own.start and own.end <= scope.end)


def _rename(draft: Draft, head: Head, old: str, new: str, *, is_swapped: bool) -> None:
    path, layout = head.entity.path, head.listing.layout
    if not is_swapped:
        _report_hidden(draft, head, new, renames=True)
    if any(one.name == old and one.declares_more for one in head.formals):
        draft.breaks(path, head.listing.inside.start, f"declares the field {old} too, which `rename` changes")
    for use in _uses(head, old):
        draft.replace(path, use.extent, f"{old}: {new}" if layout.starting("shorthand", use.offset) else new)
