"""What a sentence asks for: its words, how much each matters, and the names that it spells out."""

import re
from itertools import pairwise
from typing import NamedTuple

from bridge.base.errors import UsageError
from bridge.features.common.search.words import whole_word, words_of

_MOST_WORDS = 60
_TERSE_WORDS = 3
_ASIDE = 0.3
_JOINED = 0.7
_QUOTED = re.compile(r"`+([^`\n]+)`+")
_DOTTED = re.compile(r"[^\W\d][\w$]*(?:(?:\.|::|#|->)[^\W\d][\w$]*)*(\()?")
_PATH = re.compile(r"(?<![\w./-])[\w./-]+\.[a-z]\w{0,5}\b")
_CODE_LIKE = re.compile(r"_|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\.|::|#|->|\(")
# `parser: …`, `[parser] …` and `fix(parser): …`
_TOPIC = re.compile(r"\s*(?:\w+\(([^()]+)\)!?:|\[([^\[\]]+)\]|([\w./-]+(?:, ?[\w./-]+)*):\s)")
# These say what is to be done to the code, not which code.
_ASIDES = frozenset(
    words_of(
        "add allow also avoid better bug cause change chore code correct correctly don doesn ensure feat fix function "
        "implement improve incorrect instead issue longer make method more need no not now only perf possible prevent "
        "properly refactor regression remove some support unneeded unnecessary use using work wrong"
    )
)


class Question(NamedTuple):
    text: str
    words: dict[str, float]
    """With their weights."""
    joined: dict[str, float]
    """Neighbouring words as one, as code would write them: `cachekey` of "cache key"."""
    names: list[tuple[str, ...]]
    """What is quoted or shaped like code, each split at its dots."""
    paths: list[str]
    """What is shaped like the end of a file's path."""
    topic: frozenset[str]
    """The words of a prefix that names a part of the code."""
    is_terse: bool


def question_of(text: str) -> Question:
    if not text.strip():
        raise UsageError("the question is empty; say what the code does, in a few words")
    found = list(dict.fromkeys(words_of(text)))[:_MOST_WORDS]
    is_terse = len(text.split()) <= _TERSE_WORDS
    words = {word: _ASIDE if word in _ASIDES and not is_terse else 1.0 for word in found}
    plain = re.findall(r"[^\W_]+", text)[:_MOST_WORDS]
    pairs = (whole_word(f"{first}_{second}") for first, second in pairwise(plain))
    topic = _TOPIC.match(text)
    return Question(
        text,
        words,
        {pair: _JOINED for pair in pairs if pair and pair not in words},
        _names(text),
        [path.removeprefix("./") for path in _PATH.findall(text)][:_MOST_WORDS],
        frozenset(words_of(" ".join(filter(None, topic.groups())))) - _ASIDES if topic else frozenset(),
        is_terse,
    )


def _names(text: str) -> list[tuple[str, ...]]:
    quoted = [match[0] for span in _QUOTED.findall(text) for match in _DOTTED.finditer(span)]
    shaped = [match[0] for match in _DOTTED.finditer(text) if _CODE_LIKE.search(match[0]) or match[0] == text.strip()]
    names = (tuple(re.findall(r"[\w$]+", name)) for name in quoted + shaped)
    return list(dict.fromkeys(names))[:_MOST_WORDS]
