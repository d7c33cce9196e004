"""The dotted names and the paths in strings, manifests and settings. Prose stays as it is."""

import os
import posixpath
import re
from collections.abc import AsyncIterator, Collection, Iterator

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.modules import file_of, importers_of
from bridge.index.document import Document
from bridge.index.generated import is_built_path
from bridge.languages.frameworks import habits_of
from bridge.languages.layout import Extent
from bridge.semantics.pacing import paced
from bridge.semantics.texts import text_files, texts_holding

_DOTTED = re.compile(rb"(?<![\w./-])[^\W\d][\w\x80-\xff]*(?:\.[^\W\d][\w\x80-\xff]*)*(?::\w+)?(?![\w/-])")
_PATH = re.compile(rb"(?<![\w@~/.:$}*-])(?:<rootDir>/|/)?(?P<path>[\w.][\w@.+/\[\]-]*)")
_PROSE = ("document", "derived")


def dotted_name(draft: Draft, path: str, target: str = "") -> str:
    """Of a file, or of where it goes, from the folder that its importers start from."""
    editor, like = draft.editor(path), None
    for importer in importers_of(draft, path) if path in draft.snapshot.entries else ():
        written = (one.module for one in draft.document(importer).facts.imports if not editor.is_relative(one.module))
        if module := next((one for one in written if file_of(draft, importer, one) == path), None):
            like = module, path
            break
    return editor.module_text(draft.snapshot, "", target or path, like)


async def _holding(draft: Draft, words: Collection[str], *, assets: bool = False) -> AsyncIterator[Document]:
    snapshot = draft.snapshot
    code = sorted({path for word in words for path in snapshot.holding(word)})
    kinds = text_files(snapshot).items()
    is_styled = re.compile(r"\.(?:s?css|sass|less|styl)$").search
    others = (path for path, kind in kinds if kind not in _PROSE and (kind != "asset" or (assets and is_styled(path))))
    async for document in paced([*map(draft.document, code), *await texts_holding(draft.reader, others, words)]):
        if not (is_built_path(document.path) and document.is_minified):
            yield document


def _is_read_by_a_program(document: Document, offset: int) -> bool:
    if document.language:
        return document.prose_kind(offset) == "string"
    return (
        not document.data[document.line_span(document.line_of(offset))[0] : offset].lstrip().startswith((b"#", b"//"))
    )


async def dotted_strings(draft: Draft, modules: Collection[str]) -> AsyncIterator[tuple[Document, int, str, list[str]]]:
    """Each with its offset, the longest of the modules that it starts with, and the words after that."""
    async for document in _holding(draft, {one.rpartition(".")[2] for one in modules}):
        for found in _DOTTED.finditer(document.data) if any(document.has(one.encode()) for one in modules) else ():
            words = re.split(r"[.:]", found[0].decode(errors="replace"))
            count = next((count for count in range(len(words), 0, -1) if ".".join(words[:count]) in modules), 0)
            module = ".".join(words[:count])
            if count and found[0].startswith(module.encode()) and _is_read_by_a_program(document, found.start()):
                yield document, found.start(), module, words[count:]


async def in_patterns(draft: Draft, module: str) -> AsyncIterator[tuple[Document, Extent, str]]:
    """A dotted name in a regular expression, as a test of a `repr` has it. Each comes with what stands for a dot."""
    first, *rest = (re.escape(one).encode() for one in module.split("."))
    pattern = re.compile(rb"(?<![\w.])%b(\\+\.)%b\b" % (first, rb"\1".join(rb"(?:%b)" % one for one in rest)))
    for path in draft.snapshot.holding(module.rpartition(".")[2]) if rest else ():
        document = draft.document(path)
        for found in (one for one in pattern.finditer(document.data) if _is_read_by_a_program(document, one.start())):
            yield document, Extent(*found.span()), found[1].decode()


async def follow_modules(draft: Draft) -> None:
    code = (path for path in draft.moved if path in draft.snapshot.entries and draft.editor(path).dots_modules)
    files = {dotted_name(draft, path): path for path in code}
    for module, path in files.items():
        async for document, extent, dot in in_patterns(draft, module):
            draft.replace(document.path, extent, dotted_name(draft, path, draft.moved[path]).replace(".", dot))
    async for document, offset, module, rest in dotted_strings(draft, files):
        path, end = files[module], offset + len(module.encode())
        # A package's other modules stay where they are.
        inner = file_of(draft, path, ".".join([module, *rest[:1]])) if rest else ""
        if (inner and inner not in draft.moved) or (
            draft.touches(document.path, offset) and not draft.is_cut(document.path, offset)
        ):
            continue
        if rest[:1] != ["py"] and ("." in module or _means_module(draft, document, offset, path, rest, inner)):
            draft.replace(document.path, Extent(offset, end), dotted_name(draft, path, draft.moved[path]))


def _means_module(draft: Draft, document: Document, offset: int, path: str, rest: list[str], inner: str) -> bool:
    """One word alone is a module's name only before one of its members, or where a loader is given it."""
    if rest:
        return bool(inner) or rest[0] in draft.layout(path).top_names
    call = next(document.calls_around(offset), None)
    return bool(call and call.name in habits_of(draft.document(path).language).loads_modules)


async def follow_paths(draft: Draft) -> None:
    """A path from its own file's folder or from the root, to a file that moves or from one."""
    folders = _moved_folders(draft)
    targets = {**folders, **draft.moved}
    seen: set[str] = set()
    async for document in _holding(
        draft, {posixpath.basename(one).partition(".")[0] or posixpath.basename(one) for one in targets}, assets=True
    ):
        seen.add(document.path)
        _follow_paths_in(draft, document, targets)
    for path in (
        one
        for one in draft.moved
        if one not in seen and (one in draft.snapshot.entries or one.endswith(("css", ".less", ".json", ".html")))
    ):
        _follow_paths_in(draft, draft.document(path), targets)


def _moved_folders(draft: Draft) -> dict[str, str]:
    """Those that move whole."""
    found: dict[str, str] = {}
    for file, moved in draft.moved.items():
        path: str = file
        target: str = moved
        while posixpath.basename(path) == posixpath.basename(target) and "/" in path and "/" in target:
            path, target = posixpath.dirname(path), posixpath.dirname(target)
            if path in found or not all(one in draft.moved for one in draft.snapshot.under(path)):
                break
            found[path] = target
    return found


def _paths_in(draft: Draft, document: Document) -> Iterator[tuple[Extent, str]]:
    is_markup = document.language and not document.path.endswith((".py", "js", "ts", "sx", ".go", ".java", ".rs"))
    for found in _PATH.finditer(document.data):
        start, text = found.start("path"), found["path"].decode(errors="replace").rstrip("./")
        if ("/" in text or "." in text) and not draft.touches(document.path, start):
            is_in_markup = is_markup and not draft.layout(document.path).statement_at(start)
            if is_in_markup or (
                _is_read_by_a_program(document, start) and not (document.language and text.startswith("."))
            ):
                yield Extent(start, start + len(text.encode())), text


def _follow_paths_in(draft: Draft, document: Document, targets: dict[str, str]) -> None:
    snapshot, home = draft.snapshot, posixpath.dirname(document.path)
    new_home = posixpath.dirname(draft.path_after(document.path))
    for extent, text in _paths_in(draft, document):
        beside = posixpath.normpath(posixpath.join(home, text))
        if (text.startswith(".") or not document.language) and (
            beside in targets or (text.startswith(".") and snapshot.is_file(beside))
        ):
            path = os.path.relpath(f"/{targets.get(beside, beside)}", f"/{new_home}").replace(os.sep, "/")
            if posixpath.normpath(text) != path:
                draft.replace(document.path, extent, "./" * (text.startswith(".") and not path.startswith(".")) + path)
        elif text in targets and ("/" in text or not document.language):
            draft.replace(document.path, extent, targets[text])
