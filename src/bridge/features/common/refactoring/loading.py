"""Whether files that import each other can still be loaded, whichever of them a program starts from."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatch
from functools import cache
from typing import NamedTuple

from bridge.base.spans import in_spans
from bridge.features.common.refactoring.draft import Draft
from bridge.features.common.refactoring.modules import file_of, module_in, module_uses
from bridge.index.document import Document
from bridge.languages.editing import STAR, Wanted
from bridge.languages.layout import Extent, Layout
from bridge.semantics.binding.imports import Imports
from bridge.semantics.binding.module_uses import imports_in
from bridge.semantics.texts import text_files

_NOT_STARTED = -1


class LoadStep(NamedTuple):
    """At an offset a file loads another, or needs one of that file's names."""

    offset: int
    file: str
    name: str = ""
    is_early: bool = False
    """It happens before any of the file's code runs."""


class LoadFailure(NamedTuple):
    path: str
    step: LoadStep


class Loading:
    def __init__(self, tree: Draft) -> None:
        """`tree` is only read."""
        self._tree = tree
        self._steps = cache(self._steps_of)
        self._is_set = cache(self._finds_setting)
        self.imported = cache(self._imported)

    def _imported(self, path: str) -> list[str]:
        """At least the files that it loads, by the index alone."""
        snapshot, document = self._tree.snapshot, self._tree.document(path)
        language = self._tree.reader.languages[document.language]
        own = (
            one for one in imports_in(snapshot, path) if not any(up.is_callable for up in document.around(one.offset))
        )
        files = [file for one in own for file in one.files[:1]]
        return list(
            dict.fromkeys([*files, *(up for file in files for up in language.packages_run(snapshot, path, file))])
        )

    def reached_from(self, start: str) -> dict[str, list[str]]:
        """The files that it leads to, each with those of them that import it."""
        reached, users = [start], dict[str, list[str]]()
        for path in reached:
            for file in self.imported(path):
                reached += [file] * (file not in users and file != start)
                users.setdefault(file, []).append(path)
        return users

    def ring_around(self, start: str) -> list[str]:
        """The files that it leads to and that lead back to it."""
        users = self.reached_from(start)
        ring = list(users.get(start, ()))
        for path in ring:
            ring += [one for one in users.get(path, ()) if one not in ring]
        return ring

    def failure(self, entry: str, ring: set[str]) -> LoadFailure | None:
        tree = self._tree
        packages = list(tree.reader.languages[tree.document(entry).language].packages_run(tree.snapshot, "", entry))
        done: dict[str, float] = {}
        # Not by recursion, since a chain of imports can be long.
        stack = [("", iter([LoadStep(0, one) for one in (*reversed(packages), entry)]))]
        while stack:
            path, steps = stack[-1]
            if not (step := next(steps, None)):
                done[stack.pop()[0]] = float("inf")
                continue
            done[path] = _NOT_STARTED if step.is_early else step.offset
            if step.file not in ring:
                continue
            if (
                step.name
                and step.file != path
                and done.get(step.file, _NOT_STARTED) < self._ready_at(step.file, step.name)
            ):
                return LoadFailure(path, step)
            if not step.name and step.file not in done:
                done[step.file] = _NOT_STARTED
                stack.append((step.file, iter(self._steps(step.file))))
        return None

    def _ready_at(self, path: str, name: str) -> int:
        layout, editor = self._tree.layout(path), self._tree.editor(path)
        places = layout.bindings(name)
        if editor.form_of(layout) == "call":
            places = [one.start for one in layout.spans("export_list")]
        elif not places or layout.starting("hoisted", places[0]):
            return _NOT_STARTED
        statement = layout.statement_at(places[0]) if places else None
        return _NOT_STARTED if not statement else places[0] + 1 if layout.covers("block", places[0]) else statement.end

    def _steps_of(self, path: str) -> list[LoadStep]:
        tree = self._tree
        layout, editor, steps = tree.layout(path), tree.editor(path), list[LoadStep]()
        language, running = tree.reader.languages[tree.document(path).language], _running_at_load(layout)
        for item in tree.imports(path):
            start, wanted = item.extent.start, item.wanted
            if (
                wanted.is_type
                or wanted.form == "awaited"
                or layout.covers("later", start)
                or layout.covers("main", start)
                or self._is_erased(layout, wanted)
            ):
                continue
            inner = module_in(tree, path, item)
            file, is_early = (
                inner[1] if inner else file_of(tree, path, wanted.module),
                editor.hoists_imports and wanted.form != "call",
            )
            if file not in tree.snapshot.entries:
                continue
            packages = reversed(list(language.packages_run(tree.snapshot, path, file)))
            steps += [LoadStep(start, one, "", is_early) for one in (*packages, file)]
            if inner or wanted.member == STAR or wanted.form == "export":
                continue
            if not is_early:
                steps.append(LoadStep(start, file, wanted.member))
            elif uses := [at for use in layout.uses_of(wanted.local) if (at := running(use.offset)) is not None]:
                steps += self._declaring(min(uses), file, wanted.member)
        for use in module_uses(tree, path):
            if use.member and (at := running(use.extent.start)) is not None:
                steps += (
                    self._declaring(at, use.file, use.member.name)
                    if editor.hoists_imports
                    else [LoadStep(at, use.file, use.member.name)]
                )
        return sorted(steps, key=lambda one: (not one.is_early, one.offset))

    def _is_erased(self, layout: Layout, wanted: Wanted) -> bool:
        """A compiler leaves out an import that only types use, unless it is set not to."""
        editor, types = self._tree.editor(layout.document.path), layout.document.facts.type_spans
        uses = layout.uses_of(wanted.local) if editor.keeps_imports and wanted.form == "import" else ()
        is_for_types = bool(uses) and all(in_spans(types, one.offset) for one in uses)
        return is_for_types and not any(self._is_set(*one) for one in editor.keeps_imports)

    def _finds_setting(self, files: str, word: str) -> bool:
        settings = (path for path in text_files(self._tree.snapshot) if fnmatch(posixpath.basename(path), files))
        return any(self._tree.document(path).has(word.encode()) for path in settings)

    def _declaring(self, offset: int, file: str, name: str) -> Iterator[LoadStep]:
        """Through the files that only hand it on. A function that is called needs what it uses, too."""
        tree = self._tree
        for one in (
            Imports(tree.reader).members(tree.document(file).module, name)[:1] if file in tree.snapshot.entries else ()
        ):
            layout = tree.layout(one.path)
            if not tree.editor(one.path).is_type(one):
                yield LoadStep(offset, one.path, one.name)
            used = layout.free_in(Extent(one.part.start, one.part.end)) if one.is_callable else ()
            yield from (
                LoadStep(offset, one.path, use.name)
                for use in used
                if not any(layout.covers("import", at) for at in layout.bindings(use.name))
                and not in_spans(layout.document.facts.type_spans, use.offset)
            )


def acts_of(layout: Layout) -> list[Extent]:
    """The statements that are there for their effect, whenever the file is loaded."""
    return [one for one in layout.spans("acts") if not layout.covers("main", one.start)]


def is_lazily_annotated(document: Document) -> bool:
    return bool(re.search(rb"(?m)^from __future__ import .*\bannotations\b", document.data))


def _running_at_load(layout: Layout) -> Callable[[int], int | None]:
    """Gives the offset at which the code at another runs while the file is loaded, if it does."""
    document = layout.document
    is_lazy = is_lazily_annotated(document)

    def is_direct(offset: int) -> bool:
        is_only_a_type = in_spans(document.facts.type_spans, offset) and (is_lazy or document.is_prose(offset))
        is_listed = layout.covers("export_list", offset) and not document.has(b"module.exports")
        return not (
            is_only_a_type or is_listed or any(layout.covers(kind, offset) for kind in ("later", "main", "for_types"))
        )

    called: dict[Extent, int] = {}
    waiting = [(one.offset, one) for one in layout.names if document.call_at(one.offset) and is_direct(one.offset)]
    for at, use in waiting:
        for statement in filter(None, map(layout.statement_at, layout.bindings(use.name))):
            if statement not in called and not layout.covers("import", statement.start):
                called[statement] = at
                waiting += [(at, one) for one in layout.free_in(statement) if document.call_at(one.offset)]

    def running(offset: int) -> int | None:
        statement = layout.statement_at(offset)
        return (
            offset
            if is_direct(offset)
            else called.get(statement)
            if statement and not in_spans(document.facts.type_spans, offset)
            else None
        )

    return running


def first_run(layout: Layout, offsets: Iterable[int]) -> int | None:
    """The offset at which the first of some places runs while the file is loaded."""
    running = _running_at_load(layout)
    return min((at for offset in offsets if (at := running(offset)) is not None), default=None)
