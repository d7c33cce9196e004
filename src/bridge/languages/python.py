"""Python."""

import keyword
import posixpath
import sys
from collections.abc import Iterable, Sequence

from bridge.index.document import Document, Entity
from bridge.index.modules import ModuleFiles, components
from bridge.languages.language import Language
from bridge.languages.runners.python import RUNNER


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

    def is_special(self, member: Entity) -> bool:
        return member.name.startswith("__") and member.name.endswith("__")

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
