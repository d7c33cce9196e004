"""What a language's module says about recording its tests."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from bridge.index.document import Entity

FOLDER_VARIABLE = "CODEBRIDGE_RECORDING"
"""It names the folder that has `tree.json`, and into which a recorder writes its journals."""


class Recorder(NamedTuple):
    name: str
    """As its journals give it."""
    runners: str
    """Those that it follows, in words."""
    suffixes: tuple[str, ...]
    """Of the files in which it sees every function that runs."""
    settings: tuple[str, ...]
    """Globs for the names of the files that bear on every test."""
    variables: Callable[[Mapping[str, str]], dict[str, str]]
    """Those to set, given the user's, so that it is loaded into each process."""
    whole_suite: Callable[[Sequence[str]], Sequence[str]]
    """The start of a runner's command that runs all tests. Empty for a runner that it does not follow."""
    is_cached: Callable[[Entity], bool] = lambda _: False
    """Whether a call of a function may be answered without running it."""
    stores_in: Callable[[Entity], set[str]] = lambda _: set()
    """The names under which a function may store something that a later test can use."""
    may_be_replaced: Callable[[Entity], bool] = lambda _: False
    """Whether something else may run in a function's place, such as its compiled form."""
