"""Turns texts into vectors, and finds the nearest. Run as a module, this is one worker."""

import sys
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnxruntime  # pyright: ignore[reportMissingTypeStubs]
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation, set_max_threads

from bridge.base.facts.passages import PASSAGE_BITS
from bridge.base.workers import lower_priority, serve
from bridge.features.common.search.embeddings.model import NETWORK, TOKENIZER

_MOST_TOKENS = 96
_SCALE = 254
"""A unit vector's components lie well within a half, so they are stored as bytes at this scale."""
_ROWS_AT_ONCE = 2048


class Encoder:
    def __init__(self, folder: Path) -> None:
        runtime = cast("Any", onnxruntime)
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1
        set_max_threads(1)
        self._session = runtime.InferenceSession(str(folder / NETWORK), options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(folder / TOKENIZER).compile()

    def vector(self, text: str) -> NDArray[np.float32]:
        """The mean over its tokens. Texts go one by one: a batch is no faster on one core, and its padding is waste."""
        ids = np.array([self._tokenizer.encode(text, padding=None, truncation=Truncation(_MOST_TOKENS)).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {one.name: inputs[one.name] for one in self._session.get_inputs()})[0]
        mean = states[0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    def packed(self, texts: list[str]) -> bytes:
        vectors = np.array([self.vector(text) for text in texts])
        return np.clip(np.rint(vectors * _SCALE), -127, 127).astype(np.int8).tobytes()


class _Finder:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._size = len(encoder.vector(""))
        self._vectors: dict[int, NDArray[np.int8]] = {}
        self._passages = np.zeros(0, np.int64)
        self._matrix = np.zeros((0, self._size), np.int8)

    def nearest(self, message: tuple[dict[int, bytes], str, int]) -> list[tuple[int, float]]:
        """The message has the contents whose vectors have come or, if empty, gone; a text; and how many to find."""
        changes, text, most = message
        if changes:
            self._apply(changes)
        asked = self._encoder.vector(text) / _SCALE
        blocks = np.array_split(self._matrix, len(self._matrix) // _ROWS_AT_ONCE + 1)
        similarities = np.concatenate([block.astype(np.float32) @ asked for block in blocks])
        best = np.argsort(-similarities)[:most]
        return list(zip(self._passages[best].tolist(), similarities[best].tolist(), strict=True))

    def _apply(self, changes: dict[int, bytes]) -> None:
        self._vectors |= {key: np.frombuffer(data, np.int8).reshape(-1, self._size) for key, data in changes.items()}
        self._vectors = {content: rows for content, rows in self._vectors.items() if len(rows)}
        numbers = [(content << PASSAGE_BITS) + np.arange(len(rows)) for content, rows in self._vectors.items()]
        self._passages = np.concatenate([self._passages[:0], *numbers])
        self._matrix = np.concatenate([self._matrix[:0], *self._vectors.values()])


if __name__ == "__main__":
    job, folder = sys.argv[1:]
    if job == "embed":
        lower_priority()
        serve(list[str], Encoder(Path(folder)).packed)
    else:
        serve(tuple[dict[int, bytes], str, int], _Finder(Encoder(Path(folder))).nearest)
