"""Where the embedding model is installed."""

import os
from importlib.util import find_spec
from pathlib import Path

from bridge.base.folders import data_folder

NETWORK = "model.onnx"
TOKENIZER = "tokenizer.json"
FINGERPRINT = "fingerprint"
"""A digest of the other two files. It is written last, so a model that has one is whole."""

EXTRA_MISSING = (
    "the `embeddings` extra is not installed; in codebridge's source folder, run pip install '.[embeddings]'"
)


def model_folder() -> Path:
    return Path(data_folder(), "models", "embeddings")


def fingerprint() -> str:
    """Empty if no model is installed."""
    try:
        return os.fsdecode((model_folder() / FINGERPRINT).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return ""


def installation() -> int:
    """Changes with each install, even of the same model."""
    try:
        return (model_folder() / FINGERPRINT).stat().st_mtime_ns
    except FileNotFoundError:
        return 0


def has_runtime() -> bool:
    return all(map(find_spec, ("numpy", "onnxruntime", "tokenizers")))
