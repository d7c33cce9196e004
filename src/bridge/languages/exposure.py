"""What code outside the tree can reach: the names that packages export, and those that frameworks look for."""

import posixpath
import re
from functools import cached_property

from bridge.index.document import Entity
from bridge.index.modules import module_files
from bridge.index.snapshot import Snapshot, folders_around
from bridge.languages.imports import files_of_module
from bridge.languages.registry import language_at

_PRIVATE_PACKAGE = re.compile(r'"private"\s*:\s*true')
_QUOTED_PATH = re.compile(r'"([\w./-]+?)(?:\.d)?\.[cm]?[jt]sx?"')
_BUILD_FOLDER = re.compile(r"^(?:\./)?(?:dist|lib|build|out)/(?:(?:cjs|esm\d*|types)/)?")


class Exports:
    """For one family of languages. By default all that is not declared private is exported."""

    lists_variables = False
    """Whether public ones are judged. Other programs often read a file's variables by name, as settings."""

    def __init__(self, snapshot: Snapshot, family: str) -> None:
        self._snapshot = snapshot
        self._family = family

    def is_private(self, symbol: Entity) -> bool:
        is_marked = not {"private", "fileprivate", "defp"}.isdisjoint(_modifiers(symbol))
        return is_marked or symbol.declaration.local or symbol.name.startswith(("_", "#"))

    def is_exported(self, symbol: Entity) -> bool:
        return not self.is_private(symbol)


class DoorExports(Exports):
    """A package exports what some of its files, its doors, declare or import."""

    def doors(self) -> list[str]:
        raise NotImplementedError

    def is_offered(self, symbol: Entity) -> bool:
        """Whether a star import of its file takes it."""
        return not self.is_private(symbol)

    def is_exported(self, symbol: Entity) -> bool:
        if parent := symbol.parent:
            return not (self.is_private(symbol) or parent.is_callable) and self.is_exported(parent)
        names, whole = self._exports
        return symbol.name in names or (symbol.path in whole and self.is_offered(symbol))

    @cached_property
    def _exports(self) -> tuple[set[str], set[str]]:
        """The names, and the files that are exported whole."""
        snapshot, names = self._snapshot, set[str]()
        files = [path for path in self.doors() if not snapshot.is_test(path)]
        whole = set(files)
        for path in files:
            for one in snapshot.document(path).facts.imports:
                found = files_of_module(snapshot, path, one.module)[:1]
                if found and one.name not in ("", "*"):
                    names.add(one.name)
                elif found and found[0] not in whole and self.passes_on(path, one.name, one.module_offset):
                    whole.add(found[0])
                    files.append(found[0])
        return names | self.listed_names(), whole

    def passes_on(self, path: str, name: str, offset: int) -> bool:
        """Whether an import that names nothing gives out all of its module."""
        return name == "*"

    def listed_names(self) -> set[str]:
        return set()


class PythonExports(DoorExports):
    def doors(self) -> list[str]:
        return [path for path in self._snapshot.entries if posixpath.basename(path) == "__init__.py"]

    def listed_names(self) -> set[str]:
        snapshot = self._snapshot
        documents = map(snapshot.document, snapshot.holding("__all__", self._family))
        return {one.text(*span) for one in documents for span in language_at(snapshot, one.path).listed_exports(one)}


class NpmExports(DoorExports):
    lists_variables = True

    def doors(self) -> list[str]:
        snapshot, found = self._snapshot, list[str]()
        files = module_files(snapshot, self._family)
        for manifest in (path for path in snapshot.paths if posixpath.basename(path) == "package.json"):
            text = snapshot.setting_text(manifest)
            named = _QUOTED_PATH.findall(text)
            stems = [*named, *(_BUILD_FOLDER.sub("src/", stem) for stem in named)]
            stems += [] if _PRIVATE_PACKAGE.search(text) else ["index", "src/index"]
            found += [path for stem in stems for path in files.at(posixpath.join(posixpath.dirname(manifest), stem))]
        return list(dict.fromkeys(found))

    def is_offered(self, symbol: Entity) -> bool:
        document = symbol.document
        line = document.line(symbol.declaration.line).lstrip()
        is_listed = any(document.role_at(at, symbol.name) == "import" for at in document.offsets_of(symbol.name))
        return is_listed or line.startswith(("export", "module.exports")) or "export" in _modifiers(symbol)

    def passes_on(self, path: str, name: str, offset: int) -> bool:
        return True


class GoExports(Exports):
    lists_variables = True

    def is_private(self, symbol: Entity) -> bool:
        return not symbol.name[:1].isupper()

    def is_exported(self, symbol: Entity) -> bool:
        """A method may fit a dependency's interface, wherever it is declared."""
        if self.is_private(symbol) or symbol.kind == "method":
            return not self.is_private(symbol)
        return "internal" not in symbol.path.split("/") and symbol.document.package != "main"


class RustExports(Exports):
    lists_variables = True

    def is_private(self, symbol: Entity) -> bool:
        parent = symbol.parent
        return self.is_private(parent) if parent and parent.kind == "trait" else "pub" not in _modifiers(symbol)

    def is_exported(self, symbol: Entity) -> bool:
        is_library = any(self._snapshot.is_file(posixpath.join(up, "lib.rs")) for up in folders_around(symbol.path))
        return is_library and not self.is_private(symbol)


def exposure_of(snapshot: Snapshot, family: str) -> Exports:
    own = {"python": PythonExports, "javascript": NpmExports, "go": GoExports, "rust": RustExports}
    return own.get(family, Exports)(snapshot, family)


def _modifiers(symbol: Entity) -> list[str]:
    return symbol.document.text(symbol.part.start, symbol.part.offset).split()
