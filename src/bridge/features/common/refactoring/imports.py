"""Takes names out of a file's imports and puts others in. The edits wait for each other, as they share statements."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.modules import file_of, is_taken_from, variable_uses
from bridge.languages.editing import ImportItem, Wanted
from bridge.languages.layout import Extent, Layout
from bridge.languages.lists import CodeList

_FOR_A_TOOL = re.compile(rb"\s*(?:#|//).*(?:noqa|type:|pylint|pyright|eslint|isort).*")


class ImportEdits:
    def __init__(self, draft: Draft, path: str) -> None:
        self._draft = draft
        self._path = path
        self._layout = draft.layout(path)
        self._editor = draft.editor(path)
        self._items = draft.imports(path)
        self._placed: list[tuple[Wanted, str, ImportItem | None]] = []
        self.dropped: set[ImportItem] = set()
        self.style: Layout = self._layout
        self.first_lines = ""
        """Of a file that has nothing else yet."""

    def add(self, wanted: Wanted, file: str, near: ImportItem | None = None) -> None:
        """`file` is where the module will be, if that is in the tree. Without `near` it goes to the top."""
        self._placed += [(wanted, file, near)] * ((wanted, file, near) not in self._placed)

    def replace(self, item: ImportItem, wanted: Wanted, file: str) -> None:
        if wanted != item.wanted and item not in self.dropped:
            self.dropped.add(item)
            self.add(wanted, file, item)

    def drop_unused(self, names: Iterable[str]) -> list[ImportItem]:
        """Those of the file's own imports of these names whose every use is cut or edited."""
        draft, path, layout, gone = self._draft, self._path, self._layout, list[ImportItem]()
        for name in sorted(set(names)):
            own = [one for one in self._items if one.wanted.head == name and one.wanted.form != "export"]
            for item in (one for one in own if not self._editor.is_for_every_use(one.wanted)):
                scope = next(iter(layout.scopes_around(item.extent.start)), None)
                uses = [one for one in variable_uses(draft, path, name) if layout.scope_of(one) == scope]
                uses += [
                    one
                    for own in layout.statements
                    for one in self._editor.implied_names(layout, own)
                    if one.name == name
                ]
                left = [one for one in uses if not draft.touches(path, one.offset)]
                # Of `import a.b` and `import a.c`, one is enough for the rest of `a`.
                if "." in item.wanted.local and any(one != item and one not in self.dropped for one in own):
                    left = [one for one in left if layout.data.startswith(item.wanted.local.encode(), one.offset)]
                is_plain = scope or self.is_at_top(item) or item.wanted.is_type
                if is_plain and not left and (scope or not is_taken_from(draft, path, name)):
                    self.dropped.add(item)
                    gone.append(item)
        return gone

    def is_at_top(self, item: ImportItem) -> bool:
        return item.statement in self._layout.statements

    def file_after(self, item: ImportItem) -> str:
        return self._draft.path_after(file_of(self._draft, self._path, item.wanted.module))

    def write(self) -> None:
        joining: defaultdict[Extent, list[tuple[Wanted, str]]] = defaultdict(list)
        beside: defaultdict[Extent | None, list[Wanted]] = defaultdict(list)
        seen: set[tuple[Wanted, object]] = set()
        for wanted, file, near in self._placed:
            same = [one for one in self._items if one not in self.dropped and self._may_host(one, near)]
            same = [
                one for one in same if one.wanted.module == wanted.module or (file and self.file_after(one) == file)
            ]
            key = wanted, near and not self.is_at_top(near) and near.statement
            if key in seen or any(
                one.wanted._replace(module=wanted.module, is_type=wanted.is_type) == wanted
                and one.wanted.is_type <= wanted.is_type
                for one in same
            ):
                continue
            seen.add(key)
            hosts = ((one, self._editor.item(wanted, one, self._layout)) for one in same if one.listing)
            if found := next(((one, text) for one, text in hosts if text), None):
                joining[found[0].statement].append((wanted, found[1]))
            else:
                beside[near.statement if near else None].append(wanted)
        self._drop_emptied_blocks(beside)
        statements = {at: list(own) for at, own in groupby(self._items, lambda one: one.statement)}
        staying = [
            at
            for at, own in statements.items()
            if self.is_at_top(own[0]) and (beside[at] or not self.dropped.issuperset(own))
        ]
        going = [at for at, own in statements.items() if self.is_at_top(own[0]) and at not in staying]
        if going and not staying and not any(one.is_type and self._editor.types_block for one in beside[None]):
            beside[going[0]] = beside.pop(None)
        for statement, own in statements.items():
            self._rewrite(own, joining[statement], beside[statement])
        if beside[None]:
            self._add_at_top(beside[None], [statements[at] for at in staying])

    def _may_host(self, item: ImportItem, near: ImportItem | None) -> bool:
        """Whether it runs wherever the other does, and no later than the code that follows that."""
        layout = self._layout
        if self._draft.is_cut(self._path, item.extent.start):
            return False
        if near and not self.is_at_top(near):
            return item.statement == near.statement
        if not self.is_at_top(item):
            return not near and item.wanted.is_type
        earlier = layout.spans(
            "statement", Extent(min(near.statement.start if near else 0, item.statement.start), item.statement.start)
        )
        return all(
            any(layout.covers(kind, one.start) for kind in ("import", "comment", "docstring")) for one in earlier
        )

    def _drop_emptied_blocks(self, beside: dict[Extent | None, list[Wanted]]) -> None:
        """One that held only imports for types."""
        layout = self._layout
        for block in layout.spans("for_types"):
            own = [one for one in self._items if block.holds(one.extent.start)]
            is_all = len({one.statement for one in own}) == len(layout.outermost("inner_statement", block))
            whole = layout.statement_at(block.start)
            if (
                own
                and is_all
                and self.dropped.issuperset(own)
                and whole
                and whole.end == block.end
                and not any(beside.get(one.statement) for one in own)
            ):
                self._draft.cut(self._path, whole)
                self.drop_unused(one.name for one in layout.names_in(whole))

    def _rewrite(self, own: list[ImportItem], joining: list[tuple[Wanted, str]], beside: list[Wanted]) -> None:
        draft, path, layout, statement = self._draft, self._path, self._layout, own[0].statement
        kept = [one for one in own if one not in self.dropped]
        if len(kept) == len(own) and not (joining or beside):
            return
        if not kept and len(beside) == len(own) and _differ_only_in_module(own, beside):
            for item, wanted in zip(own, beside, strict=True):
                draft.replace(path, item.module_extent, wanted.module)
            return
        if not kept and not beside:
            draft.cut(path, statement)
            return
        lines = layout.lines_of(statement)
        between = "\n" + layout.indent(statement.start) if lines else "; "
        if not kept or not self._edit_in_place(own, joining):
            every = [*(one.wanted for one in kept), *(one for one, _ in joining), *beside]
            draft.replace(path, statement, self._written(every, between))
        elif beside:
            end = lines.end - (layout.data[lines.end - 1 : lines.end] == b"\n") if lines else statement.end
            mark = found[0].decode() if (found := _FOR_A_TOOL.fullmatch(layout.data, statement.end, end)) else ""
            draft.insert(path, end, between + self._written(beside, between) + (mark or self._comments_of(own)))

    def _comments_of(self, own: list[ImportItem]) -> str:
        """Those on the lines of the items that leave a list."""
        layout = self._layout
        lines = (layout.lines_of(one.extent, b",") for one in own if one in self.dropped)
        return "".join(f"  {layout.text(one)}" for line in lines if line for one in layout.spans("comment", line))

    def _edit_in_place(self, own: list[ImportItem], joining: list[tuple[Wanted, str]]) -> bool:
        draft, layout = self._draft, self._layout
        listed, gone = [one for one in own if one.listing], [one for one in own if one in self.dropped]
        if not listed:
            lines = [found for one in gone if (found := layout.lines_of(one.extent))]
            for one in lines if len(lines) == len(gone) else ():
                draft.cut(self._path, one)
            return len(lines) == len(gone)
        if any(one not in listed for one in gone) or (self.dropped.issuperset(listed) and not joining):
            return False
        text = layout.text(own[0].statement)
        if (
            joining
            and "\n" not in text
            and len(text) + sum(len(one) + 2 for _, one in joining) > self._editor.width(layout)
        ):
            return False
        names, added = [one.wanted.member for one in listed], defaultdict[int, list[str]](list)
        for wanted, item in sorted(joining):
            added[sum(name < wanted.member for name in names) if names == sorted(names) else len(names)].append(item)
        listing = CodeList(layout, listed[0].listing or own[0].statement, [one.extent for one in listed])
        draft.add(self._path, listing.edited([listed.index(one) for one in gone], added))
        return True

    def _written(self, wanted: list[Wanted], between: str) -> str:
        groups: defaultdict[tuple[str, str], list[Wanted]] = defaultdict(list)
        for one in wanted:
            groups[one.module, one.form].append(one)
        return self._editor.all_statements(list(groups.values()), self.style).replace(
            "\n", between if "\n" in between else "; "
        )

    def _add_at_top(self, wanted: list[Wanted], statements: list[list[ImportItem]]) -> None:
        draft, path, layout, editor = self._draft, self._path, self._layout, self._editor
        for_types = [one for one in wanted if one.is_type and editor.types_block]
        wanted = [one for one in wanted if one not in for_types]
        block = next(
            (one for one in self._items if one.wanted.is_type and not draft.is_cut(path, one.extent.start)), None
        )
        if for_types and block:
            indent = "\n" + layout.indent(block.statement.start)
            draft.insert(path, block.statement.start, self._written(for_types, indent) + indent)
            for_types = []
        elif for_types and not layout.bindings(editor.types_flag.local):
            wanted.append(editor.types_flag)
        leading = [own for own in statements if self._may_host(own[0], None)]
        wanted = [one for one in wanted if not self._joins_block(one, leading)]
        ranked = sorted(wanted, key=lambda one: (self._rank(one), bool(one.member) and editor.dots_modules, one.module))
        tail = "\n" + editor.types_block + "\n    " + self._written(for_types, "\n    ") + "\n" if for_types else ""
        if not leading:
            groups = [
                self._written(list(own), "\n") + "\n"
                for _, own in groupby(ranked, lambda one: editor.dots_modules and self._rank(one))
            ]
            self._open_with("\n".join(groups) + tail)
            return
        for rank, own in groupby(ranked, self._rank):
            earlier = [one[0] for one in leading if self._rank(one[0].wanted) <= rank]
            text = self._written(list(own), "\n") + "\n"
            if earlier:
                end = layout.line_end(earlier[-1].statement.end - 1)
                apart = "\n" * (self._rank(earlier[-1].wanted) < rank) + "\n" * (layout.data[end - 1 : end] != b"\n")
                draft.put_between(path, Extent(end, end), apart + text)
            else:
                draft.insert(path, layout.line_start(leading[0][0].statement.start), text + "\n")
        if tail:
            end = layout.line_end(leading[-1][0].statement.end - 1)
            draft.put_between(path, Extent(end, end), tail)

    def _joins_block(self, wanted: Wanted, statements: list[list[ImportItem]]) -> bool:
        """Go's imports stand one to a line, inside one statement."""
        layout = self._layout
        lines = [
            (one, found)
            for own in statements
            for one in own
            if not one.listing and (found := layout.lines_of(one.extent))
        ]
        if not (lines and (text := self._editor.line_in_block(wanted))):
            return False
        earlier = [
            pair
            for pair in lines
            if (self._rank(pair[0].wanted), pair[0].wanted.module) < (self._rank(wanted), wanted.module)
        ]
        later = [pair for pair in lines if pair not in earlier and self._rank(pair[0].wanted) == self._rank(wanted)]
        offset = later[0][1].start if later else earlier[-1][1].end if earlier else lines[0][1].start
        self._draft.insert(self._path, offset, f"{layout.indent(lines[0][0].extent.start)}{text}\n")
        return True

    def _open_with(self, text: str) -> None:
        layout, draft = self._layout, self._draft
        if not text or self._path in draft.created:
            self.first_lines = text
            return
        heads = layout.spans("docstring")
        rest = [one for one in layout.statements if not (heads and one.start <= heads[-1].start)]
        start = layout.with_comments(rest[0]).start if rest else len(layout.data)
        above = layout.before_blank_lines(start)
        before = "\n" * bool(above) * (1 + (layout.data[above - 1 : above] != b"\n"))
        is_followed = any(not draft.is_cut(self._path, one.start) for one in rest)
        draft.put_between(self._path, Extent(above, start), before + text + self._editor.gap * is_followed)

    def _rank(self, wanted: Wanted) -> int:
        return self._editor.rank(self._draft.snapshot, self._path, wanted)


def _differ_only_in_module(own: list[ImportItem], wanted: list[Wanted]) -> bool:
    modules = {(item.module_extent, new.module) for item, new in zip(own, wanted, strict=True)}
    is_alike = all(
        new._replace(
            module=item.wanted.module,
            local=item.wanted.local
            if new.local == new.module and item.wanted.local == item.wanted.module and not new.member
            else new.local,
        )
        == item.wanted
        for item, new in zip(own, wanted, strict=True)
    )
    return is_alike and len(modules) == len({extent for extent, _ in modules})


class EveryImport(dict[str, ImportEdits]):
    """By file."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def __missing__(self, path: str) -> ImportEdits:
        return self.setdefault(path, ImportEdits(self._draft, path))

    def write(self) -> None:
        for one in self.values():
            one.write()
