"""Splits code and questions into the same words."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, cast

import Stemmer  # pyright: ignore[reportMissingModuleSource]

_LONGEST = 64
_REMEMBERED = 200_000
_SPACED = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else ord(" ") for byte in range(256))
# Chinese, Japanese and Thai are written without spaces, so there each pair of characters is a word.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_PIECE = re.compile(rf"[{_UNSPACED}]+|[A-Z]+s?(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z{_UNSPACED}]+|\d+")
_IS_UNSPACED = re.compile(rf"[{_UNSPACED}]").match
_IS_FILLER = re.compile(
    "an|and|are|as|at|be|been|being|but|by|can|could|did|do|does|for|from|had|has|have|how|if|in|into|is|it|its|of|on|"
    "or|our|self|should|so|than|that|the|their|them|then|there|these|they|this|those|to|was|we|were|what|when|where|"
    "which|while|who|why|will|with|would|you|your|[a-z0-9]"
).fullmatch
_ABBREVIATIONS = {
    "addr": "address", "arg": "argument", "attr": "attribute", "buf": "buffer", "cfg": "configuration",
    "char": "character", "cmd": "command", "col": "column", "config": "configuration", "conn": "connection",
    "ctx": "context", "db": "database", "dict": "dictionary", "dir": "directory", "dst": "destination",
    "env": "environment", "err": "error", "exc": "exception", "expr": "expression", "fmt": "format",
    "func": "function", "idx": "index", "img": "image", "init": "initialize", "len": "length", "lib": "library",
    "max": "maximum", "min": "minimum", "msg": "message", "num": "number", "obj": "object", "opt": "option",
    "param": "parameter", "pkg": "package", "pos": "position", "prev": "previous", "ref": "reference",
    "repo": "repository", "req": "request", "resp": "response", "str": "string", "tb": "traceback",
    "temp": "temporary", "tmp": "temporary", "val": "value", "var": "variable",
}  # fmt: skip


class _Words(dict[bytes, tuple[str, ...]]):
    """The words of each identifier: its pieces, stemmed, and the whole if it has several."""

    def __missing__(self, identifier: bytes) -> tuple[str, ...]:
        if len(self) > _REMEMBERED:
            self.clear()
        pieces = [piece.lower() for piece in _pieces(identifier.decode(errors="replace"))]
        kept = [piece for piece in pieces if not _IS_FILLER(piece)]
        whole = ["".join(pieces)] if len(pieces) > 1 else []
        stems = _stems([word for word in kept + whole if len(word) <= _LONGEST])
        words = self[identifier] = tuple(_FULL_STEMS.get(stem, stem) for stem in stems)
        return words


def _pieces(identifier: str) -> Iterator[str]:
    for piece in _PIECE.findall(identifier):
        if _IS_UNSPACED(piece):
            yield from (piece[start : start + 2] for start in range(max(len(piece) - 1, 1)))
        else:
            yield piece


_stems: Callable[[list[str]], list[str]] = cast("Any", Stemmer).Stemmer("english", 0).stemWords
_FULL_STEMS = dict(zip(_stems(list(_ABBREVIATIONS)), _stems(list(_ABBREVIATIONS.values())), strict=True))
_words = _Words()


def words_in(text: bytes) -> Iterator[str]:
    return chain.from_iterable(map(_words.__getitem__, text.translate(_SPACED).split()))


def words_of(text: str) -> list[str]:
    return list(words_in(text.encode(errors="replace")))


def spoken(text: str) -> str:
    """Code as plain words, for a model that was trained on prose."""
    return " ".join(_PIECE.findall(text))


def whole_word(identifier: str) -> str:
    """The one word that stands for all of an identifier, or "" if it has none."""
    return "".join(words_of(identifier)[-1:])
