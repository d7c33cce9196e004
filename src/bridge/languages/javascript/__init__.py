"""JavaScript, and all that TypeScript, Vue and Svelte share with it."""

import re
from collections.abc import Iterable, Sequence

from bridge.index.document import Document, Entity
from bridge.index.files.access import files_under
from bridge.index.modules import ModuleFiles
from bridge.index.snapshot import Snapshot
from bridge.languages.javascript import holders, modules, names
from bridge.languages.javascript.editing import ScriptEditor
from bridge.languages.javascript.recording import RECORDER
from bridge.languages.javascript.runner import RUNNER
from bridge.languages.language import ABSTRACT_KINDS, Hooks, ImportedName, Language, OptionalChecks

_KEY_END = re.compile(rb"\s*[,}=]")
# A name before a parenthesis or a colon, or one that a function is assigned to.
_DEFINED = re.compile(rb"(?<![\w$.])([A-Za-z_$][\w$]*+)\??[(<:]|\.([\w$]++) = (?:async )?(?:function|\()")
_RESULT_TYPE = re.compile(rb"\)\s*:")
_NOT_LIBRARIES = frozenset({"node_modules", "test", "tests"})
_PLATFORM = re.compile(r"\.(?:ios|android|native|web|macos|windows|browser|node|electron|tv|tvos)(?=\.\w+$)")
_VARIANT = re.compile(rf"(?:{_PLATFORM.pattern}|\.d)?\.\w+$")


class JavaScript(Language):
    class_self_names = ("this",)
    editor = ScriptEditor()
    builtin_methods = frozenset({
        "concat", "every", "filter", "find", "forEach", "includes", "indexOf", "join", "map", "match", "pop", "push",
        "reduce", "replace", "shift", "slice", "some", "sort", "splice", "split", "startsWith", "toString", "trim",
    })  # fmt: skip
    entry_names = ()
    default_exports = True
    spreads_by_name = True
    shorthand_patterns = True
    structural = True
    calls_skip_aliases = True
    binds_one_of_a_union = True
    stub_suffixes = (".d.ts", ".d.mts", ".d.cts")
    test_runner = RUNNER
    recorder = RECORDER

    def is_public(self, entity: Entity) -> bool:
        document = entity.document
        if entity.qualifier:
            return super().is_public(entity)
        lines = (document.line(document.line_of(offset)) for offset in document.offsets_of(entity.name))
        is_listed = any(line.startswith(("export {", "export default", "exports.", "module.exports")) for line in lines)
        return is_listed or document.line(entity.declaration.line).lstrip().startswith("export")

    def infers_result(self, function: Entity) -> bool:
        is_declared = _RESULT_TYPE.search(
            function.document.near(function.part.offset), function.part.offset, function.declaration.body
        )
        return not is_declared and function.kind != "constructor"

    def hands_on(self, document: Document, offset: int) -> bool:
        return document.data.rfind(b"export ", 0, offset) > max(
            document.data.rfind(word, 0, offset) for word in (b"import", b"require")
        )

    def is_pattern_key(self, document: Document, offset: int, name: str) -> bool:
        may_be = document.near(offset)[max(offset - 200, 0) : offset].rstrip().endswith((b"{", b",", b"*/")) or (
            document.near(offset)[document.line_span(document.line_of(offset))[0] : offset].isspace()
        )
        return (
            may_be
            and bool(_KEY_END.match(document.near(offset), offset + len(name.encode())))
            and document.is_captured("unpacked", offset)
        )

    models = "javascript"
    hooks = Hooks(
        receiver="this",
        constructor="constructor",
        class_of="constructor",
        prototype="prototype",
        keys_are_members=True,
        calls_with_receiver=("call",),
    )

    def installed_folders(self, snapshot: Snapshot) -> Sequence[str]:
        return modules.installed_packages(snapshot)

    def library_files(self, folder: str) -> Iterable[str]:
        """Its declarations, if it has any."""
        declarations = list(files_under(folder, self.stub_suffixes, _NOT_LIBRARIES))
        return declarations or files_under(folder, (".js", ".cjs", ".mjs"), _NOT_LIBRARIES)

    def declared_names(self, text: bytes) -> Iterable[bytes]:
        return map(b"".join, _DEFINED.findall(text))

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
        return modules.module_files(files, importer, module)

    def are_build_variants(self, one: Entity, other: Entity) -> bool:
        """A bundler takes `x.ios.ts` for `./x`, where the server takes `x.ts`."""
        is_twin = one.path != other.path and _VARIANT.sub("", one.path) == _VARIANT.sub("", other.path)
        is_for_platform = _PLATFORM.search(one.path) or _PLATFORM.search(other.path)
        return bool(is_twin and is_for_platform) and one.declaration.qualified == other.declaration.qualified

    def submodule(self, module: str, name: str) -> str:
        return ""

    def is_outside(self, files: ModuleFiles, module: str) -> bool:
        return modules.is_outside(files.snapshot, module)

    def imported_names(self, document: Document) -> Iterable[ImportedName]:
        return names.imported_names(document)

    def added_exports(self, document: Document, name: str) -> list[Entity]:
        return names.added_exports(document, name)

    def added_export_at(self, document: Document, offset: int) -> list[Entity]:
        return names.added_export_at(document, offset)

    def holder_at(self, document: Document, offset: int) -> Entity | None:
        return holders.holder_at(document, offset)

    def may_be_any_file(self, files: ModuleFiles, module: str) -> bool:
        return modules.is_mapped(files.snapshot, module)


class PlainScript(JavaScript):
    checking = OptionalChecks(
        "// @ts-check", "2307", ("2304", "2552"), ("2305", "2306", "2339", "2349", "2351", "2551", "2724")
    )


LANGUAGE = PlainScript
