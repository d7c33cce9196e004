"""Installs or removes the model that lets `search` and `context` match by meaning.

$ codebridge embeddings install
$ codebridge embeddings install ~/models/all-MiniLM-L6-v2
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from bridge.base.errors import UsageError
from bridge.features.common.search.embeddings import model
from bridge.front import extras
from bridge.front.cli.exits import Exit
from bridge.front.models import install
from bridge.front.models.download import HUB


def add_arguments(parser: ArgumentParser) -> None:
    about = "what to do with the model (default: show)"
    parser.add_argument("action", nargs="?", choices=["show", "install", "remove"], default="show", help=about)
    about = f"for `install`: a folder with {model.NETWORK} and {model.TOKENIZER}, instead of a download"
    parser.add_argument("folder", nargs="?", type=Path, metavar="FOLDER", help=about)


def run(arguments: Namespace) -> int:
    folder = model.model_folder()
    if arguments.folder and arguments.action != "install":
        raise UsageError("only `embeddings install` takes a folder")
    if arguments.action == "install":
        install.check_runtime()
        if not arguments.folder:
            extras.require("embeddings", "huggingface_hub")
        step = (
            f"copying {arguments.folder}"
            if arguments.folder
            else f"downloading {install.REPOSITORY} (24 MB) from {HUB}"
        )
        print(f"{step} to {folder}", flush=True)
        install.install(arguments.folder)
        print("installed: a repository's embeddings are computed in the background, from its next search or index")
    elif arguments.action == "remove":
        print(f"removed {folder}" if install.remove() else "no model is installed")
    elif model.fingerprint():
        print(f"a model is installed in {folder}" + ("" if model.has_runtime() else f", but {model.EXTRA_MISSING}"))
    else:
        print("no model is installed, so search is by words only; `codebridge embeddings install` downloads one")
    return Exit.OK
