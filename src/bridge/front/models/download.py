"""Downloads from the Hugging Face hub. Only commands that announce it come here, and never a query."""

import os
import tempfile
from pathlib import Path

from bridge.base.errors import BridgeError

HUB = "the Hugging Face hub"


def download(repository: str, name: str, target: Path) -> None:
    """The target appears whole or not at all."""
    from huggingface_hub import hf_hub_download  # pyright: ignore[reportUnknownVariableType]

    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        try:
            os.replace(hf_hub_download(repository, name, local_dir=scratch), target)
        except Exception as error:
            # The hub's client passes on the errors of whichever HTTP library it is built on.
            cause = str(error).partition("\n")[0]
            raise BridgeError(
                f"cannot download {name} of {repository} from {HUB}: {cause} Try again, or name a local copy"
            ) from error
