"""What moved code owes to the file that it stands in, beside that file's names."""

import posixpath
import re

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.loading import acts_of, first_run
from bridge.features.move.cargo import Cargo, is_as_good
from bridge.languages.layout import Extent


def report_surroundings(draft: Draft, cargo: Cargo, destination: str) -> None:
    _report_kind_of_file(draft, cargo, destination)
    _report_place(draft, cargo, destination)
    if cargo.is_whole:
        _report_two_programs(draft, cargo, destination)
    elif draft.editor(cargo.path).moves_symbols == "anywhere":
        _report_set_up(draft, cargo)


def _report_kind_of_file(draft: Draft, cargo: Cargo, destination: str) -> None:
    editor, layout = draft.editor(cargo.path), draft.layout(cargo.path)
    there = None if destination in draft.created else draft.layout(destination)
    if editor.conditions(layout.document, cargo.path) != editor.conditions((there or layout).document, destination):
        draft.breaks(cargo.path, 0, f"is built or run under other conditions than {destination}")
    if not editor.can_hold(destination, there, layout):
        draft.breaks(cargo.path, 0, f"has imports or exports of a kind that {destination} cannot have")
    if editor.form_of(layout) != "call":
        return
    if there and editor.directives(layout) != editor.directives(there):
        draft.breaks(cargo.path, 0, f"has other directives than {destination}")
    # Called as a member of its module, a function gets the module's other exports by `this`.
    for use in (one for one in layout.spans("receiver") if cargo.holds(one.start) and not cargo.is_whole):
        holder = layout.document.enclosing(use.start)
        if holder.kind == "function" and holder.name in cargo.names and editor.exported_as(layout, holder.name):
            draft.breaks(cargo.path, use.start, "uses this, which may be the exports of its file")


def _report_place(draft: Draft, cargo: Cargo, destination: str) -> None:
    document, editor = draft.document(cargo.path), draft.editor(cargo.path)
    is_elsewhere = posixpath.dirname(cargo.path) != posixpath.dirname(destination)
    for pattern in [editor.own_place] * is_elsewhere + [editor.own_names] * (not cargo.is_whole):
        for statement in cargo.statements:
            for found in re.compile(pattern.encode()).finditer(document.data, *statement):
                if not document.is_prose(found.start()):
                    draft.breaks(cargo.path, found.start(), f"uses {found[0].decode()}, which would lead elsewhere")


def _report_two_programs(draft: Draft, cargo: Cargo, destination: str) -> None:
    here, there = draft.layout(cargo.path), draft.layout(destination)
    for own in here.spans("main"):
        if any(not is_as_good(here, own, there, other) for other in there.spans("main")):
            draft.breaks(cargo.path, own.start, f"would run whenever {destination} is the program")
    for layout in (here, there):
        for one in layout.spans("sole_export")[:1]:
            draft.breaks(layout.document.path, one.start, "exports one value, so it cannot be joined with another file")


def _report_set_up(draft: Draft, cargo: Cargo) -> None:
    """As `load_dotenv()` is for a constant below it, or a change of the search path for an import."""
    layout, document = draft.layout(cargo.path), draft.document(cargo.path)

    def is_imported(name: str) -> bool:
        return all(layout.covers("import", at) for at in layout.bindings(name))

    def acts_outside(act: Extent) -> bool:
        """A bare import of a style sheet sets nothing up."""
        if layout.covers("import", act.start):
            return not re.search(r"\.(?:s?css|sass|less)\b", layout.text(act))
        return not cargo.holds(act.start) and all(is_imported(one.name) for one in layout.free_in(act)[:1])

    if not (first := next(filter(acts_outside, acts_of(layout)), None)):
        return
    for statement in (one for one in cargo.statements if one.start > first.start):
        uses = [one for one in layout.free_in(statement) if one.name not in cargo.names]
        holders = (document.entity(name) for name in cargo.names if any(map(statement.holds, layout.bindings(name))))
        is_value = not any(one and (one.is_callable or one.is_type) for one in holders)
        late = (at for one in uses for at in layout.bindings(one.name) if at > first.end and is_imported(one.name))
        is_read = is_value and first_run(layout, (one.offset for one in uses)) is not None
        if is_read or (any(late) and not layout.covers("import", first.start)):
            line = document.line_of(first.start)
            draft.breaks(cargo.path, statement.start, f"may rest on what line {line} has done before it, which stays")
