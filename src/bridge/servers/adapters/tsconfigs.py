"""Which files a tsconfig.json lists. Any other is in no project, unless a listed file imports it."""

import os
from collections.abc import Callable
from typing import Any, cast

from bridge.base.nested_values import dig, strings
from bridge.base.patterns import path_matcher
from bridge.servers.adapters.manifests import read_json
from bridge.servers.adapters.node_settings import lineage
from bridge.servers.plan import ServerProject

_SCRIPTS = (".js", ".jsx", ".mjs", ".cjs")


def unlisted(project: ServerProject, configuration: str, paths: list[str]) -> list[str]:
    """Those that neither it nor a project that it refers to lists, as tests often are."""
    file = project.file(configuration)
    references = dig(read_json(file), "references")
    named = (dig(each, "path") for each in cast("list[Any]", references if isinstance(references, list) else []))
    places = (os.path.normpath(os.path.join(file, "..", name)) for name in named if isinstance(name, str))
    others = [os.path.join(place, "tsconfig.json") if os.path.isdir(place) else place for place in places]
    tests = [_lists(project, each) for each in (file, *others)]
    return [path for path in paths if not any(lists(path) for lists in tests)]


def _lists(project: ServerProject, file: str) -> Callable[[str], bool]:
    settings = {each: read_json(each) for each in lineage(read_json, file)}

    def patterns(key: str) -> list[str] | None:
        """From the root. Each is written from the folder of the file that has it."""
        for each, own in settings.items():
            if (written := dig(own, key)) is not None:
                places = (os.path.normpath(os.path.join(each, "..", one)) for one in strings(written))
                return [_rooted(path) for path in map(project.launch.roots.relative, places) if path is not None]
        return None

    files, include = patterns("files"), patterns("include")
    if files is None and include is None:
        include = [_rooted(project.launch.roots.relative(os.path.dirname(file)) or "")]
    included, excluded = path_matcher([*(files or ()), *(include or ())]), path_matcher(patterns("exclude") or ())
    takes_scripts = os.path.basename(file) == "jsconfig.json" or any(
        dig(own, "compilerOptions", key) for own in settings.values() for key in ("allowJs", "checkJs")
    )
    return lambda path: (
        bool(included.match(_rooted(path)))
        and not excluded.match(_rooted(path))
        and (takes_scripts or not path.endswith(_SCRIPTS))
    )


def _rooted(path: str) -> str:
    """With a slash in it, a pattern matches only from the root."""
    return f"./{path}".rstrip("/")
