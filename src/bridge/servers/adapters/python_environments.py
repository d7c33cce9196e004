"""Finds a Python project's environment from folders alone. Nothing is run."""

import base64
import hashlib
import os
import re
import sys
from glob import escape, glob
from urllib.parse import unquote, urlsplit

from bridge.base.environment import expand_home, named_folder
from bridge.base.nested_values import dig
from bridge.base.worktrees import in_main_checkout, repository_around
from bridge.servers import disk
from bridge.servers.adapters.manifests import read_json, read_toml

_USUAL_NAMES = (".venv", "venv", "env", ".env", ".conda", os.path.join(".pixi", "envs", "default"))
_CONDA_REGISTRY = os.path.join("~", ".conda", "environments.txt")


def find_environment(project: str) -> str | None:
    """A linked worktree that has none borrows the main checkout's."""
    return own_environment(project) or ((twin := in_main_checkout(project)) and own_environment(twin)) or None


def own_environment(project: str) -> str | None:
    places = (*_inside(project), *_poetry(project), *_conda(project))
    return next((place for place in places if _is_environment(place) and site_packages(place)), None)


def signs_of_change(project: str) -> list[str]:
    """What is written when the project gains an environment, or one to borrow."""
    return [sign for folder in (project, in_main_checkout(project)) if folder for sign in _signs(folder)]


def _signs(project: str) -> list[str]:
    markers = [os.path.join(project, name, mark) for name in _USUAL_NAMES for mark in ("pyvenv.cfg", "conda-meta")]
    if os.path.exists(os.path.join(project, "poetry.lock")):
        markers.append(_poetry_home())
    if _conda_name(project):
        markers.append(expand_home(_CONDA_REGISTRY))
    return markers


def site_packages(environment: str) -> list[str]:
    patterns = (os.path.join("lib", "p*", "site-packages"), os.path.join("Lib", "site-packages"))
    return sorted({os.path.realpath(each) for end in patterns for each in glob(os.path.join(escape(environment), end))})


def editable_folders(environment: str) -> list[str]:
    """Those that `.pth` files add."""
    lists = (file for folder in site_packages(environment) for file in glob(os.path.join(escape(folder), "*.pth")))
    return [line for file in sorted(lists) for line in disk.read_text(file).splitlines() if os.path.isabs(line)]


def worktree_sources(environment: str, project: str) -> dict[str, str]:
    """By each folder of the main checkout that a borrowed environment takes code from, the worktree's."""
    top = repository_around(project)
    if not (main := in_main_checkout(top)):
        return {}
    # PEP 610 has these say which folder a package was installed from.
    records = (glob(os.path.join(escape(one), "*.dist-info", "direct_url.json")) for one in site_packages(environment))
    urls = (urlsplit(str(dig(read_json(file), "url"))) for files in records for file in sorted(files))
    projects = [unquote(url.path).lstrip("/" * (os.name == "nt")) for url in urls if url.scheme == "file"]
    sources = (source if os.path.isdir(source := os.path.join(one, "src")) else one for one in projects)
    folders = (os.path.realpath(one) for one in (*editable_folders(environment), *filter(os.path.isdir, sources)))
    own = (one for one in folders if repository_around(one) == main and "site-packages" not in one.split(os.sep))
    return {one: os.path.normpath(os.path.join(top, os.path.relpath(one, main))) for one in own}


def _is_environment(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "pyvenv.cfg")) or os.path.isdir(os.path.join(folder, "conda-meta"))


def _inside(project: str) -> list[str]:
    others = glob(os.path.join("*", "pyvenv.cfg"), root_dir=project, include_hidden=True)
    return [os.path.join(project, name) for name in (*_USUAL_NAMES, *sorted(map(os.path.dirname, others)))]


def _poetry_home() -> str:
    usual = {
        "darwin": "~/Library/Caches/pypoetry",
        "win32": os.path.join(named_folder("LOCALAPPDATA", "~/AppData/Local"), "pypoetry", "Cache"),
    }.get(sys.platform, os.path.join(named_folder("XDG_CACHE_HOME", "~/.cache"), "pypoetry"))
    return named_folder("POETRY_VIRTUALENVS_PATH", os.path.join(named_folder("POETRY_CACHE_DIR", usual), "virtualenvs"))


def _poetry(project: str) -> list[str]:
    """Poetry names an environment NAME-HASH-pyVERSION, where the hash is that of the project's path."""
    manifest = read_toml(os.path.join(project, "pyproject.toml"))
    if dig(manifest, "tool", "poetry") is None and not os.path.exists(os.path.join(project, "poetry.lock")):
        return []
    digest = base64.urlsafe_b64encode(hashlib.sha256(os.fsencode(os.path.normcase(project))).digest()).decode()[:8]
    return sorted(glob(os.path.join(escape(_poetry_home()), f"*-{digest}-py*")), reverse=True)


def _conda_name(project: str) -> str | None:
    text = "".join(disk.read_text(os.path.join(project, name)) for name in ("environment.yml", "environment.yaml"))
    match = re.search(r"^name: *['\"]?([\w.-]+)", text, re.MULTILINE)
    return match[1] if match else None


def _conda(project: str) -> list[str]:
    name = _conda_name(project)
    known = disk.read_text(expand_home(_CONDA_REGISTRY)).splitlines() if name else []
    return [folder for folder in known if os.path.basename(folder) == name]
