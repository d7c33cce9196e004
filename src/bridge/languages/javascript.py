"""JavaScript, and all that TypeScript, Vue and Svelte share with it."""

import re
from collections.abc import Iterable, Sequence

from bridge.index.document import Entity
from bridge.index.modules import ModuleFiles
from bridge.languages import javascript_modules
from bridge.languages.language import ABSTRACT_KINDS, Language
from bridge.languages.test_run import TestRun, TestRunner, names_of

_PLACEHOLDER = re.compile(r"\$\{[^}]*\}|\$[\w.]+|%[a-z#]")
_PLATFORM = re.compile(r"\.(?:ios|android|native|web|macos|windows|browser|node|electron|tv|tvos)(?=\.\w+$)")
_VARIANT = re.compile(rf"(?:{_PLATFORM.pattern}|\.d)?\.\w+$")


def _test_command(run: TestRun) -> list[str]:
    imported = " ".join(one.module for test in run.tests for one in test.document.facts.imports)
    signs = re.search(r"\b(vitest|jest|node:test)\b", imported) or re.search(
        r'"(vitest|jest|mocha)"', run.settings("package.json")
    )
    start, option = {
        "vitest": (["npx", "vitest", "run"], "-t"),
        "jest": (["npx", "jest", "--runTestsByPath"], "-t"),
        "mocha": (["npx", "mocha"], "-g"),
        "node:test": (["node", "--test"], "--test-name-pattern"),
    }[signs[1] if signs else "jest"]
    # Ids drop a title's dots, and runners join nested titles differently, so only the words are matched.
    titles = (re.findall(r"\w+|\0", _PLACEHOLDER.sub("\0", " ".join(names_of(test)))) for test in run.tests)
    pattern = "|".join(dict.fromkeys(r"\W*".join(words).replace("\0", ".*") for words in titles))
    return [*start, *(() if run.whole_files else (option, rf"^\W*({pattern})\W*$")), *run.files()]


class JavaScript(Language):
    class_self_names = ("this",)
    builtin_methods = frozenset({
        "concat", "every", "filter", "find", "forEach", "includes", "indexOf", "join", "map", "match", "pop", "push",
        "reduce", "replace", "shift", "slice", "some", "sort", "splice", "split", "startsWith", "toString", "trim",
    })  # fmt: skip
    entry_names = ()
    default_exports = True
    shorthand_patterns = True
    structural = True
    binds_one_of_a_union = True
    stub_suffixes = (".d.ts", ".d.mts", ".d.cts")
    test_runner = TestRunner(("package.json",), _test_command)

    def hands_out(self, function: Entity, local: Entity) -> bool:
        document = function.document
        inside = (span for span in document.spans_of("shorthand") if function.holds(span[0]))
        return any(document.text(*span) == local.name for span in inside)

    def is_inner_name(self, entity: Entity) -> bool:
        """As in `const Card = memo(function Card() {})`."""
        return True

    def is_shape(self, one: Entity, bases: Iterable[str]) -> bool:
        return self.structural and one.kind in (*ABSTRACT_KINDS, "type")

    def is_optional(self, member: Entity) -> bool:
        return f"{member.name}?" in member.declaration.signature

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        return javascript_modules.module_files(files, importer, module)

    def are_build_variants(self, one: Entity, other: Entity) -> bool:
        """A bundler takes `x.ios.ts` for `./x`, where the server takes `x.ts`."""
        is_twin = one.path != other.path and _VARIANT.sub("", one.path) == _VARIANT.sub("", other.path)
        is_for_platform = _PLATFORM.search(one.path) or _PLATFORM.search(other.path)
        return bool(is_twin and is_for_platform) and one.declaration.qualified == other.declaration.qualified

    def submodule(self, module: str, name: str) -> str:
        return ""

    def may_be_any_file(self, files: ModuleFiles, module: str) -> bool:
        return javascript_modules.is_mapped(files.snapshot, module)


LANGUAGE = JavaScript
