"""How Go writes parameters and imports."""

import posixpath
import re
from collections.abc import Iterable, Sequence

from bridge.index.document import Document
from bridge.index.snapshot import Snapshot
from bridge.languages.editing import Editor, Formal, ImportItem, Wanted, group_of, matches_in
from bridge.languages.layout import Extent, Layout
from bridge.languages.lists import CodeList, Splice

PACKAGE_NAME = re.compile(r"(?:go-)?(\w+)(?:-go|\.go)?(?:[./]v\d+)?$")
_SPEC = re.compile(rb"""(?:(?!import\b)\b(?P<name>\w+)[ \t]+|(?P<dot>\.)[ \t]*)?["`](?P<module>[^"`]+)["`]""")
_SHARING = re.compile(rb"(\w+)\s*,\s*")
_PLATFORM = re.compile(
    r"(?:_(?:test|linux|darwin|windows|\w*bsd|android|ios|js|wasm|wasip1|plan9|solaris|aix|amd64|386|arm|arm64|riscv64|s390x|ppc64\w*))*\.go$"
)


class GoEditor(Editor):
    moves_symbols = "in_folder"
    moves_files = "by_folder"
    plain_suffixes = (".go",)
    repeatable_names = ("init", "_")

    def formal(self, text: str) -> Formal:
        found = re.match(r"\s*(?!(?:chan|func|map|struct|interface)\b)(\w+)(?:\s+\S|\s*\.\.\.)", text)
        return Formal(found[1] if found else "", "rest" if re.match(r"\s*\w*\s*\.\.\.", text) else "plain")

    def formals(self, layout: Layout, listing: CodeList) -> tuple[CodeList, list[Formal]]:
        """`a, b int` is two."""
        items, formals = list[Extent](), list[Formal]()
        for start, end in listing.items:
            while found := _SHARING.match(layout.data, start, end):
                items.append(Extent(*found.span(1)))
                formals.append(Formal(found[1].decode()))
                start = found.end()
            items.append(Extent(start, end))
            formals.append(self.formal(layout.text(items[-1])))
        return listing._replace(items=items), formals

    def fitted(self, text: str, others: Sequence[Formal], *, has_body: bool) -> str:
        """Either all have names, or none."""
        return text.split(None, 1)[-1] if others and not any(one.name for one in others) else text

    def before_dropping(self, listing: CodeList, dropped: Sequence[int]) -> Iterable[Splice]:
        texts = [listing.layout.text(one).split(None, 1) for one in listing.items]
        for number in (one for one in dropped if texts[one][1:]):
            earlier = number - 1
            while earlier in dropped and not texts[earlier][1:]:
                earlier -= 1
            if earlier >= 0 and not texts[earlier][1:]:
                yield Splice(listing.items[earlier].end, listing.items[earlier].end, f" {texts[number][1]}")

    def imports(self, layout: Layout) -> list[ImportItem]:
        found: list[ImportItem] = []
        for statement in layout.spans("import"):
            for one, extent in matches_in(layout, _SPEC, statement):
                module = one["module"].decode()
                local = "." if one["dot"] else (one["name"] or b"").decode() or _usual_name(module)
                found.append(
                    ImportItem(Wanted(local, module), extent, group_of(one, "module", statement.start), statement)
                )
        return found

    def all_statements(self, groups: Sequence[Sequence[Wanted]], like: Layout) -> str:
        lines = [self.line_in_block(one) for own in groups for one in own]
        return "import (\n" + "".join(f"\t{one}\n" for one in lines) + ")" if lines[1:] else f"import {lines[0]}"

    def line_in_block(self, wanted: Wanted) -> str:
        return f"{wanted.local} " * (wanted.local != _usual_name(wanted.module)) + f'"{wanted.module}"'

    def rank(self, snapshot: Snapshot, importer: str, wanted: Wanted) -> int:
        return int("." in wanted.module.partition("/")[0])

    def is_for_every_use(self, wanted: Wanted) -> bool:
        return wanted.local in ("_", ".") or wanted.module == "C"

    def implied_imports(self, text: str) -> list[Wanted]:
        return [Wanted("_", "embed")] * ("//go:embed" in text and "embed.FS" not in text)

    def may_import(self, importer: str, path: str) -> bool:
        owner, found, _ = f"/{path}".rpartition("/internal/")
        return not found or f"/{importer}".startswith(f"{owner}/")

    def is_relative(self, module: str) -> bool:
        return False

    def module_text(self, before: Snapshot, importer: str, path: str, like: tuple[str, str] | None) -> str:
        written, meant = like or ("", "")
        old, new = (posixpath.dirname(one).split("/") for one in (meant, path))
        inner = len(old) - len(posixpath.commonprefix([old, new]))
        return "/".join([*written.split("/")[: -inner or None], *new[len(old) - inner :]])

    def heading(self, layout: Layout) -> str:
        constraint = "".join(f"{one.decode()}\n\n" for one in re.findall(rb"(?m)^//go:build .*", layout.data))
        return constraint + "".join(f"{layout.text(one)}\n" for one in layout.spans("docstring"))

    def conditions(self, document: Document | None, path: str) -> object:
        ending = found[0] if (found := _PLATFORM.search(path)) else ""
        return ending, re.findall(rb"(?m)^(?://go:build .*|package \w+)", document.data) if document else []


def _usual_name(module: str) -> str:
    return found[1] if (found := PACKAGE_NAME.search(module)) else ""
