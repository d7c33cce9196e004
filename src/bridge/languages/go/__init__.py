"""Go."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from bridge.base.source import Place
from bridge.index.document import Document, Entity
from bridge.index.modules import ModuleFiles
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.go.editing import PACKAGE_NAME, GoEditor
from bridge.languages.go.runner import RUNNER
from bridge.languages.language import ImportedName, Language

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_IMPORT_NAME = re.compile(rb"""(?!import\b)\b(\w+)[ \t]*["`][^"`]*$""")
_REPLACED = re.compile(r"(\S+)(?: +v\S+)? +=> +[./]")


@per_snapshot
def _modules(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each module's name and folder, inner modules first."""
    manifests = (path for path in snapshot.paths if posixpath.basename(path) == "go.mod")
    found = ((name, posixpath.dirname(p)) for p in manifests for name in _MODULE.findall(snapshot.setting_text(p)))
    return sorted(found, reverse=True)


@per_snapshot
def _replaced(snapshot: Snapshot) -> list[str]:
    """The modules for which a folder stands in."""
    manifests = (path for path in snapshot.paths if posixpath.basename(path) in ("go.mod", "go.work"))
    return [name for path in manifests for name in _REPLACED.findall(snapshot.setting_text(path))]


class Go(Language):
    entry_names = ("main", "init")
    self_names = ()
    super_names = ()
    checks_arity = True
    typed = True
    spreads_by_name = True
    virtual = False
    scattered_members = True
    structural = True
    server_pairs_all = True
    embeds_interfaces = True
    lists_unnamed_interfaces = True
    imports_folders = True
    test_runner = RUNNER
    editor = GoEditor()

    def is_public(self, entity: Entity) -> bool:
        return entity.name[:1].isupper()

    def implements_builtin(self, member: Entity, place: Place) -> bool:
        return member.name == "Error" and place.path.endswith("builtin.go") and not member.arity

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        snapshot = files.snapshot
        modules = _modules(snapshot)
        folders = [
            posixpath.join(top, module[len(name) + 1 :]) for name, top in modules if f"{module}/".startswith(f"{name}/")
        ]
        # With no go.mod, the longest end of the path that is a folder here.
        endings = (module.split("/", cut)[-1] for cut in range(module.count("/") + 1) if not modules)
        folder = next((each.rstrip("/") for each in (*folders, *endings) if snapshot.under(each.rstrip("/"))), None)
        inside = (
            () if folder is None else (path for path in snapshot.under(folder) if posixpath.dirname(path) == folder)
        )
        return [path for path in inside if path in snapshot.entries and re.search(r"(?<!_test)\.go$", path)]

    def is_outside(self, files: ModuleFiles, module: str) -> bool:
        snapshot = files.snapshot
        own = (*(name for name, _ in _modules(snapshot)), *_replaced(snapshot))
        is_vendored = any(snapshot.under(posixpath.join(top, "vendor", module)) for _, top in _modules(snapshot))
        is_standard = "." not in module.partition("/")[0]
        is_ours = any(f"{module}/".startswith(f"{name}/") for name in own)
        return module != "C" and not (is_ours or is_vendored) and (is_standard or bool(own))

    def imported_names(self, document: Document) -> Iterable[ImportedName]:
        """A package that is not called as its path suggests is missed, which claims less."""
        for one in (one for one in document.facts.imports if not one.name):
            start = document.line_span(document.line_of(one.module_offset))[0]
            if given := _IMPORT_NAME.search(document.near(start), start, one.module_offset):
                yield ImportedName(given[1].decode(), given.start(1), one.module)
            elif usual := PACKAGE_NAME.search(one.module):
                yield ImportedName(usual[1], one.module_offset, one.module)

    def are_build_variants(self, one: Entity, other: Entity) -> bool:
        """One package can declare a name twice only in files that no build has together."""
        same_name = one.declaration.qualified == other.declaration.qualified and one.name not in ("init", "main", "_")
        is_beside = one.path != other.path and posixpath.dirname(one.path) == posixpath.dirname(other.path)
        return same_name and is_beside and one.document.package == other.document.package

    def sets_up_package(self, entity: Entity) -> bool:
        return entity.name == "TestMain"


LANGUAGE = Go
