"""What a file does with the modules that it imports, from the tree alone."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bridge.base.facts import Import
from bridge.base.spans import in_spans
from bridge.index.document import Document, Entity
from bridge.index.modules import PACKAGE_FILES, module_stem
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.imports import files_of_module, imported_names, imports_of, submodule_of
from bridge.languages.registry import language_at
from bridge.semantics.binding.occurrences import Occurrence, dotted_name

_MEMBER_TAKEN = re.compile(rb"""\s*\??\.|,\s*["']\w+["']\s*[,)]""")
_TAKEN_APART = re.compile(rb"""\}\s*=\s*(?:(?:await )?(?:require|import)\(\s*["'`][^"'`]*)?$""")
_MEMBER_OF_IMPORT = re.compile(
    rb"""[^"'`]*["'`]\s*\)\)?\s*\.(?!then\((?!\(?\{|\(?(\w+)\)? => \(?(?:\{ default: )?\1\.))"""
)
_WHOLE_STRING = re.compile(rb"""["'`]([\w@~./-]*[./]\w+)(?:\.[cm]?[jt]sx?)?["'`]""")
_ANY_IN_FOLDER = re.compile(
    rb"""(?:import_module|import|require|glob|context)\(\s*\[?f?["'`]([\w@~./-]*?\w)[./]?(?:\*|\$?\{|%s|["']\s*[+,])"""
)
_LOADS = re.compile(
    rb"globals\(\)|locals\(\)|import_module|__import__|sys\.modules|spec_from_|\b(?:eval|exec|import)\("
)
_LOOK_BACK = 400


def uses_of_name(document: Document, name: str) -> Iterator[Occurrence]:
    """In code, other than where it is declared or imported."""
    for offset in document.offsets_of(name) if name else ():
        if (role := document.role_at(offset, name)) not in ("prose", "declaration", "import", "write"):
            yield Occurrence(document, offset, name, role)


def may_load_any(document: Document) -> bool:
    """Whether a file gets at modules or at its own names in a way that we do not follow."""
    return bool(document.matches(_LOADS))


def holders_of(snapshot: Snapshot, symbol: Entity) -> set[str]:
    """The files that have a module as a whole in which the symbol is declared, or which hands it on."""
    importing = (
        path
        for path in snapshot.holding(symbol.name)
        if symbol.name in imported_names(snapshot, snapshot.document(path)) and not _only_calls(snapshot, path, symbol)
    )
    package = posixpath.dirname(symbol.path)
    starred = (
        path for path in imports_of(snapshot, symbol.path) if "*" in imported_names(snapshot, snapshot.document(path))
    )
    modules = {symbol.path, *starred, *(path for path in importing if package.startswith(posixpath.dirname(path)))}
    return {path for module in modules for path, _ in whole_uses(snapshot, module)}


def _only_calls(snapshot: Snapshot, path: str, symbol: Entity) -> bool:
    """Whether a file that is no package's imports a function for its own calls."""
    document = snapshot.document(path)
    roles = {document.role_at(at, symbol.name) for at in document.offsets_of(symbol.name)}
    is_package = posixpath.basename(path).partition(".")[0] in PACKAGE_FILES
    return symbol.is_callable and roles == {"import", "call"} and not is_package


@per_snapshot
def whole_uses(snapshot: Snapshot, path: str) -> Sequence[tuple[str, int]]:
    """Each path and offset where a module is a value, or is named to a loader. From there any export can be used."""
    if not language_at(snapshot, path).models:
        return ()
    documents = map(snapshot.document, imports_of(snapshot, path))
    found = [
        (one.path, at) for one in documents for at in (*_held(snapshot, one, path), *_unnamed(snapshot, one, path))
    ]
    return [*found, *_loaded(snapshot, path)]


def _held(snapshot: Snapshot, document: Document, path: str) -> Iterator[int]:
    for name in _names_for(snapshot, document, path):
        for use in uses_of_name(document, name[-1]):
            data = document.near(use.offset)
            if use.role != "read" or dotted_name(use) != name or _MEMBER_TAKEN.match(data, use.offset + len(name[-1])):
                continue
            is_taken_apart = _TAKEN_APART.search(data[max(use.offset - 20, 0) : use.offset])
            if not (is_taken_apart or document.is_captured("label", use.offset)):
                yield use.offset


def _names_for(snapshot: Snapshot, document: Document, path: str) -> Iterator[list[str]]:
    """The dotted names by which a file has a module."""
    for one in (one for own in imported_names(snapshot, document).values() for one in own):
        if one.member:
            is_it = path in submodule_of(snapshot, document.path, Import(one.module, 0, one.member))[:1]
        else:
            is_it = path in files_of_module(snapshot, document.path, one.module)[:1]
            is_it = is_it and not (one.is_value and snapshot.document(path).has(b"export default"))
        yield from [[one.name]] if is_it else []
        yield from (
            inner.split(".") for inner in one.submodules if path in files_of_module(snapshot, document.path, inner)
        )


def _unnamed(snapshot: Snapshot, document: Document, path: str) -> Iterator[int]:
    """As in `lazy: () => import("./page")`."""
    for one in document.facts.imports:
        at = one.module_offset
        if (
            one.offset >= 0
            or in_spans(document.facts.import_spans, at)
            or _MEMBER_OF_IMPORT.match(document.near(at), at)
        ):
            continue
        is_taken_apart = _TAKEN_APART.search(document.near(at)[max(at - _LOOK_BACK, 0) : at])
        if not is_taken_apart and path in files_of_module(snapshot, document.path, one.module)[:1]:
            yield at


def _loaded(snapshot: Snapshot, path: str) -> Iterator[tuple[str, int]]:
    family, stem, folder = snapshot.family_of(path), module_stem(path), posixpath.basename(posixpath.dirname(path))
    for importer in snapshot.holding(stem, family):
        for module, offset in _named_modules(snapshot, importer):
            if stem in module and path in files_of_module(snapshot, importer, module)[:1]:
                yield importer, offset
    for importer in snapshot.holding(folder, family) if folder else ():
        yield from ((importer, offset) for name, offset in _named_folders(snapshot, importer) if name == folder)


@per_snapshot
def _named_modules(snapshot: Snapshot, path: str) -> list[tuple[str, int]]:
    document = snapshot.document(path)
    imported = {one.module for one in document.facts.imports}
    return [pair for pair in _strings(document, _WHOLE_STRING) if pair[0] not in imported]


@per_snapshot
def _named_folders(snapshot: Snapshot, path: str) -> list[tuple[str, int]]:
    found = _strings(snapshot.document(path), _ANY_IN_FOLDER)
    return [(text.replace(".", "/").rpartition("/")[2], offset) for text, offset in found]


def _strings(document: Document, pattern: re.Pattern[bytes]) -> Iterator[tuple[str, int]]:
    found = (one for one in pattern.finditer(document.data) if document.prose_kind(one.start(1)) == "string")
    return ((one[1].decode(), one.start(1)) for one in found)


class FileImport(NamedTuple):
    offset: int
    files: Sequence[str]
    """One file, or those of a package where the language imports folders."""


def imports_in(snapshot: Snapshot, path: str) -> Iterator[FileImport]:
    """Those of other files of the tree. `from package import module` is an import of the module alone."""
    takes_all = language_at(snapshot, path).imports_folders
    for one in snapshot.document(path).facts.imports:
        found = submodule_of(snapshot, path, one) or files_of_module(snapshot, path, one.module)
        if files := [file for file in (found if takes_all else found[:1]) if file != path]:
            yield FileImport(one.module_offset, files)


def imports_a_dependency(snapshot: Snapshot, path: str) -> bool:
    """Whether it imports anything that is neither the tree's nor the language's own."""
    if path not in snapshot.entries:
        return False
    language = language_at(snapshot, path)
    others = (one for one in snapshot.document(path).facts.imports if not language.is_standard(one.module))
    return any(not (submodule_of(snapshot, path, one) or files_of_module(snapshot, path, one.module)) for one in others)


@per_snapshot
def loaded_by_tests(snapshot: Snapshot, family: str) -> set[str]:
    """The files that a family's tests import, directly or not, and the tests themselves."""
    queue = [path for path in sorted(snapshot.entries) if snapshot.family_of(path) == family and snapshot.is_test(path)]
    found = set(queue)
    for path in queue:
        queue += sorted(new := _imported_files(snapshot, path) - found)
        found |= new
    return found


@per_snapshot
def _imported_files(snapshot: Snapshot, path: str) -> set[str]:
    return {file for one in imports_in(snapshot, path) for file in one.files}
