"""Which file an import brings, and where code reaches into a module by a dotted name."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.exports import is_listed
from bridge.languages.editing import STAR, ImportItem
from bridge.languages.imports import files_of_module, imports_of
from bridge.languages.layout import Extent, NameUse

_DOTTED = re.compile(rb"[\w$\x80-\xff]+(?:\s*\??\.\s*[\w$\x80-\xff]+)*")
_WORD = re.compile(rb"[\w$\x80-\xff]+")
_KEY = re.compile(rb"""\s*[,\[]\s*["']([\w$\x80-\xff]+)["']""")


class ModuleUse(NamedTuple):
    """As `shop.tax` in `shop.tax.levy` or in `getattr(shop.tax, "levy")`."""

    item: ImportItem
    """The import that it starts from."""
    file: str
    extent: Extent
    member: NameUse | None


def file_of(draft: Draft, importer: str, module: str) -> str:
    """Empty for one outside the tree."""
    snapshot = draft.snapshot
    if found := files_of_module(snapshot, importer, module):
        return found[0]
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(importer), module.partition("?")[0]))
    return beside if module.startswith(("./", "../")) and snapshot.is_file(beside) else ""


def module_in(draft: Draft, importer: str, item: ImportItem) -> tuple[str, str] | None:
    """The name and the file of the module that an import binds as a whole, if it does."""
    wanted, language = item.wanted, draft.reader.languages[draft.document(importer).language]
    if not wanted.member:
        return wanted.module, file_of(draft, importer, wanted.module)
    if wanted.member == STAR or not language.editor.dots_modules:
        return None
    inner, outer = language.submodule(wanted.module, wanted.member), file_of(draft, importer, wanted.module)
    # What a package declares or takes from elsewhere hides its module of the same name.
    if outer and outer != importer and _hides(draft, outer, wanted.member):
        return None
    return (inner, file) if (file := file_of(draft, importer, inner)) else None


def _hides(draft: Draft, package: str, name: str) -> bool:
    document = draft.document(package)
    takes_it = (one.module.endswith(f".{name}") for one in document.facts.imports if one.name == name)
    return bool(document.members("", name)) or any(takes_it)


def module_uses(draft: Draft, path: str) -> Iterator[ModuleUse]:
    layout, dots = draft.layout(path), draft.editor(path).dots_modules
    whole = [
        (one, *found) for one in draft.imports(path) if one.wanted.local and (found := module_in(draft, path, one))
    ]
    for head in dict.fromkeys(one.wanted.head for one, *_ in whole):
        for use in variable_uses(draft, path, head):
            found = _DOTTED.match(layout.data, use.offset)
            words = (
                [NameUse(one[0].decode(), one.start()) for one in _WORD.finditer(layout.data, *found.span())]
                if found
                else []
            )
            scope, names = layout.scope_of(use), [one.name for one in words]
            seen = [
                own
                for own in whole
                if own[0].wanted.head == head and scope in (*layout.scopes_around(own[0].extent.start)[:1], None)[:1]
            ]
            if not (seen and words):
                continue
            item, module, file = max(
                seen, key=lambda own: len(posixpath.commonprefix([own[0].wanted.local.split("."), names]))
            )
            count = 1
            if "." in item.wanted.local:
                module, file = head, file_of(draft, path, head)
            for at in range(1, len(words)) if dots else ():
                module = f"{module}.{names[at]}"
                if file and _hides(draft, file, names[at]):
                    break
                if inner := file_of(draft, path, module):
                    file, count = inner, at + 1
            extent = Extent(use.offset, words[count - 1].extent.end)
            key = _KEY.match(layout.data, extent.end)
            member = words[count] if words[count:] else NameUse(key[1].decode(), key.start(1)) if key else None
            if file:
                yield ModuleUse(item, file, extent, member)


def variable_uses(draft: Draft, path: str, name: str) -> list[NameUse]:
    """In any scope, and in a component's markup."""
    layout, document = draft.layout(path), draft.document(path)
    marked_up = (
        at
        for at in document.offsets_of(name)
        if not (layout.statement_at(at) or document.is_prose(at) or document.follows_dot(at))
    )
    return [*(one for one in layout.names if one.name == name), *(NameUse(name, at) for at in marked_up)]


def importers_of(draft: Draft, path: str) -> list[str]:
    return list(imports_of(draft.snapshot, path))


def is_taken_from(draft: Draft, path: str, name: str) -> bool:
    """Whether other files may get a name from one that only imports it."""
    if is_listed(draft, path, name) and name not in draft.unlisted.get(path, ()):
        return True
    if not draft.editor(path).dots_modules:
        return False
    for other in set(importers_of(draft, path)).intersection(draft.snapshot.holding(name)):
        items = (one for one in draft.imports(other) if one.wanted.member in (name, STAR))
        if any(file_of(draft, other, one.wanted.module) == path for one in items):
            return True
        if any(one.file == path and one.member and one.member.name == name for one in module_uses(draft, other)):
            return True
    return False
