"""Installs the embedding model, from its hub or from a folder."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.features.common.search.embeddings.model import (
    EXTRA_MISSING,
    FINGERPRINT,
    NETWORK,
    TOKENIZER,
    has_runtime,
    model_folder,
)
from bridge.front.models import download as hub

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", f"onnx/{NETWORK}", NETWORK)


def check_runtime() -> None:
    if not has_runtime():
        raise UsageError(EXTRA_MISSING)


def install(source: Path | None) -> None:
    """A model that does not work leaves the installed one as it is."""
    target = model_folder()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        staged = Path(scratch, "staged")
        staged.mkdir()
        for name, choices in ((NETWORK, _NETWORKS), (TOKENIZER, (TOKENIZER,))):
            if source:
                shutil.copyfile(_first_in(source, choices), staged / name)
            else:
                hub.download(REPOSITORY, choices[0], staged / name)
        _try_out(staged, str(source or REPOSITORY))
        digest = hashlib.sha256(b"".join((staged / name).read_bytes() for name in (NETWORK, TOKENIZER)))
        (staged / FINGERPRINT).write_text(digest.hexdigest()[:16])
        remove()
        staged.rename(target)


def remove() -> bool:
    """Whether there was a model."""
    if found := model_folder().is_dir():
        shutil.rmtree(model_folder())
    return found


def _first_in(folder: Path, names: tuple[str, ...]) -> Path:
    for name in names:
        if (folder / name).is_file():
            return folder / name
    raise UsageError(f"{folder} has no {names[-1]}; name a folder with the {NETWORK} and {TOKENIZER} of a text encoder")


def _try_out(folder: Path, origin: str) -> None:
    from bridge.features.common.search.embeddings.encoder import Encoder

    try:
        Encoder(folder).packed(["a test"])
    except Exception as error:
        # ONNX Runtime's errors have no base class of their own.
        raise UsageError(f"{origin} is not a text encoder that can be used: {error}") from error
