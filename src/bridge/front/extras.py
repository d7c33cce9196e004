"""Checks for the packages that only an extra brings."""

from importlib.util import find_spec

from bridge.base.errors import UsageError


def installed(*modules: str) -> bool:
    return all(map(find_spec, modules))


def missing(extra: str) -> str:
    return f"the `{extra}` extra is not installed; in codebridge's source folder, run pip install '.[{extra}]'"


def require(extra: str, *modules: str) -> None:
    if not installed(*modules):
        raise UsageError(missing(extra))
