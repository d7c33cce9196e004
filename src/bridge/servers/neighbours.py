"""Scripts that share a package with components. Only a server that can read those can follow imports of them."""

import posixpath
from collections.abc import Collection, Iterable, Sequence

from bridge.base.config import Config

_PACKAGE_FILE = "package.json"


def package_of(path: str, folders: Collection[str]) -> str:
    """The nearest of the folders around a file, or else the root."""
    folder = posixpath.dirname(path)
    while folder not in folders and folder != (parent := posixpath.dirname(folder)):
        folder = parent
    return folder


def packages_with(paths: Iterable[str], folders: Collection[str]) -> set[str]:
    return {package_of(path, folders) for path in paths}


class Neighbours:
    def __init__(self, config: Config, paths: Sequence[str]) -> None:
        self._config = config
        self._servers: dict[tuple[str, str], str] = {}
        """By family and package."""
        self._folders: set[str] = set()
        for name, language in config.languages.items():
            wanted = language.server and language.neighbours_server
            if wanted and (own := [path for path in paths if path.endswith(language.extensions)]):
                self._folders = {posixpath.dirname(path) for path in paths if posixpath.basename(path) == _PACKAGE_FILE}
                for package in packages_with(own, self._folders):
                    self._servers[config.family_of(name), package] = language.neighbours_server

    def server_for(self, path: str, language: str) -> str | None:
        """The server that stands in for the language's own in this file, if any."""
        table = self._config.languages[language]
        if not self._servers or not table.server or table.neighbours_server:
            return None
        return self._servers.get((self._config.family_of(language), package_of(path, self._folders)))
