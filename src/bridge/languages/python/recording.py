"""How Python's recorder gets into a process, and the ways in which Python code keeps results."""

import os
import re
from collections.abc import Mapping, Sequence

from bridge.index.document import Entity
from bridge.languages.recording import FOLDER_VARIABLE, Recorder

_STARTUP = os.path.join(os.path.dirname(__file__), "recorder", "startup")
_SETTINGS = (
    "pyproject.toml", "setup.cfg", "setup.py", "tox.ini", "tox.toml", "pytest.ini", ".pytest.ini", "pytest.toml",
    "requirements*.txt", "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock", "environment.yml", ".python-version",
)  # fmt: skip
_CACHE_WORD = re.compile(r"cache|memo(?!ry)|singleton|reify|lazy|once", re.IGNORECASE)
_NAMED_AS_CACHE = re.compile(r"\b(?!clear|invalidate|ignore)\w*(?:cache|memoi[sz]|singleton)\w*", re.IGNORECASE)
_COMMENT_LINE = re.compile(r"^\s*#.*", re.MULTILINE)
_REBOUND = re.compile(r"^\s*(?:global|nonlocal) ([\w, ]+)", re.MULTILINE)
# An annotation such as `x: List[int] = []` stores nothing in `List`.
_FILLED = re.compile(r"(?<![\w.])(?<!\w: )(\w+)([\w.]*)(?:\[.*\]\s*=(?!=)|\.(?:setdefault|append|extend|add|update)\()")
_SET = re.compile(r"(?<![\w.])(\w+)(?:\(self\))?[\w.]*\.(\w+)\s*(?::[^=\n]+)?=(?!=)")
_PLAIN_MARKS = frozenset({"staticmethod", "classmethod", "property", "setter", "override", "contextmanager"})


def _variables(own: Mapping[str, str]) -> dict[str, str]:
    def joined(separator: str, *parts: str) -> str:
        return separator.join(filter(None, parts))

    # Tox drops the variables that it is not told to pass. Its sections have other names in TOML.
    names = ("PYTHONPATH", FOLDER_VARIABLE)
    overrides = (f"{section}.pass_env+={name}" for section in ("testenv", "env_run_base") for name in names)
    return {
        "PYTHONPATH": joined(os.pathsep, _STARTUP, own.get("PYTHONPATH", "")),
        "TOX_OVERRIDE": joined(";", own.get("TOX_OVERRIDE", ""), *overrides),
        "TOX_TESTENV_PASSENV": joined(" ", own.get("TOX_TESTENV_PASSENV", ""), *names),
    }


def _whole_suite(words: Sequence[str]) -> Sequence[str]:
    """The interpreter, and `-m pytest`, `-m unittest` or `manage.py test`."""
    return words[:3]


def _is_cached(function: Entity) -> bool:
    return any(map(_CACHE_WORD.search, function.declaration.decorators))


def _stores_in(function: Entity) -> set[str]:
    """It errs towards more, which only leaves more tests to the static graph."""
    head = function.document.text(function.part.offset, function.declaration.body)
    body = function.document.text(function.declaration.body, function.part.end)
    body = _COMMENT_LINE.sub("", body)

    def outlasts(name: str) -> bool:
        if name in ("self", "cls"):
            return name == "cls" or function.kind != "constructor"
        is_parameter = re.search(rf"\b{name}\b(?!\s*(?::[^=,]+)?=\s*[\[{{])", head)
        return not (is_parameter or re.search(rf"(?<![\w.]){name}\s*(?::[^=\n]+)?=(?!=)|\b(?:as|for) {name}\b", body))

    def is_set_lazily(name: str, member: str) -> bool:
        is_tested = re.search(rf"(?:\bif\b|\bor\b|\breturn\b|attr\().*\b{member}\b", body)
        return outlasts(name) and bool(name != "self" or is_tested)

    filled = {found[2].rpartition(".")[2] or found[1] for found in _FILLED.finditer(body) if outlasts(found[1])}
    members = {found[2] for found in _SET.finditer(body) if is_set_lazily(*found.groups())}
    rebound = {name.strip() for names in _REBOUND.findall(body) for name in names.split(",")}
    return {*filled, *members, *rebound, *_NAMED_AS_CACHE.findall(body)}


def _may_be_replaced(function: Entity) -> bool:
    return not _PLAIN_MARKS.issuperset(function.marks)


RECORDER = Recorder(
    "python",
    "pytest and unittest on Python 3.9 or later",
    (".py",),
    _SETTINGS,
    _variables,
    _whole_suite,
    _is_cached,
    _stores_in,
    _may_be_replaced,
)
