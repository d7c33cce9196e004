"""Python."""

import keyword
import posixpath
import re
import sys
from collections.abc import Iterable, Sequence

from bridge.base.nested_values import dig, strings, table
from bridge.base.spans import in_spans
from bridge.index.document import Document, Entity
from bridge.index.files.access import files_under
from bridge.index.modules import ModuleFiles, components
from bridge.index.snapshot import Snapshot, folders_around, per_snapshot
from bridge.languages.language import Hooks, ImportedName, Language
from bridge.languages.python.editing import PythonEditor
from bridge.languages.python.recording import RECORDER
from bridge.languages.python.runner import RUNNER
from bridge.servers.adapters.manifests import toml_table
from bridge.servers.adapters.python_environments import find_environment, site_packages

_DEFINED = re.compile(rb"def (\w+)")
_AS = re.compile(rb"\w+(?:\s|\\\n)+as(?:\s|\\\n)+([\w\x80-\xff]+)")
_REQUIREMENTS = re.compile(r"requirements[^/]*(?:/[^/]+)?\.(?:txt|in)$")
_REQUIREMENT = re.compile(r"\s*(\w[\w-]*+)(?![./]|.*file:)")
_DEPENDENCY_KEYS = (("project", "dependencies"), ("project", "optional-dependencies"), ("dependency-groups",))
_NAME_KEYS = (("project", "name"), ("tool", "poetry", "name"))
_MODULE_FILES = (".py", ".pyi", ".pyw", ".ipynb")
_NOT_LIBRARIES = frozenset({"tests", "test", "__pycache__", "pip", "_vendor"})


@per_snapshot
def _projects(snapshot: Snapshot) -> set[str]:
    homes = (path.rpartition("/")[0] for path in snapshot.paths if path.endswith(RUNNER.manifests))
    return {*snapshot.roots.folders, *(snapshot.roots.absolute(home) for home in homes if home)}


@per_snapshot
def _required(snapshot: Snapshot) -> set[str]:
    """The declared dependencies, as modules, but for those named as a file, folder or project of the tree."""
    lines: list[str] = []
    projects: list[str] = []
    for path in snapshot.paths:
        if _REQUIREMENTS.search(path):
            lines += snapshot.setting_text(path).splitlines()
        elif posixpath.basename(path) == "pyproject.toml":
            settings = toml_table(snapshot.setting_text(path))
            lines += (line for keys in _DEPENDENCY_KEYS for line in strings(dig(settings, *keys)))
            lines += table(settings, "tool", "poetry", "dependencies")
            projects += (name for keys in _NAME_KEYS for name in strings(dig(settings, *keys)))
    names = {found[1].lower().replace("-", "_") for line in lines if (found := _REQUIREMENT.match(line))}
    texts = (*snapshot.paths, *snapshot.roots.folders, *projects)
    own = (word for text in texts for word in re.findall(r"[\w-]+", text))
    return names - {word.lower().replace("-", "_") for word in own}


def _importable(files: ModuleFiles, importer: str, path: str, starts: Sequence[str]) -> list[str]:
    """A package goes before the module beside it, and before a script of its name in a folder that is off the path."""
    near = {"src/", *(f"{folder}/".lstrip("/") for folder in folders_around(importer))}
    found = [(start, file) for start in starts for file in files.at(start + path) if file.endswith(_MODULE_FILES)]
    packages = {start for start, file in found if posixpath.basename(file).startswith("__init__.")}
    has_folder = bool(packages) or any(
        file.endswith(".py") for start in near for file in files.snapshot.under(start + path)
    )
    return [
        file
        for start, file in found
        if posixpath.basename(file).startswith("__init__.")
        or not (start in packages or (has_folder and (start not in near or file == importer)))
    ]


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
    has_dead_branches = True
    spreads_by_name = True
    inference_probe = (
        "def _declared_() -> int: return 1\ndef _inferred_(): return 1\n_declared_().missing\n_inferred_().missing\n"
    )
    super_constructs = False
    checks_arity = True
    empty_bases = frozenset({"object", "ABC", "Generic", "Protocol"})
    collects_subtypes = r"__init_subclass__|__subclasses__|metaclass=(?!(?:abc\.)?ABCMeta)"
    catch_all_members = ("__getattr__",)
    stub_suffixes = (".pyi",)
    shared_fixtures_file = "conftest.py"
    test_runner = RUNNER
    recorder = RECORDER
    editor = PythonEditor()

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
        head = function.document.near(function.part.offset)[function.part.offset : function.declaration.body]
        return b"->" not in head and function.kind != "constructor"

    def hands_on(self, document: Document, offset: int) -> bool:
        return self.has_submodules(document.path) and document.enclosing(offset).is_file

    def is_pattern_key(self, document: Document, offset: int, name: str) -> bool:
        end = offset + len(name.encode())
        may_be = (
            document.near(end).startswith((b"=", b" ="), end)
            and b" case " in document.near(offset)[max(offset - 1000, 0) : end]
        )
        return may_be and document.is_captured("pattern_key", offset)

    def is_shape(self, one: Entity, bases: Iterable[str]) -> bool:
        return "Protocol" in bases

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        words = components(module)
        path = "/".join(words)
        if dots := len(module) - len(module.lstrip(".")):
            beside = files.at(posixpath.join(posixpath.dirname(importer), "../" * (dots - 1), path))
            modules = [file for file in beside if file.endswith(_MODULE_FILES)]
            return [file for file in modules if posixpath.basename(file).startswith("__init__.")] or modules
        starts = files.starts_of(path)
        # A folder that is a package is on `sys.path` only if some script puts it there.
        tops = [start for start in starts if not files.snapshot.is_file(f"{start}__init__.py")]
        if words and words[0] in sys.stdlib_module_names:
            tops = starts = [start for start in tops if start in ("", "src/", posixpath.dirname(importer) + "/")]
        found = _importable(files, importer, path, tops or (starts if words[1:] else ()))
        folder = files.snapshot.roots.split(importer)[0]
        if not found and words[:1] == [posixpath.basename(folder)]:  # The root is itself the package.
            return files.at(files.snapshot.roots.prefix(folder) + "/".join(words[1:]))
        return found

    def submodule(self, module: str, name: str) -> str:
        return module + name if module.endswith(".") else f"{module}.{name}"

    def is_outside(self, files: ModuleFiles, module: str) -> bool:
        top = module.partition(".")[0]
        if top in sys.stdlib_module_names:
            return top not in ("__main__", "builtins") and not self.module_files(files, "", top)
        return top.lower() in _required(files.snapshot)

    def is_standard(self, module: str) -> bool:
        return module.partition(".")[0] in sys.stdlib_module_names

    def imported_names(self, document: Document) -> Iterable[ImportedName]:
        imports = document.facts.imports
        whole = [one.module.split(".") for one in imports if not one.name]
        for one in imports:
            at = one.offset if one.name else one.module_offset
            if one.name == "*":
                yield ImportedName("*", one.module_offset, one.module, "*")
            elif alias := _AS.match(document.near(at), at):
                yield ImportedName(alias[1].decode(errors="replace"), alias.start(1), one.module, one.name, one.offset)
            elif one.name:
                yield ImportedName(one.name, at, one.module, one.name, at)
            else:
                top = one.module.partition(".")[0]
                inner = (
                    ".".join(words[:end]) for words in whole for end in range(2, len(words) + 1) if words[0] == top
                )
                yield ImportedName(top, at, top, submodules=tuple(inner))

    def names_module(self, document: Document, offset: int) -> bool:
        return in_spans(document.facts.import_spans, offset) and any(
            one.module_offset - len(one.module.rpartition(".")[0].encode()) - 1 <= offset <= one.module_offset
            for one in document.facts.imports
        )

    def packages_run(self, snapshot: Snapshot, importer: str, path: str) -> Iterable[str]:
        """Those around the importer have been started already."""
        for folder in folders_around(path):
            if not folder or importer.startswith(f"{folder}/"):
                break
            if (package := f"{folder}/__init__.py") != path and package in snapshot.entries:
                yield package

    def is_valid_name(self, name: str) -> bool:
        return name.isidentifier() and not keyword.iskeyword(name)

    def listed_exports(self, document: Document) -> Iterable[tuple[int, int]]:
        return document.spans_of("listed_export") if document.has(b"__all__") else ()


LANGUAGE = Python
