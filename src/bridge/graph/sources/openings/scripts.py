"""Entry points that a package's manifest declares, as `shop = "shop.cli:main"`."""

import posixpath
import re

from bridge.index.document import Entity
from bridge.index.snapshot import Snapshot, per_snapshot

_MANIFESTS = frozenset({"pyproject.toml", "setup.cfg", "setup.py", "Procfile"})
# The same form stands in TOML, INI, Python strings and command lines.
_OBJECT = re.compile(r"(?<![\w./:-])([A-Za-z_][\w.]*):([A-Za-z_][\w.]*)")


def manifests_naming(snapshot: Snapshot, symbol: Entity) -> list[str]:
    module = "/" + posixpath.splitext(symbol.path)[0].removesuffix("/__init__")
    named = _declared(snapshot).get(symbol.declaration.qualified, ())
    return [manifest for written, manifest in named if module.endswith("/" + written.replace(".", "/"))]


@per_snapshot
def _declared(snapshot: Snapshot) -> dict[str, list[tuple[str, str]]]:
    """By qualified name: each module that is given with it, and the manifest."""
    found: dict[str, list[tuple[str, str]]] = {}
    for path in snapshot.paths:
        if path.rpartition("/")[2] in _MANIFESTS:
            for module, name in _OBJECT.findall(snapshot.setting_text(path)):
                found.setdefault(name, []).append((module, path))
    return found
