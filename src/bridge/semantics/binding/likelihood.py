"""What speaks for or against a use that no server could bind: the receiver's name, and what else is called on it."""

import posixpath
import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from bridge.index.assignments import assignments_to
from bridge.index.document import Document, Entity
from bridge.index.modules import module_stem
from bridge.languages.language import standard_names
from bridge.semantics.binding.hierarchy import Hierarchy
from bridge.semantics.binding.occurrences import Occurrence, Receiver
from bridge.semantics.binding.shape import arguments_fit
from bridge.semantics.reader import Reader

_NOISE = frozenset({"base", "abstract", "mixin", "get", "new", "self", "py", ""})
_PROBED = re.compile(rb"(?:has|get)attr\((?:\w+\.)*(\w+),")


class Weight(NamedTuple):
    likelihood: float
    unlikely: bool
    """There is evidence of something else, and none of the symbol."""
    named: bool = False
    """The receiver is named after the symbol's class or module."""


class _Profile(NamedTuple):
    """What the objects that have a symbol are called, and what they can do."""

    own_words: frozenset[str]
    kin_words: frozenset[str]
    members: frozenset[str] | None
    """None where a base outside the tree or `__getattr__` may add any."""
    rivals: list[tuple[Entity, frozenset[str]]]
    """Other classes' members of the same name, each with the words for its class."""
    is_common: bool
    """Something else is known to have the name: another class, or the standard library."""
    nearness: dict[str, float]
    """By file, as far as it has been worked out."""


class Likelihoods:
    def __init__(self, reader: Reader, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self._reader = reader
        self._profiles: dict[Entity, _Profile] = {}
        self._calls_on: dict[tuple[str, str], list[tuple[int, str]]] = {}
        self._clues: dict[Occurrence, tuple[frozenset[str], frozenset[str]]] = {}

    def weigh(self, target: Entity, kin: set[Entity], occurrence: Occurrence) -> Weight:
        """`kin` are the classes that a receiver of the symbol can be declared as."""
        if target not in self._profiles:
            self._profiles[target] = self._profile(target, kin)
        profile, document = self._profiles[target], occurrence.document
        if document.path not in profile.nearness:
            profile.nearness[document.path] = _nearness(target, document)
        score = profile.nearness[document.path]
        if not (receiver := occurrence.receiver):
            return Weight(score + 2, unlikely=False)
        if occurrence not in self._clues:
            self._clues[occurrence] = _words_for(occurrence, receiver), self._other_calls(occurrence, receiver)
        said, others = self._clues[occurrence]
        named = 3 if _meet(said, profile.own_words) else 2 if _meet(said, profile.kin_words) else 0
        language = self._reader.languages[target.language]
        rivals = (
            arguments_fit(rival, occurrence, language)
            for rival, words in profile.rivals
            if not target.is_member or said & words
        )
        shared = len(others & profile.members) / len(others) if others and profile.members is not None else None
        is_rivals = not named and not shared and (target.name in language.builtin_methods or any(rivals))
        is_foreign = shared == 0
        against = ((is_foreign and named < 3) or is_rivals) and not self._is_probed(occurrence, receiver)
        score += named + 3 * (shared or 0) - 3 * is_foreign - 2 * is_rivals
        return Weight(score, unlikely=against and profile.is_common, named=bool(named) and not against)

    def _profile(self, target: Entity, kin: set[Entity]) -> _Profile:
        hierarchy = self._hierarchy
        owner = hierarchy.owner(target)
        module = words(module_stem(target.path))
        namesakes = self._reader.named(target.name, target.path)
        rivals = [(one, _head(up.name)) for one in namesakes if (up := one.parent) and up.is_type and up not in kin]
        if not owner:
            return _Profile(module | {"module", "mod"}, words(target.path), None, rivals, True, {})
        members = frozenset(name for one in kin for name in one.document.member_names(one.declaration.qualified))
        language = self._reader.languages[target.language]
        foreign = {base.written.base for base in hierarchy.foreign_bases(owner)} - language.empty_bases
        is_open = foreign or not members.isdisjoint(language.catch_all_members) or language.scattered_members
        kin_words = module.union(
            *(_head(one.name) for one in kin), *(words(one.name) for one in hierarchy.order(owner))
        )
        is_common = bool(rivals) or (bool(language.models) and target.name in standard_names(language))
        return _Profile(_head(owner.name), kin_words, None if is_open else members, rivals, is_common, {})

    def _other_calls(self, occurrence: Occurrence, receiver: Receiver) -> frozenset[str]:
        """The other methods that are called on a receiver of this name: in the same function, or else in the file."""
        document = occurrence.document
        if receiver.is_call or not receiver.word:
            return frozenset()
        if (key := (document.path, receiver.word)) not in self._calls_on:
            after = (offset + len(receiver.word.encode()) + 1 for offset in document.offsets_of(receiver.word))
            self._calls_on[key] = [(call.offset, call.name) for call in map(document.call_at, after) if call]
        calls, part = self._calls_on[key], occurrence.caller.part
        near = (
            calls[bisect_left(calls, (part.start, "")) : bisect_left(calls, (part.end, ""))] if receiver.is_bare else ()
        )
        return frozenset(
            {name for _, name in near} - {occurrence.name} or {name for _, name in calls} - {occurrence.name}
        )

    def _is_probed(self, occurrence: Occurrence, receiver: Receiver) -> bool:
        """Code that asks an object what it can do expects objects of many classes."""
        document, start = occurrence.document, occurrence.caller.part.start
        probes = _PROBED.finditer(document.near(start, occurrence.offset), start, occurrence.caller.part.end)
        return any(one.start() < occurrence.offset and one[1].decode() == receiver.word for one in probes)


def _words_for(occurrence: Occurrence, receiver: Receiver) -> frozenset[str]:
    """The receiver's name and, for a local variable, the name of what it was last given."""
    document, call = occurrence.document, occurrence.call
    if not receiver.word:  # As `rows[0]`, which is one of the `rows`.
        return words(re.split(r"[\s(\[]", call.receiver)[0].rpartition(".")[2] if call else "")
    is_variable = receiver.is_bare and not receiver.is_call
    given = (
        assignments_to(document, receiver.word, occurrence.caller.part.start, receiver.offset) if is_variable else []
    )
    return words(receiver.word).union(*(words(one.name) for one in given[-1:] if one))


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    return frozenset(split_name(name)) - _NOISE


def split_name(name: str) -> list[str]:
    return [word.lower().removesuffix("s") for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


@lru_cache(maxsize=4096)
def _head(class_name: str) -> frozenset[str]:
    """The noun that instances go by: `cache` for `LocMemCache`, and `set` or `queryset` for `QuerySet`."""
    parts = [word for word in split_name(class_name) if word not in _NOISE]
    return frozenset({*parts[-1:], "".join(parts[-2:]), "".join(word[0] for word in parts)}) - {""}


@lru_cache(maxsize=4096)
def _meet(said: frozenset[str], known: frozenset[str]) -> bool:
    """A word may be cut short, as `op` and `conn` are."""
    return bool(said & known) or any(len(word) > 1 and full.startswith(word) for word in said for full in known)


def _nearness(target: Entity, document: Document) -> float:
    if document.path == target.path:
        return 3
    folder = posixpath.dirname(target.path)
    shared = len(posixpath.commonpath([folder, document.path])) / len(folder) if folder else 0
    mentions_class = document.has((target.parent or target).name.encode()) and target.is_member
    return shared + 1.5 * mentions_class + 0.5 * bool(words(document.path) & words(module_stem(target.path)))
