"""The lists by which a file exports names: `__all__`, `export { … }` and `module.exports = { … }`."""

from collections.abc import Collection

from bridge.features.common.refactoring.draft import Draft
from bridge.languages.lists import CodeList


def export_lists(draft: Draft, path: str) -> list[tuple[CodeList, list[str]]]:
    """Each with the names that its items hand on as they are. Any other item has an empty one."""
    layout, editor = draft.layout(path), draft.editor(path)
    lists = (CodeList.of(layout, one, "element") for one in layout.spans("export_list"))
    return [(one, [editor.listed_name(layout.text(item)) for item in one.items]) for one in lists]


def is_listed(draft: Draft, path: str, name: str) -> bool:
    return any(name in names for _, names in export_lists(draft, path))


def unlist(draft: Draft, path: str, names: Collection[str]) -> None:
    draft.unlisted.setdefault(path, set()).update(names)


def enlist(draft: Draft, path: str, names: Collection[str]) -> None:
    draft.listed.setdefault(path, []).extend(name for name in names if not is_listed(draft, path, name))


def write_lists(draft: Draft) -> None:
    for path in {*draft.unlisted, *draft.listed} - draft.deleted:
        layout, lists = draft.layout(path), export_lists(draft, path)
        for number, (listing, names) in enumerate(lists):
            dropped = [at for at, name in enumerate(names) if name and name in draft.unlisted.get(path, ())]
            new = list(dict.fromkeys(draft.listed.get(path, ()))) if not number else []
            added = [draft.editor(path).listed_item(name, listing) for name in new]
            statement = layout.statement_at(listing.inside.start)
            if (
                statement
                and dropped
                and len(dropped) == len(names)
                and not added
                and layout.text(statement).startswith("export")
            ):
                draft.cut(path, statement)
            elif dropped or added:
                draft.add(path, listing.edited(dropped, {len(names): added}))
                # One item in round brackets is a tuple only with its comma.
                is_lone = len(names) - len(dropped) + len(added) == 1 and layout.data[listing.inside.end] == ord(")")
                if is_lone and not layout.text(listing.inside).rstrip().endswith(","):
                    draft.insert(path, listing.inside.end, ",")
