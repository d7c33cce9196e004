"""A snapshot of the tree as it was, made from the present one and the old bytes of the files that differ."""

import dataclasses
from collections.abc import Mapping

from bridge.base.facts.parsed import FileEntry
from bridge.index.parsing import ParseJob, digest_of, parse_bytes
from bridge.index.snapshot import Snapshot


def earlier_snapshot(now: Snapshot, old: Mapping[str, bytes | None], texts: Mapping[str, bytes | None]) -> Snapshot:
    """`old` has source files and `texts` templates, with None for one that did not exist. It blocks.

    The index keeps contents by their digests, so a version that was ever on disk is not parsed again.
    """
    entries = {path: entry for path, entry in now.entries.items() if path not in old}
    for path, raw in old.items():
        if raw is not None:
            job = ParseJob(path, "", now.language_of(path) or "", len(raw))
            digest = digest_of(job, raw)
            content = now.index.content_of(digest) or now.index.add([parse_bytes(job, raw)])[digest]
            entries[path] = FileEntry(None, digest, content)
    restored = {path: entries[path].digest for path in old if path in entries}
    old_texts = {path: raw for path, raw in texts.items() if raw is not None}
    return dataclasses.replace(
        now,
        entries=entries,
        paths=sorted({*(path for path in now.paths if path not in old and path not in texts), *restored, *old_texts}),
        old_texts=old_texts,
        stamps={path: stamp for path, stamp in now.stamps.items() if path not in old} | restored,
        derivations={},
        _made={},
        _lookups={},
    )
