"""The declared types and the expressions of a file, from its language's `types` query."""

from collections import defaultdict
from functools import cache
from typing import get_args

from tree_sitter import Node

from bridge.base.facts.typed import Phrase, PhraseForm, TypedFacts, Typing
from bridge.syntax import grammars
from bridge.syntax.parsing import OutOfTime, parse_plainly
from bridge.syntax.patterns import Match, Matches, Patterns

_SAME = "same"
"""The capture of what only wraps its `of`. It overrules a form."""


@cache
def _patterns(language: str) -> Patterns:
    return Patterns(grammars.language_of(language), grammars.query_text(language, "types"), {})


@cache
def has_types(language: str) -> bool:
    return language in grammars.query_names("types")


def extract_typed(language: str, path: str, data: bytes) -> TypedFacts:
    if not has_types(language):
        return TypedFacts()
    found = Matches(data)
    try:
        found.search(_patterns(language), parse_plainly(grammars.load(language), data))
    except OutOfTime:  # The index refused the file too, and that is already a gap.
        return TypedFacts()
    return _TypedReader(path, found).facts()


class _TypedReader:
    def __init__(self, path: str, found: Matches) -> None:
        self._path = path
        self._found = found
        self._phrases: dict[int, Phrase] = {}
        # Inner nodes come first, so that no depth of nesting needs recursion.
        forms = [(node, form, match) for form in get_args(PhraseForm) for node, match in self._merged(form)]
        wrappers = [(node, None, match) for node, match in self._merged(_SAME)]
        for node, form, match in sorted([*forms, *wrappers], key=lambda one: one[0].descendant_count):
            self._phrases[node.id] = self._read(node, form, match) if form else self._phrase(match["of"][0])

    def _merged(self, capture: str) -> list[tuple[Node, Match]]:
        """Each captured node, with all that its matches captured."""
        merged: defaultdict[Node, Match] = defaultdict(dict)
        for _, match in self._found.each(capture):
            own = merged[match[capture][0]]
            for name, nodes in match.items():
                own.setdefault(name, []).extend(nodes)
        return list(merged.items())

    def _read(self, node: Node, form: PhraseForm, match: Match) -> Phrase:
        word = match.get("word", [node])[0]
        children = (child for holder in match.get("parts", ()) for child in holder.named_children)
        parts = self._all([*match.get("part", ()), *(child for child in children if not child.is_extra)])
        text = self._found.unquoted_text(word) if form in ("text", "name", "call") else ""
        offset = self._found.unquoted(word)[0] if form == "text" else word.start_byte
        return Phrase(self._path, form, offset, text, self._first(match, "of"), parts)

    def _phrase(self, node: Node) -> Phrase:
        return self._phrases.get(node.id) or Phrase(self._path, "other", node.start_byte)

    def _all(self, nodes: list[Node]) -> tuple[Phrase, ...]:
        return tuple(map(self._phrase, sorted(set(nodes), key=lambda node: node.start_byte)))

    def _first(self, match: Match, capture: str) -> Phrase | None:
        return self._phrase(match[capture][0]) if match.get(capture) else None

    def facts(self) -> TypedFacts:
        found, facts = self._found, TypedFacts()
        for node, match in self._merged("declared"):
            single = [self._first(match, capture) for capture in ("type", "value", "each")]
            marks, parameters, bases = (self._all(match.get(one, [])) for one in ("mark", "parameter", "base"))
            typing = Typing(self._phrase(node), single[0], single[1], single[2], marks, parameters, bases)
            facts.declared[node.start_byte] = typing
        calls = {one: None for one in self._phrases.values() if one.form in ("call", "made")}
        facts.calls = sorted(calls, key=lambda one: one.offset)
        closures = found.spans("closure")
        returned = self._all([node for node in found.nodes("returned") if not node.is_extra])
        facts.returned = [one for one in returned if not any(start <= one.offset < end for start, end in closures)]
        facts.stores = [(self._phrase(node), self._phrase(own["value"][0])) for node, own in self._merged("stored")]
        return facts
