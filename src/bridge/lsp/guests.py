"""Scripts and notebooks. A server goes by a file's extension, so each is opened under a name that has the right one."""

from collections.abc import Iterable

from bridge.lsp.launch import Launch
from bridge.model.analysis import Tree

Guests = dict[str, str]
"""By path, the path that the server is told."""


def guests_among(paths: Iterable[str], tree: Tree, launch: Launch) -> Guests:
    languages = ((path, tree.language_of(path)) for path in paths if not launch.serves(path))
    # The word in between keeps `deploy` from standing in for a module `deploy.py`.
    return {
        path: f"{path}.guest{launch.languages[language].extensions[0]}"
        for path, language in languages
        if language and language in launch.languages
    }
