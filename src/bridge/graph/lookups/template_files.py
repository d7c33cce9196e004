"""Which files are templates, in which language, and which of them a name finds."""

import posixpath
import re
from collections.abc import Iterable

from bridge.base.facts.templates import TemplateFacts
from bridge.graph.lookups.uses import Lookup, Use, nearest_to, slip_for
from bridge.index.document import Document
from bridge.index.snapshot import Snapshot, per_snapshot
from bridge.languages.frameworks.lookups import shows_sign, template_dialects
from bridge.semantics.reader import Reader
from bridge.semantics.texts import text_files
from bridge.syntax.templates import read_template
from bridge.syntax.templates.dialect import TemplateDialect

_FILE_NAME = re.compile(r"[\w./@+-]+\.\w+")
_STRING = re.compile(rb"""["']([\w./-]+)["']""")


@per_snapshot
def _dialect_names(snapshot: Snapshot) -> list[str]:
    untyped = {name: one for name, one in template_dialects().items() if not one.typed}
    return [name for name, one in untyped.items() if shows_sign(snapshot, one.language, one.signs)]


def dialects_in(snapshot: Snapshot) -> list[TemplateDialect]:
    return [template_dialects()[name] for name in _dialect_names(snapshot)]


@per_snapshot
def template_names(snapshot: Snapshot) -> dict[str, tuple[str, ...]]:
    """For each template, its names below the folders that are searched."""
    dialects = dialects_in(snapshot)
    given = _strings_after(snapshot, (word for one in dialects for word in one.folder_settings))
    folders = {name for one in dialects for name in one.folders}
    folders.update(posixpath.basename(one.rstrip("/")) for one in given)
    suffixes = tuple(suffix for one in dialects for suffix in one.suffixes)
    found: dict[str, tuple[str, ...]] = {}
    for path in (path for path, kind in text_files(snapshot).items() if kind == "page" and dialects):
        parts = path.split("/")
        names = tuple("/".join(parts[at + 1 :]) for at, part in enumerate(parts[:-1]) if part in folders)
        if names or path.endswith(suffixes):
            found[path] = names
    return found


def _strings_after(snapshot: Snapshot, words: Iterable[str]) -> list[str]:
    """Those in the value that follows one of the words."""
    found: list[str] = []
    for word in words:
        value = re.compile(rb"""\b%b["']?\s*(?:[:=]\s*(?:\[[^]]*\]|\([^)]*\)|.*)|\([^)]*\))""" % word.encode())
        for document in (snapshot.document(path) for path in snapshot.holding(word) if not snapshot.is_test(path)):
            values = (one[0][len(word) + 1 :] for one in document.matches(value))
            found += [text.decode() for one in values for text in _STRING.findall(one)]
    return found


@per_snapshot
def _installed(snapshot: Snapshot) -> list[str]:
    """The applications in the order in which their templates are searched."""
    return _strings_after(snapshot, (word for one in dialects_in(snapshot) for word in one.app_settings))


@per_snapshot
def _has_own_loader(snapshot: Snapshot) -> bool:
    dialects = dialects_in(snapshot)
    extending = (path for one in dialects for word in one.loader_bases for path in snapshot.naming("extends", word))
    making = (path for one in dialects for word in one.loaders for path in snapshot.holding(word))
    return any(not snapshot.is_test(path) for path in (*extending, *making))


def dialect_of(snapshot: Snapshot, document: Document) -> TemplateDialect | None:
    """Where the tree has several, the first whose marks the file shows, and else the first whose folder it is in."""
    if document.path not in template_names(snapshot):
        return None
    dialects, folders = dialects_in(snapshot), document.path.split("/")[:-1]
    fitting = [one for one in dialects if document.path.endswith(one.suffixes)] or dialects
    marked = [one for one in fitting if fitting[1:] and one.marks and re.search(one.marks.encode(), document.data)]
    return next(iter(marked or [one for one in fitting if set(folders) & set(one.folders)] or fitting))


def facts_of_template(snapshot: Snapshot, document: Document) -> TemplateFacts:
    dialect = dialect_of(snapshot, document)
    return document.derived(dialect, lambda: read_template(document.data, dialect)) if dialect else TemplateFacts()


class TemplateFiles:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._snapshot = reader.snapshot

    def found_by(self, name: str, user: str) -> tuple[list[str], bool]:
        """The one that is found first comes first. With whether they have the name in a folder that is searched."""
        every = template_names(self._snapshot)
        if name.startswith(("./", "../")):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(user), name))
            return [path] * (path in every), True
        # A template that extends its own name means the next one.
        if named := [path for path, names in every.items() if name.lstrip("/") in names and path != user]:
            return sorted(named, key=lambda path: self._rank(path, name, user)), True
        if _has_own_loader(self._snapshot):
            parts = name.strip("/").split("/")
            named = [path for path in every if path.endswith(f"/{parts[-1]}")]
            return [path for path in named if set(parts) <= set(path.split("/"))], False
        return [path for path in every if f"/{path}".endswith(f"/{name}") and path != user], False

    def _rank(self, path: str, name: str, user: str) -> tuple[bool, int, int]:
        home = "/" + posixpath.dirname(path.removesuffix(name).rstrip("/")).replace("/", ".")
        apps = (re.sub(r"\.apps\.\w+$", "", one) for one in _installed(self._snapshot))
        order = next((number for number, app in enumerate(apps) if home.endswith((f"/{app}", f".{app}"))), -1)
        is_test = self._snapshot.is_test(path) and not self._snapshot.is_test(user)
        return is_test, order, -len(posixpath.commonpath([path, user]))

    def template(self, use: Use, *, is_optional: bool) -> list[Lookup]:
        if not _FILE_NAME.fullmatch(use.name):
            return []
        paths, is_searched = self.found_by(use.name, use.document.path)
        files = [self._reader.document(path).module for path in paths]
        if is_searched and files:
            # Which comes first also rests on settings that are not read.
            return [use.means(files[:1]), *([use.means(files[1:], is_sure=False)] if files[1:] else ())]
        if files or is_optional:
            return [use.means(files, is_sure=len(files) == 1)]
        return [self._missing(use)]

    def _missing(self, use: Use) -> Lookup:
        every, name = template_names(self._snapshot), use.name
        names = {one for own in every.values() for one in own}
        is_elsewhere = any(path.endswith(f"/{name}") for path in text_files(self._snapshot))
        if is_elsewhere or not any(one.endswith(posixpath.splitext(name)[1]) for one in names):
            return use.unknown()
        why, top = f"no template is named {name}", name.partition("/")[0] if "/" in name else ""
        # A loader of the tree's own may find a template by any end of its path.
        loose = every if _has_own_loader(self._snapshot) else ()
        tails = {path[-len(name) + cut :] for path in loose for cut in (-1, 0, 1)}
        files = set(map(posixpath.basename, loose))
        is_foreign = any(top in one.foreign_folders for one in dialects_in(self._snapshot))
        slip = slip_for(name, {*names, *(one for one in tails if posixpath.basename(one) in files)})
        if slip or is_foreign or self._is_a_dependencys(top):
            return use.fails(why, slip) if slip else use.unknown()
        is_ours = any(one.startswith(f"{top}/") for one in names)
        return use.fails(why, nearest_to(name, names), is_sure=is_ours) if is_ours or not top else use.unknown()

    def _is_a_dependencys(self, folder: str) -> bool:
        """Whether an application of that name is installed from outside the tree."""
        apps = (one.split(".") for one in _installed(self._snapshot))
        is_installed = any(folder in parts or folder == parts[0].removeprefix("django_") for parts in apps)
        return is_installed and not any(f"/{folder}/" in f"/{path}" for path in self._snapshot.entries)
