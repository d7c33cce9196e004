"""The tokenizer that the benchmark counts with."""

import math
import re
import sys
from collections.abc import Callable
from pathlib import Path

from bridge.base import tokens
from bridge.base.errors import UsageError
from bridge.base.folders import data_folder
from bridge.front import extras
from bridge.front.models import download as hub

DEFAULT = "HuggingFaceTB/SmolLM2-135M-Instruct"
"""An open byte-pair vocabulary that knows code. GPT-2's would charge files for each space of indentation."""

ESTIMATE = "estimate"
"""Stands for the tokenizer's name in a report that was counted without one."""
EXTRA = "benchmark"

_FILE = "tokenizer.json"
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


def chosen_counter(name: str | None) -> tuple[str, Callable[[str], int]]:
    """With its name. The estimate stands in only for the default, never for a tokenizer that the user named."""
    if name is not None:
        return name, token_counter(name)
    if extras.installed("tokenizers") and (_download_path(DEFAULT).is_file() or extras.installed("huggingface_hub")):
        return DEFAULT, token_counter(DEFAULT)
    return ESTIMATE, lambda text: math.ceil(tokens.estimate(text))


def token_counter(name: str) -> Callable[[str], int]:
    """Of a `tokenizer.json`, or of a model on the hub, whose tokenizer is downloaded once."""
    extras.require(EXTRA, "tokenizers")
    from tokenizers import Tokenizer

    file = _file_of(name)
    try:
        tokenizer = Tokenizer.from_file(file).compile()
    except (ValueError, OSError) as error:
        raise UsageError(f"{file} is not a tokenizer: {error}; pass --tokenizer with a {_FILE}") from error
    return lambda text: len(tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None))


def _file_of(name: str) -> Path:
    if Path(name).is_file():
        return Path(name)
    if not _REPOSITORY.fullmatch(name) or name.endswith(".json"):
        raise UsageError(f"--tokenizer: {name} is neither a file nor a model's name, such as {DEFAULT}")
    file = _download_path(name)
    if not file.is_file():
        extras.require(EXTRA, "huggingface_hub")
        print(f"downloading the tokenizer of {name} from {hub.HUB} to {file}", file=sys.stderr)
        hub.download(name, _FILE, file)
    return file


def _download_path(name: str) -> Path:
    return Path(data_folder(), "models", "tokenizers", name, _FILE)
