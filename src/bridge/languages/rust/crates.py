"""Which of Cargo's targets hold a file, and as which module."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.servers.adapters.manifests import toml_table

_FOLDERS = {"src/bin": "bin", "tests": "test", "examples": "example", "benches": "bench"}
_ROOT_FILE = re.compile(rf"({'|'.join(_FOLDERS)})/([^/]+)(?:/main)?\.rs")
_MAY_DECLARE_MODULE = re.compile(rb"\bmod\s+\S+\s*;")
_PATH = re.compile(r'#\[\s*path\s*=\s*"([^"]*)"')
_FEATURE = re.compile(r'not\s*\([^)]*\)|feature\s*=\s*"([^"]*)"')


class CrateModule(NamedTuple):
    target: tuple[str, ...]
    """The options that choose it: `--test api`."""
    names: tuple[str, ...]
    features: frozenset[str]
    """Those without which it is not built."""


@per_snapshot
def modules_of(snapshot: Snapshot, package: str) -> dict[str, list[CrateModule]]:
    """By file. One that no `mod` leads to is absent."""
    found: defaultdict[str, list[CrateModule]] = defaultdict(list)
    for root, crate in _crates(snapshot, package).items():
        pending, seen = [(root, posixpath.dirname(root), crate)], set[str]()
        while pending:
            path, folder, module = pending.pop()
            if path in snapshot.entries and path not in seen:
                seen.add(path)
                found[path].append(module)
                pending += _children(snapshot.document(path), folder, module)
    return dict(found)


def features_at(document: Document, offset: int) -> frozenset[str]:
    """Those that the file, and the items around an offset, ask for."""
    if b"feature" not in document.data:
        return frozenset()
    heads = [(one.part.start, one.part.offset) for one in document.around(offset)]
    spans = [span for span in document.spans_of("attribute") if any(start <= span[0] < end for start, end in heads)]
    return _features([document.text(*span) for span in (*spans, *document.spans_of("file_attribute"))])


def _features(attributes: list[str]) -> frozenset[str]:
    conditions = (text for text in attributes if text.lstrip("#![ ").startswith("cfg("))
    return frozenset(name for text in conditions for name in _FEATURE.findall(text) if name)


def _crates(snapshot: Snapshot, package: str) -> dict[str, CrateModule]:
    """By root file."""
    manifest = toml_table(snapshot.setting_text(posixpath.join(package, "Cargo.toml")))
    own_name = next((table.get("name") for table in _tables(manifest, "package")), None)
    roots = {("--lib",): "src/lib.rs", ("--bin", str(own_name)): "src/main.rs"}
    for path in snapshot.under(package):
        if found := _ROOT_FILE.fullmatch(path[len(package) :].lstrip("/")):
            roots[f"--{_FOLDERS[found[1]]}", found[2]] = found[0]
    features: dict[tuple[str, ...], frozenset[str]] = {}
    for kind in ("lib", *_FOLDERS.values()):
        for table in _tables(manifest, kind):
            target = ("--lib",) if kind == "lib" else (f"--{kind}", str(table.get("name")))
            roots[target] = str(table.get("path", roots.pop(target, "")))
            features[target] = frozenset(map(str, table.get("required-features") or ()))
    return {
        posixpath.normpath(posixpath.join(package, path)): CrateModule(target, (), features.get(target, frozenset()))
        for target, path in roots.items()
    }


def _tables(manifest: dict[str, Any], key: str) -> list[dict[str, Any]]:
    try:
        found = msgspec.convert(manifest.get(key, []), list[dict[str, Any]] | dict[str, Any])
    except msgspec.ValidationError:
        return []
    return [found] if isinstance(found, dict) else found


def _children(document: Document, folder: str, parent: CrateModule) -> Iterator[tuple[str, str, CrateModule]]:
    """The files that each `mod name;` may mean, with the folder of their own children."""
    if not _MAY_DECLARE_MODULE.search(document.data):
        return
    for start, end in document.spans_of("file_module"):
        name, attributes = document.text(start, end), _attributes_before(document, start)
        inline = [one.name for one in document.around(start) if one.kind == "module"][::-1]
        features = parent.features | features_at(document, start) | _features(attributes)
        child = CrateModule(parent.target, (*parent.names, *inline, name), features)
        if written := next(filter(None, map(_PATH.match, attributes)), None):
            base = posixpath.join(folder, *inline) if inline else posixpath.dirname(document.path)
            path = posixpath.normpath(posixpath.join(base, written[1]))
            yield path, posixpath.dirname(path), child
        else:
            stem = posixpath.join(folder, *inline, name.removeprefix("r#"))
            yield from ((path, stem, child) for path in (f"{stem}.rs", f"{stem}/mod.rs"))


def _attributes_before(document: Document, offset: int) -> list[str]:
    """Those of the item whose name is at an offset. Any other item between them would end in `;` or `}`."""
    found: list[str] = []
    for start, end in reversed([span for span in document.spans_of("attribute") if span[0] < offset]):
        if any(document.data[at] in b";{}" and not document.is_prose(at) for at in range(end, offset)):
            break
        found.append(document.text(start, end))
        offset = start
    return found
