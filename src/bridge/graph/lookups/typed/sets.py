"""The files that code parses into a set of templates."""

import posixpath
import re
from collections.abc import Iterator
from functools import partial

from bridge.base.facts.typed import Phrase
from bridge.base.patterns import is_glob, shell_glob_expression
from bridge.graph.lookups.typed.pages import nearest_of
from bridge.graph.lookups.typed.renderer import Renderer
from bridge.graph.lookups.typed.shapes import typed_facts
from bridge.graph.lookups.uses import Lookup, Resolved, Use, slip_for
from bridge.index.document import Document

_MOST_STEPS = 12


class TemplateSets:
    def __init__(self, renderer: Renderer) -> None:
        self._rules = renderer.rules
        self._reader = renderer.reader
        self._pages = renderer.pages
        self._types = renderer.types
        self._files: dict[tuple[str, str], list[str]] = {}

    def loadings(self, document: Document) -> Iterator[Use]:
        if not any(document.has(word.encode()) for word in sorted(self._rules.loading)):
            return
        for call in (one for one in typed_facts(document).calls if one.text in self._rules.loading):
            for given in self._arguments(call):
                word = given.parts[-1] if given.form in ("call", "joined") and given.parts else given
                if self._types.may_be_text(word):
                    yield Use(document, word.offset, word.text, "template", Resolved(partial(self._loading, given)))

    def _arguments(self, call: Phrase) -> list[Phrase]:
        """With the elements of a list that is spread into them."""
        document = self._reader.document(call.path)
        function, found = document.enclosing(call.offset), list[Phrase]()
        for given in call.parts:
            typings = (one for one in typed_facts(document).declared.values() if one.name.text == given.text)
            values = [one.value for one in typings if one.value and function.holds(one.name.offset)]
            is_listed = given.form == "name" and len(values) == 1 and values[0].form == "made"
            found += values[0].parts if is_listed else [given]
        return found

    async def _pattern(self, given: Phrase) -> str:
        """As much of the end of a path as is known."""
        is_joined = given.form == "call" and given.text in self._rules.joining
        pieces: list[str] = []
        for part in reversed(given.parts if is_joined else [given]):
            if len(texts := await self._types.texts(part)) != 1:
                break
            pieces.insert(0, texts[0])
        if not pieces and given.form == "joined" and given.parts[-1].text.startswith("/"):
            pieces = [given.parts[-1].text]
        return re.sub(r"^(?:\.{0,2}/)+", "", posixpath.normpath("/".join(pieces))) if pieces else ""

    def _matching(self, pattern: str, user: str) -> list[str]:
        """The folder that the program runs in is not known, so those nearest to the code count."""
        if (pattern, user) not in self._files:
            snapshot = self._reader.snapshot
            ending = re.compile(rf"(?:^|/){shell_glob_expression(pattern.replace('**', '*'))}$")
            paths = [path for path in snapshot.under("") if ending.search(path) and path not in snapshot.entries]
            # Each match is the pattern below some folder.
            homes = {path: "/".join(path.split("/")[: -1 - pattern.count("/")]) for path in paths}
            nearest = nearest_of(sorted(set(homes.values())), user)
            shallowest = [home for home in nearest if user.startswith(f"{home}/") or not home] or nearest
            self._files[pattern, user] = [path for path in paths if homes[path] in shallowest]
        return self._files[pattern, user]

    async def _loading(self, given: Phrase, use: Use) -> list[Lookup]:
        pattern = await self._pattern(given)
        if not re.search(r"\w", pattern):
            return [use.unknown()]
        if paths := self._matching(pattern, given.path):
            files = [self._reader.document(path).module for path in paths]
            return [use.means(files, is_sure=is_glob(pattern) or not files[1:])]
        if use.document.is_test_at(use.offset):
            return [use.unknown()]
        every, folder = self._reader.snapshot.under(""), posixpath.dirname(pattern)
        slip = slip_for(pattern, {"/".join(path.split("/")[-1 - pattern.count("/") :]) for path in every})
        folders = {f"/{posixpath.dirname(path)}" for path in self._pages.paths}
        is_ours = bool(folder) and any(one.endswith(f"/{folder}") for one in folders)
        return [use.fails(f"no file is named {pattern}", slip) if slip or is_ours else use.unknown()]

    async def _calls_behind(self, phrase: Phrase | None) -> list[Phrase]:
        """Those that made a set, the first one first."""
        calls: list[Phrase] = []
        for _ in range(_MOST_STEPS):
            if not phrase or phrase.form not in ("name", "call"):
                break
            if phrase.form == "name":
                phrase = await self._value_of(phrase)
            elif phrase.text in (*self._rules.loading, *self._rules.passing, *self._rules.naming):
                calls.insert(0, phrase)
                phrase = phrase.parts[0] if phrase.text in self._rules.wrapping and phrase.parts else phrase.of
            else:
                break
        return calls

    async def _value_of(self, name: Phrase) -> Phrase | None:
        """Of a variable that is given only one."""
        if not (typing := await self._types.declaration(name)):
            return None
        document = self._reader.document(typing.name.path)
        function = document.enclosing(typing.name.offset)
        stores = typed_facts(document).stores
        values = [value for to, value in stores if to.text == name.text and function.holds(to.offset)]
        values += [typing.value] if typing.value else []
        return values[0] if len(values) == 1 else None

    async def files_of(self, templates: Phrase | None, *, by_name: bool = False) -> list[str]:
        """With `by_name`, not those that a pattern brings."""
        calls = [one for one in await self._calls_behind(templates) if one.text in self._rules.loading]
        patterns = [await self._pattern(given) for call in calls for given in self._arguments(call)]
        wanted = (one for one in patterns if re.search(r"\w", one) and not (by_name and is_glob(one)))
        return [path for one in wanted for path in self._matching(one, calls[0].path)]

    async def first_of(self, templates: Phrase | None) -> tuple[str, list[str]]:
        """The name of the template that a set executes by itself, and the set's files."""
        calls, paths = await self._calls_behind(templates), await self.files_of(templates)
        for call in reversed([one for one in calls if one.text in self._rules.naming and one.parts]):
            return next(iter(await self._types.texts(call.parts[0])), ""), paths
        given = [one for call in calls if call.text in self._rules.loading for one in self._arguments(call)]
        # The first argument of `ParseFS` is no file, but any later one that is not known may be the first.
        known = [bool(await self._pattern(one)) for one in given]
        is_known = any(known[:1]) or (any(known[1:2]) and calls[0].text in self._rules.loading_from)
        return posixpath.basename(paths[0]) if paths and is_known else "", paths
