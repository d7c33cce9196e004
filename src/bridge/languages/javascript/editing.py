"""How JavaScript and TypeScript write parameters, imports, exports and the paths of modules."""

import os
import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from bridge.index.document import Document, Entity
from bridge.index.modules import module_path
from bridge.index.snapshot import Snapshot
from bridge.languages.editing import STAR, Editor, Formal, ImportItem, Wanted, group_of, is_assigned, matches_in
from bridge.languages.layout import Extent, Layout, NameUse
from bridge.languages.lists import CodeList, Splice

_DEFAULT = "default"
_NAME = rb"[\w$\x80-\xff]+"
_MODULE = rb"""["'](?P<module>[^"']*)["']"""
_DECLARED = re.compile(
    rb"(?P<form>import|export)\s*(?P<type>type\b\s*(?!from\b|,))?(?P<default>(?!from\b)%b)?[\s,]*"
    rb"(?:\{(?P<list>[^}]*)\}|(?P<star>\*)\s*(?:as\s+(?P<whole>%b))?)?\s*(?:from\s*)?%b" % (_NAME, _NAME, _MODULE)
)
_LOADED = re.compile(
    rb"\w+\s*(?:\{(?P<list>[\w$\s,:]*)\}|(?P<whole>%b))\s*=\s*(?P<form>require|await\s+import)\(\s*%b\s*\)(?:\.(?P<member>%b))?"
    % (_NAME, _MODULE, _NAME)
)
_OPTIONS = re.compile(rb"\s*(?:with|assert)\s*\{[^}]*\}")
_ITEM = re.compile(rb"(?P<type>type\s+(?!as\b))?(?P<name>%b)(?:(?:\s+as\s+|\s*:\s*)(?P<alias>%b))?" % (_NAME, _NAME))
_FORMAL = re.compile(
    r"\s*(?:@[\w.]+(?:\(.*?\))?\s*)*(?P<field>(?:(?:public|private|protected|readonly|override)\s+)*)(?P<rest>\.\.\.)?(?P<name>[\w$]*)\s*(?P<optional>\?)?"
)
_DEFAULTED = re.compile(r"(?P<name>[\w$]+)\s*(?::\s*(?P<type>.*?))?\s*=(?!>)\s*(?P<value>.*)", re.DOTALL)
_LITERALS = {"boolean": "true|false", "number": r"-?[\d.]+", "string": "[\"'`].*"}
_SOURCE = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
_BUILT_AS = {".ts": ".js", ".tsx": ".js", ".mts": ".mjs", ".cts": ".cjs"}


class ScriptEditor(Editor):
    moves_symbols = "anywhere"
    moves_files = "by_imports"
    plain_suffixes = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
    filler = "undefined"
    own_place = (
        r"\b(?:__dirname|__filename|require\.context|import\.meta\.(?:dirname|filename|glob))\b"
        r"|(?<![\"'], )import\.meta\.url"
    )
    all_arguments = r"(?<![.\w])arguments\b"
    hoists_imports = True
    keeps_imports = (("tsconfig*.json", "verbatimModuleSyntax"), ("tsconfig*.json", "preserveValueImports"))

    def formal(self, text: str) -> Formal:
        if not (found := _FORMAL.match(text)):
            return Formal("")
        is_optional = found["optional"] or is_assigned(text)
        role = (
            "receiver"
            if found["name"] == "this"
            else "rest"
            if found["rest"]
            else "optional"
            if is_optional
            else "plain"
        )
        return Formal(found["name"], role, declares_more=bool(found["field"]))

    def fitted(self, text: str, others: Sequence[Formal], *, has_body: bool) -> str:
        """Only an implementation may have a default."""
        if has_body or not (found := _DEFAULTED.fullmatch(text)):
            return text
        kinds = (kind for kind, pattern in _LITERALS.items() if re.fullmatch(pattern, found["value"]))
        return f"{found['name']}?: {found['type'] or next(kinds, 'unknown')}"

    def width(self, layout: Layout) -> int:
        """It is left to a formatter to break lines."""
        return sys.maxsize

    def imports(self, layout: Layout) -> list[ImportItem]:
        return [one for statement in layout.spans("import") for one in _items(layout, statement)]

    def statements(self, wanted: Sequence[Wanted], like: Layout) -> list[str]:
        examples = [like.text(one) for one in (*like.spans("import"), *like.statements)]
        quote = next((found[0] for one in examples if (found := re.search("[\"']", one))), '"')
        simple = [one for one in examples if not one.endswith("}")]
        end = ";" * (not simple or simple[0].endswith(";"))
        space = " " * (not any(re.match(r"(?:import|const) (?:type )?\{\w", one) for one in examples))
        module, form, lines = f"{quote}{wanted[0].module}{quote}{wanted[0].options}", wanted[0].form, list[str]()
        is_loaded = form in ("call", "awaited")
        source = (
            f"= require({module})" if form == "call" else f"= await import({module})" if is_loaded else f"from {module}"
        )
        for is_type in (False, True):
            own = [one for one in wanted if one.is_type == is_type]
            head = "const" if is_loaded else form + " type" * is_type
            first = [one for one in own if one.member == _DEFAULT and form == "import"]
            listed = [_spelled(one) for one in own if one.member not in ("", STAR) and one not in first]
            heads = [one.local for one in first] + [f"{{{space}{', '.join(listed)}{space}}}"] * bool(listed)
            heads = [", ".join(heads)] if len(first) == 1 and not is_type else heads
            heads += [STAR for one in own if one.member == STAR]
            heads += [one.local if is_loaded else f"* as {one.local}" for one in own if one.local and not one.member]
            lines += [f"{head} {one} {source}{end}" for one in heads]
        return lines + [f"import {module}{end}" for one in wanted if not (one.local or one.member)]

    def item(self, wanted: Wanted, beside: ImportItem, layout: Layout) -> str | None:
        if wanted.member in ("", STAR, _DEFAULT) or wanted.form != beside.wanted.form:
            return None
        is_all_types = bool(re.match(r"\w+\s+type\b", layout.text(beside.statement)))
        if is_all_types:
            return _spelled(wanted) if wanted.is_type else None
        return "type " * wanted.is_type + _spelled(wanted)

    def implied_names(self, layout: Layout, extent: Extent) -> list[NameUse]:
        return [NameUse("React", one.start) for one in layout.spans("markup", extent)[:1]]

    def module_text(self, before: Snapshot, importer: str, path: str, like: tuple[str, str] | None) -> str:
        written, meant = like or ("./x", "x.ts")
        ending = found[0] if (found := _SOURCE.search(written)) else ""
        if not _SOURCE.search(path):
            target = path
        elif ending or (path.endswith((".cjs", ".mjs")) and meant[-4:] != path[-4:]):
            suffix = posixpath.splitext(path)[1]
            target = _SOURCE.sub("", path) + (
                suffix if meant.endswith(ending) and "t" in ending else _BUILT_AS.get(suffix, suffix)
            )
        else:
            target = _SOURCE.sub("", path) if written.endswith("/index") else _without_index(path)
        if not self.is_relative(written):
            # An alias stands for a folder: `@/` in `@/a/b` is `src/` in `src/a/b.ts`.
            tail = posixpath.commonprefix(
                [one.split("/")[::-1] for one in (_without_index(written), _without_index(meant))]
            )
            alias, folder = (_without_index(one).split("/")[: -len(tail) or None] for one in (written, meant))
            if tail and target.split("/")[: len(folder)] == folder and (rest := target.split("/")[len(folder) :]):
                return "/".join([*alias, *rest])
        relative = os.path.relpath(f"/{target}", f"/{posixpath.dirname(importer)}").replace(os.sep, "/")
        return relative if relative.split("/")[0] in (".", "..") else f"./{relative}"

    def form_of(self, layout: Layout) -> Literal["import", "call"]:
        is_modern = any(layout.data.startswith((b"import", b"export "), one.start) for one in layout.statements)
        return "call" if not is_modern and re.search(rb"\brequire\(|\bexports\b", layout.data) else "import"

    def exported_as(self, layout: Layout, name: str) -> str:
        for statement in filter(None, map(layout.statement_at, layout.bindings(name))):
            if found := re.match(rb"(?:@.*\n)*export\s+(default\b)?", layout.without_comments(statement)):
                return _DEFAULT if found[1] else name
        lists = (CodeList.of(layout, one, "element") for one in layout.spans("export_list"))
        return name if any(layout.text(item) == name for one in lists for item in one.items) else ""

    def exporting(self, layout: Layout, name: str) -> Iterable[Splice]:
        statements = dict.fromkeys(filter(None, map(layout.statement_at, layout.bindings(name))))
        bare = (one for one in statements if not re.match(rb"(?:@.*\n)*export\b", layout.without_comments(one)))
        return [Splice(one.start, one.start, "export ") for one in bare if self.form_of(layout) == "import"]

    def listing_exports(self, names: Sequence[str], like: Layout, into: Layout) -> str:
        end = ";" * (b";\n" in like.data)
        if self.form_of(like) != "call":
            return ""
        if re.search(rb"\bexports\b", into.data):
            return "".join(f"module.exports.{name} = {name}{end}\n" for name in names)
        return f"module.exports = {{ {', '.join(names)} }}{end}\n"

    def is_type(self, entity: Entity) -> bool:
        return all(one.kind in ("interface", "type") for one in entity.document.members("", entity.name))

    def heading(self, layout: Layout) -> str:
        return "".join(f"{layout.text(one)}\n" for one in layout.spans("docstring"))

    def directives(self, layout: Layout) -> set[str]:
        return {layout.text(one).strip("\"'; ") for one in layout.spans("docstring")}

    def can_hold(self, path: str, there: Layout | None, like: Layout) -> bool:
        forms = {"call"} if path.endswith(".cjs") else {"import"} if path.endswith(".mjs") else set[str]()
        modules = (one for one in (there, like) if one and re.search(rb"\b(?:import|exports?|require)\b", one.data))
        return len({*forms, *map(self.form_of, modules)}) < 2

    def conditions(self, document: Document | None, path: str) -> object:
        return re.findall(rb"""(?m)^["']use (client|server)["']""", document.data) if document else []


def _without_index(path: str) -> str:
    return (
        module_path(path)
        if _SOURCE.search(path) and "/index." in f"/{path}"
        else _SOURCE.sub("", path).removesuffix("/index")
    )


def _spelled(wanted: Wanted) -> str:
    between = ": " if wanted.form in ("call", "awaited") else " as "
    return wanted.member + (between + wanted.local) * (wanted.local != wanted.member)


def _items(layout: Layout, statement: Extent) -> Iterator[ImportItem]:
    text, start = layout.without_comments(statement), statement.start
    if not (found := _DECLARED.match(text) or _LOADED.match(text)):
        return
    parts = {name: (value or b"").decode() for name, value in found.groupdict().items()}
    form = (
        "call"
        if parts["form"] == "require"
        else "export"
        if parts["form"] == "export"
        else "import"
        if parts["form"] == "import"
        else "awaited"
    )
    options = more[0].decode() if (more := _OPTIONS.match(text, found.end())) else ""
    base = Wanted("", parts["module"], "", bool(parts.get("type")), form, options)
    module = group_of(found, "module", start)
    if parts.get("default"):
        yield ImportItem(
            base._replace(local=parts["default"], member=_DEFAULT), group_of(found, "default", start), module, statement
        )
    if parts["whole"]:
        wanted = base._replace(local=parts["whole"], member=parts.get("member", ""))
        yield ImportItem(wanted, group_of(found, "whole", start), module, statement)
    elif parts.get("star"):
        yield ImportItem(base._replace(member=STAR), group_of(found, "star", start), module, statement)
    elif found["list"] is not None and parts["list"].strip() and not parts.get("member"):
        inside = group_of(found, "list", start)
        for one, extent in matches_in(layout, _ITEM, inside):
            name, is_type = one["name"].decode(), base.is_type or bool(one["type"])
            wanted = base._replace(local=(one["alias"] or one["name"]).decode(), member=name, is_type=is_type)
            yield ImportItem(wanted, extent, module, statement, inside)
    elif not parts.get("default") and form == "import":
        yield ImportItem(base, module, module, statement)
