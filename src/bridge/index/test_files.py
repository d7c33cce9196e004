"""Which files are tests: by their names, and by those of their folders."""

import fnmatch
import re
from collections.abc import Callable
from functools import cache

from bridge.base.roots import Roots

_TEST_FOLDERS = frozenset({"tests", "__tests__", "__mocks__", "testdata", "Tests"})
# These also name packages of test tools, which are production code.
_LIKELY_TEST_FOLDERS = frozenset({"test", "testing", "spec", "specs", "e2e", "cypress"})
_KINDS_OF_TEST = r"(?:e2e|end[-_]?to[-_]?end|unit|integration|functional|acceptance|system|smoke|regression|browser|ui)"
_NAMED_FOR_TESTS = re.compile(
    rf"tests?[-_.]{_KINDS_OF_TEST}|{_KINDS_OF_TEST}[-_.]?tests?|\w+\.(?:Unit|Integration)?Tests", re.IGNORECASE
)
_MAY_BE_NAMED_FOR_TESTS = re.compile(r"tests[-_]\w+|\w+[-_]tests|[a-z]+Test")
"""As `tests_api` or `androidTest`. Such a folder holds tests only if a file in it is named as one."""


class TestFiles:
    def __init__(
        self, roots: Roots, globs_for: Callable[[str], tuple[str, ...]], under: Callable[[str], list[str]]
    ) -> None:
        self._roots = roots
        self._globs_for = globs_for
        self._under = under
        self._folders = {"": False}

    def __contains__(self, path: str) -> bool:
        return self._is_named(path) or self._is_in(path.rpartition("/")[0])

    def _is_named(self, path: str) -> bool:
        return bool(_matcher(self._globs_for(path))(path.rpartition("/")[2]))

    def _is_in(self, folder: str) -> bool:
        if folder not in self._folders:
            above, _, name = folder.rpartition("/")
            is_test = name in _TEST_FOLDERS or bool(_NAMED_FOR_TESTS.fullmatch(name)) or self._is_in(above)
            if not is_test and _MAY_BE_NAMED_FOR_TESTS.fullmatch(name):
                is_test = any(map(self._is_named, self._under(folder)))
            elif not is_test and name in _LIKELY_TEST_FOLDERS:
                at_top = above.rpartition("/")[2] == "src" or not self._roots.split(folder)[1].count("/")
                is_test = at_top or any(map(self._is_named, self._under(folder)))
            self._folders[folder] = is_test
        return self._folders[folder]


@cache
def _matcher(globs: tuple[str, ...]) -> Callable[[str], object]:
    return re.compile("|".join(map(fnmatch.translate, globs)) or "(?!)").match
