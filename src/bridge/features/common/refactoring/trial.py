"""Has the servers check the patched text in memory."""

import re
from collections.abc import Collection, Iterable

from bridge.base.records import Gap
from bridge.base.results.changes import Diagnostic
from bridge.base.source import Place
from bridge.features.common.refactoring.draft import Draft, report_break
from bridge.languages.editing import STAR
from bridge.languages.layout import Extent
from bridge.semantics.binding.module_uses import imports_in
from bridge.semantics.caveats import Caveats
from bridge.semantics.objections import Diagnosed, diagnose, new_diagnostics
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers


async def try_draft(
    draft: Draft, servers: Servers, doubted: Iterable[str], names: Collection[str], tree: Draft | None = None
) -> None:
    """Reports each error that it brings, in its files and in the `doubted`. It may change `names` in old errors."""
    reader, snapshot = draft.reader, draft.snapshot
    code, overlay = draft.code_paths, draft.overlay()
    staying = [
        path
        for path in dict.fromkeys([*code, *(one for one in doubted if one in snapshot.entries)])
        if path not in draft.deleted
    ]
    was = {draft.path_after(path): path for path in staying if servers.is_configured(draft.document(path).language)}
    paths = _seeing_the_whole_patch(reader, servers, list(was), overlay)
    after = _errors(reader.caveats, await diagnose(servers, snapshot, paths, overlay))
    if tree and any(_misses_new_file(draft, tree, one) for own in after.values() for one in own):
        # All that it then says of what those files declare is unsound. `report_unresolved` has checked the imports.
        after = {path: [one for one in own if _is_at_unknown_name(tree, one)] for path, own in after.items()}
    # Code that came from another file brings its old errors along.
    homes = {
        path: [one for one in (was[path], *draft.receiving.get(path, ())) if one in snapshot.entries]
        for path in after
        if after[path]
    }
    before = _errors(reader.caveats, await diagnose(servers, snapshot, {one for own in homes.values() for one in own}))
    either_name = re.compile(
        rf"(?<![\w$])(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True))) or '(?!)'})(?![\w$])"
    )
    for path in sorted(path for path, own in homes.items() if before.keys() >= set(own)):
        new = Diagnosed(overlay.get(path) or reader.document(path), after[path])
        for home in homes[path]:
            old = Diagnosed(reader.document(home), before[home])
            new = new._replace(diagnostics=new_diagnostics(old, new, lambda text: either_name.sub("_", text)))
        for error in new.diagnostics:
            message = error.message.partition("\n")[0]
            report_break(reader, Place(path, error.line, error.column), f"would get a new error: {message}")


def _misses_new_file(draft: Draft, tree: Draft, error: Diagnostic) -> bool:
    """Whether it is at an import of a new file, or in one. Some servers look for modules only on the disk."""
    path, line = error.path, error.line
    if path not in tree.snapshot.entries:
        return False
    document = tree.document(path)
    files = [one.files for one in imports_in(tree.snapshot, path) if document.line_of(one.offset) == line]
    return any(not draft.snapshot.is_file(file) for own in files for file in (path, *own))


def _is_at_unknown_name(tree: Draft, error: Diagnostic) -> bool:
    if error.path not in tree.snapshot.entries:
        return False
    layout = tree.layout(error.path)
    offset, is_starred = (
        layout.document.offset(error.line, error.column),
        any(one.wanted.member == STAR for one in tree.imports(error.path)),
    )
    uses = layout.free_in(Extent(offset, offset + 1))
    return not is_starred and any(not layout.bindings(one.name) and one.name in error.message for one in uses)


def _seeing_the_whole_patch(reader: Reader, servers: Servers, paths: list[str], patched: Iterable[str]) -> list[str]:
    """A server reads another server's files from the disk, and would object that they still have the old name."""
    family_of = reader.snapshot.family_of
    sharing: dict[str, set[str]] = {}
    for path in patched:
        sharing.setdefault(family_of(path), set()).add(servers.at(path).server)
    whole = [path for path in paths if sharing.get(family_of(path), set()) <= {servers.at(path).server, ""}]
    if len(whole) < len(paths):
        reader.caveats.note("the patch spans the files of two servers, which cannot check it: build it to be sure")
    return whole


def _errors(caveats: Caveats, replies: dict[str, tuple[Diagnostic, ...] | Gap]) -> dict[str, list[Diagnostic]]:
    for gap in (reply for reply in replies.values() if isinstance(reply, Gap)):
        if gap.reason == "unsupported":
            caveats.note(f"the {gap.language} server gave no verdict on the patched text: build it to be sure")
        else:
            caveats.add(gap)
    return {
        path: [one for one in reply if one.severity == "error"]
        for path, reply in replies.items()
        if not isinstance(reply, Gap)
    }
