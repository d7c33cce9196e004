"""The names of the members and functions of a language's standard library. `bench/standard_names.py` lists them."""

from functools import cache
from pathlib import Path

from bridge.languages.language import Language


def standard_names(language: Language) -> frozenset[str]:
    return _names(language.models)


@cache
def _names(folder: str) -> frozenset[str]:
    return frozenset((Path(__file__).with_name("models") / folder / "standard_names.txt").read_text("utf-8").split())
