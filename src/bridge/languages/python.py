"""Python."""

import keyword
import posixpath
import re
import sys
from collections.abc import Iterable, Sequence

from bridge.index.document import Document, Entity
from bridge.index.modules import ModuleFiles, components
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.hooks import Hooks
from bridge.languages.language import Language
from bridge.languages.runners.python import RUNNER
from bridge.lsp.adapters.python_environments import find_environment, site_packages
from bridge.workspace.folders import files_under

_DEFINED = re.compile(rb"def (\w+)")
_NOT_LIBRARIES = frozenset({"tests", "test", "__pycache__", "pip", "_vendor"})


@per_snapshot
def _projects(snapshot: Snapshot) -> set[str]:
    homes = (path.rpartition("/")[0] for path in snapshot.paths if path.endswith(RUNNER.manifests))
    return {*snapshot.roots.folders, *(snapshot.roots.absolute(home) for home in homes if home)}


class Python(Language):
    self_names = ("self", "cls")
    class_self_names = ("cls",)
    call_methods = ("__call__",)
    builtin_methods = frozenset({
        "add", "append", "clear", "copy", "count", "decode", "discard", "encode", "endswith", "extend", "find",
        "format", "get", "index", "insert", "items", "join", "keys", "lower", "pop", "remove", "replace", "reverse",
        "setdefault", "sort", "split", "startswith", "strip", "title", "union", "update", "upper", "values",
    })  # fmt: skip
    entry_names = ()
    sealed_builtins = True
    super_constructs = False
    checks_arity = True
    empty_bases = frozenset({"object", "ABC", "Generic", "Protocol"})
    catch_all_members = ("__getattr__",)
    stub_suffixes = (".pyi",)
    shared_fixtures_file = "conftest.py"
    test_runner = RUNNER

    models = "python"
    hooks = Hooks(
        constructor="__init__",
        class_of="__class__",
        item="__getitem__",
        iterate="__iter__",
        describe="__get__",
        enter=("__enter__", "__aenter__"),
        operators={"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "|": "__or__", "&": "__and__"},
        property_marks=("property", "reify", "memoized_attribute", "lazyattr"),
        plain_marks=frozenset(
            {"staticmethod", "classmethod", "abstractmethod", "override", "contextmanager", "cache", "lru_cache"}
        ),
        only_looks=frozenset(
            {"isinstance", "issubclass", "hasattr", "callable", "len", "repr", "id", "super", "assertIsInstance"}
        ),
    )
    transparent_types = ("Optional", "Annotated", "Final", "ClassVar", "Awaitable")

    def is_static(self, method: Entity) -> bool:
        return "staticmethod" in method.marks

    def belongs_to_class(self, method: Entity) -> bool:
        parameters = method.declaration.parameters
        takes_class = bool(parameters and parameters.names[:1] == ("cls",))
        return takes_class or self.is_static(method) or any(mark.startswith("class") for mark in method.marks)

    def has_submodules(self, path: str) -> bool:
        return path.endswith("__init__.py")

    def installed_folders(self, snapshot: Snapshot) -> Sequence[str]:
        environments = filter(None, map(find_environment, _projects(snapshot)))
        return sorted({folder for environment in environments for folder in site_packages(environment)})

    def library_files(self, folder: str) -> Iterable[str]:
        return files_under(folder, (".py", ".pyi"), _NOT_LIBRARIES)

    def declared_names(self, text: bytes) -> Iterable[bytes]:
        return _DEFINED.findall(text)

    def is_special(self, member: Entity) -> bool:
        return member.name.startswith("__") and member.name.endswith("__")

    def is_public(self, entity: Entity) -> bool:
        return self.is_special(entity) if entity.name.startswith("_") and entity.is_callable else entity.name[0] != "_"

    def infers_result(self, function: Entity) -> bool:
        head = function.document.data[function.part.offset : function.declaration.body]
        return b"->" not in head and function.kind != "constructor"

    def hands_on(self, document: Document, offset: int) -> bool:
        return self.has_submodules(document.path) and document.enclosing(offset).is_file

    def is_pattern_key(self, document: Document, offset: int, name: str) -> bool:
        end = offset + len(name.encode())
        may_be = (
            document.data.startswith((b"=", b" ="), end) and b" case " in document.data[max(offset - 1000, 0) : end]
        )
        return may_be and document.is_captured("pattern_key", offset)

    def is_shape(self, one: Entity, bases: Iterable[str]) -> bool:
        return "Protocol" in bases

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        words = components(module)
        path = "/".join(words)
        if dots := len(module) - len(module.lstrip(".")):
            return files.at(posixpath.join(posixpath.dirname(importer), "../" * (dots - 1), path))
        starts = files.starts_of(path)
        # A folder that is a package is on `sys.path` only if some script puts it there.
        tops = [start for start in starts if not files.snapshot.is_file(f"{start}__init__.py")]
        if words and words[0] in sys.stdlib_module_names:
            tops = starts = [start for start in tops if start in ("", "src/", posixpath.dirname(importer) + "/")]
        found = [file for start in tops or (starts if words[1:] else ()) for file in files.at(start + path)]
        folder = files.snapshot.roots.split(importer)[0]
        if not found and words[:1] == [posixpath.basename(folder)]:  # The root is itself the package.
            return files.at(files.snapshot.roots.prefix(folder) + "/".join(words[1:]))
        return found

    def submodule(self, module: str, name: str) -> str:
        return module + name if module.endswith(".") else f"{module}.{name}"

    def is_valid_name(self, name: str) -> bool:
        return name.isidentifier() and not keyword.iskeyword(name)

    def listed_exports(self, document: Document) -> Iterable[tuple[int, int]]:
        return document.spans_of("listed_export") if b"__all__" in document.data else ()


LANGUAGE = Python
