"""Has the servers check the patched text in memory."""

import re
from collections.abc import Iterable

from bridge.base.analysis import Edit
from bridge.base.records import Gap
from bridge.base.results.changes import Diagnostic
from bridge.base.source import Place, Source
from bridge.semantics.caveats import Caveats
from bridge.semantics.objections import Diagnosed, diagnose, new_diagnostics
from bridge.semantics.reader import Reader
from bridge.semantics.servers import Servers


def report_break(reader: Reader, place: Place, cause: str) -> None:
    language = reader.snapshot.language_of(place.path) or ""
    fix = "apply the patch, then mend that place by hand"
    reader.caveats.gap("would_break", f"{place.path}:{place.line} {cause}", fix, language)


async def try_edits(
    reader: Reader, servers: Servers, edits: dict[str, list[Edit]], doubted: Iterable[str], names: tuple[str, str]
) -> None:
    """Reports each error that the edits bring, in their files and in those where the old name stays."""
    snapshot, caveats = reader.snapshot, reader.caveats
    overlay = {path: _patched(reader.document(path), own) for path, own in edits.items() if path in snapshot.entries}
    doubted = (path for path in doubted if path in snapshot.entries)
    paths = [
        path for path in dict.fromkeys([*overlay, *doubted]) if servers.is_configured(reader.document(path).language)
    ]
    paths = _seeing_the_whole_patch(reader, servers, paths, overlay)
    after = _errors(caveats, await diagnose(servers, snapshot, paths, overlay))
    before = _errors(caveats, await diagnose(servers, snapshot, (path for path in after if after[path])))
    either_name = re.compile(rf"(?<![\w$])(?:{'|'.join(map(re.escape, names))})(?![\w$])")
    for path in sorted(before):
        document = reader.document(path)
        old, new = Diagnosed(document, before[path]), Diagnosed(overlay.get(path, document), after[path])
        for error in new_diagnostics(old, new, lambda text: either_name.sub("_", text)):
            message = error.message.partition("\n")[0]
            report_break(reader, Place(path, error.line, error.column), f"would get a new error: {message}")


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


def _patched(source: Source, edits: list[Edit]) -> Source:
    pieces: list[bytes] = []
    position = 0
    for edit in sorted(edits):
        pieces += [source.data[position : source.offset(edit.start.line, edit.start.column)], edit.text.encode()]
        position = source.offset(edit.end.line, edit.end.column)
    return Source(source.path, b"".join([*pieces, source.data[position:]]))
