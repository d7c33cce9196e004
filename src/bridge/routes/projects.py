"""The files whose place in a project makes them routes."""

import re

from bridge.index.snapshot import Snapshot, folders_around, per_snapshot
from bridge.syntax.routes.frameworks import Framework, frameworks

_MANIFEST = "package.json"


def routed_files(snapshot: Snapshot, framework: Framework) -> list[str]:
    folders = _projects(snapshot, framework.name) if framework.files else ()
    paths = (path for folder in folders for path in snapshot.under(folder) if path in snapshot.entries)
    return [path for path in paths if framework.route_of(path_in_project(snapshot, framework, path))]


def path_in_project(snapshot: Snapshot, framework: Framework, path: str) -> str:
    projects = _projects(snapshot, framework.name)
    folder = next((folder for folder in folders_around(path) if folder in projects), "")
    return path.removeprefix(folder).lstrip("/")


@per_snapshot
def _projects(snapshot: Snapshot, framework: str) -> frozenset[str]:
    """The folders whose manifest depends on the framework."""
    depends = re.compile(rf'"{re.escape(frameworks()[framework].dependency)}"\s*:')
    manifests = (path for path in snapshot.paths if path.endswith(_MANIFEST))
    return frozenset(path.rpartition("/")[0] for path in manifests if depends.search(snapshot.setting_text(path)))


@per_snapshot
def root_modules(snapshot: Snapshot, framework: str) -> frozenset[str]:
    """Those that a setting names as the root of the site, each as a piece of a path: `/shop/urls/`."""
    setting = frameworks()[framework].root_setting
    assigned = re.compile(rf"""(?m)^\s*{setting}\s*=\s*["']([\w.]+)["']""".encode())
    paths = (path for path in (snapshot.holding(setting) if setting else ()) if not snapshot.is_test(path))
    modules = (module.decode() for path in paths for module in assigned.findall(snapshot.document(path).data))
    return frozenset(f"/{module.replace('.', '/')}/" for module in modules)
