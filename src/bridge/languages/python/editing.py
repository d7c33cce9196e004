"""How Python writes parameters, imports and the names of modules."""

import builtins
import posixpath
import re
import sys
from collections.abc import Sequence

from bridge.index.modules import module_files, module_path
from bridge.index.snapshot import Snapshot, folders_around
from bridge.languages.editing import STAR, Editor, Formal, ImportItem, Wanted, group_of, is_assigned, matches_in
from bridge.languages.layout import Extent, Layout
from bridge.languages.lists import CodeList

_NAME = rb"[\w\x80-\xff]"
_FROM = re.compile(rb"from[\s\\]*(?P<module>[\w\x80-\xff.]+?)[\s\\]*\bimport\b[\s\\]*?(?P<open>\(|(?=[^\s\\(]))")
_ITEM = re.compile(rb"(?P<name>[\w\x80-\xff.]+|\*)(?:[\s\\]+as[\s\\]+(?P<alias>%b+))?" % _NAME)
_FORMAL = re.compile(r"\s*(\*{0,2}|/)\s*(\w*)")
_FUTURE = "__future__"


class PythonEditor(Editor):
    moves_symbols = "anywhere"
    moves_files = "by_imports"
    plain_suffixes = (".py", ".pyi")
    built_in_names = frozenset(dir(builtins))
    has_keywords = True
    empty_block = "pass"
    gap = "\n\n"
    own_names = r"\bglobals\(\)|\bmodules\[__name__\]"
    own_place = r"\b(?:__file__|__package__|__path__)\b"
    all_arguments = r"\b(?:locals|vars)\(\)"
    package_file = "__init__.py"
    dots_modules = True
    foreign_rank = 2
    types_block = "if TYPE_CHECKING:"
    types_flag = Wanted("TYPE_CHECKING", "typing", "TYPE_CHECKING")

    def formal(self, text: str) -> Formal:
        match found.groups() if (found := _FORMAL.match(text)) else ("", ""):
            case "/", _:
                return Formal("", "positional_mark")
            case "*", name:
                return Formal(name, "rest" if name else "keyword_mark")
            case "**", name:
                return Formal(name, "keywords")
            case _, name:
                return Formal(name, "optional" if is_assigned(text) else "plain")
            case _:
                return Formal("")

    def imports(self, layout: Layout) -> list[ImportItem]:
        found: list[ImportItem] = []
        for statement in layout.spans("import"):
            head = _FROM.match(layout.without_comments(statement))
            start = statement.start + (head.end() if head else len("import"))
            inside = Extent(start, statement.end - bool(head and head["open"]))
            is_type = layout.covers("for_types", statement.start)
            for one, extent in matches_in(layout, _ITEM, inside):
                name, alias = one["name"].decode(), (one["alias"] or b"").decode()
                if head:
                    wanted = Wanted("" if name == STAR else alias or name, head["module"].decode(), name, is_type)
                    found.append(
                        ImportItem(wanted, extent, group_of(head, "module", statement.start), statement, inside)
                    )
                else:
                    wanted = Wanted(alias or name, name, "", is_type)
                    found.append(ImportItem(wanted, extent, group_of(one, "name", start), statement, inside))
        return found

    def statements(self, wanted: Sequence[Wanted], like: Layout) -> list[str]:
        whole = [
            f"import {one.module}" + f" as {one.local}" * (one.local != one.module) for one in wanted if not one.member
        ]
        head = f"from {wanted[0].module} import "
        whole += [head + STAR for one in wanted if one.member == STAR]
        if not (items := [_spelled(one) for one in wanted if one.member not in ("", STAR)]):
            return whole
        line = head + ", ".join(items)
        is_long = len(line) > self.width(like)
        return [*whole, head + "(\n" + "".join(f"    {one},\n" for one in items) + ")" if is_long else line]

    def width(self, layout: Layout) -> int:
        lines = (line for line in layout.data.split(b"\n") if line.startswith((b"from ", b"def ")))
        return max([super().width(layout), *map(len, lines)])

    def item(self, wanted: Wanted, beside: ImportItem, layout: Layout) -> str | None:
        is_named = all(one.member not in ("", STAR) for one in (wanted, beside.wanted))
        return _spelled(wanted) if is_named and (wanted.is_type or not beside.wanted.is_type) else None

    def rank(self, snapshot: Snapshot, importer: str, wanted: Wanted) -> int:
        top = wanted.module.partition(".")[0]
        files = module_files(snapshot, snapshot.family_of(importer))
        is_ours = (
            not top
            or files.starts_of(top)
            or any(one.endswith(f"/{top}") or one == top for one in folders_around(importer))
        )
        return (
            0
            if top == _FUTURE
            else 3
            if is_ours and top not in sys.stdlib_module_names
            else 1 + (top not in sys.stdlib_module_names)
        )

    def is_for_every_use(self, wanted: Wanted) -> bool:
        return wanted.module == _FUTURE or not wanted.local

    def module_text(self, before: Snapshot, importer: str, path: str, like: tuple[str, str] | None) -> str:
        top = _source_root(before, path, like)
        words = _words(path).split("/")[len(top.split("/")) if top else 0 :]
        if not (like and self.is_relative(like[0])):
            return ".".join(words)
        own = posixpath.dirname(importer).removeprefix(top).strip("/").split("/")
        shared = len(posixpath.commonprefix([own, words])) if importer.startswith(top) else 0
        return "." * (len(own) - shared + 1) + ".".join(words[shared:]) if shared else ".".join(words)

    def unknown_file(self, importer: str, module: str) -> str:
        rest = module.lstrip(".")
        ups = "../" * (len(module) - len(rest) - 1)
        return super().unknown_file(importer, ups + posixpath.join(*rest.split("."), self.package_file))

    def whole_module(self, local: str, module: str, like: Wanted) -> Wanted:
        package, dot, last = module.rpartition(".")
        if dot and last and (like.member or self.is_relative(module)):
            return like._replace(local=local, module=package + dot * (not package.strip(".")), member=last)
        return like._replace(local=local, module=module, member="")

    def listed_name(self, text: str) -> str:
        return text.strip("\"'")

    def listed_item(self, name: str, listing: CodeList) -> str:
        quote = listing.layout.text(listing.items[0])[-1] if listing.items else '"'
        return quote + name + quote


def _spelled(wanted: Wanted) -> str:
    return wanted.member + f" as {wanted.local}" * (wanted.local != wanted.member)


def _words(path: str) -> str:
    """A file named `index` or `mod` stands for no package here."""
    return module_path(path) if posixpath.basename(path).startswith("__init__.") else posixpath.splitext(path)[0]


def _source_root(snapshot: Snapshot, path: str, like: tuple[str, str] | None) -> str:
    """The folder from which a file is imported: that of a known import, or else the one above its packages."""
    if like and not like[0].startswith("."):
        top = _words(like[1]).removesuffix(like[0].replace(".", "/"))
        if (
            top != _words(like[1])
            and path.startswith(top)
            and (top or not path.startswith("src/") or like[0].startswith("src."))
        ):
            return top.rstrip("/")
    packages = [one for one in folders_around(path) if one and snapshot.is_file(f"{one}/__init__.py")]
    if packages:
        return posixpath.dirname(packages[-1])
    return "src" if path.startswith("src/") else ""
