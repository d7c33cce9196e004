"""The one definition of a test: what a runner makes of a declaration, by its marks and its name."""

import re
from collections.abc import Sequence

from bridge.model.facts import CALLABLE_KINDS, Kind, TestRole
from bridge.syntax.grammars import TestSettings

_LAST_WORD = re.compile(r"[^.:\\]*$")


class TestRoles:
    def __init__(self, settings: TestSettings, path: str) -> None:
        self._constructor_sets_up = settings.constructor_sets_up
        self._is_setup_name = re.compile(settings.setup_names).fullmatch
        self._is_test_name = re.compile("" if path.endswith(settings.never_in) else settings.names).fullmatch
        self._is_group_mark = re.compile(settings.group_marks).fullmatch
        self._by_mark: list[tuple[TestRole, re.Pattern[str]]] = [
            ("fixture", re.compile(settings.fixture_marks)),
            ("setup", re.compile(settings.setup_marks)),
            ("case", re.compile(settings.marks)),
        ]

    def of(self, name: str, kind: Kind, decorators: Sequence[str]) -> TestRole:
        marks = [word for decorator in decorators for word in _LAST_WORD.findall(decorator) if word]
        if kind in CALLABLE_KINDS:
            for role, pattern in self._by_mark if marks else ():
                if any(map(pattern.fullmatch, marks)):
                    return role
        if any(map(self._is_group_mark, marks)):
            return "group"
        if kind not in CALLABLE_KINDS:
            return ""
        if self._is_setup_name(name) or (kind == "constructor" and self._constructor_sets_up):
            return "setup"
        return "named_case" if self._is_test_name(name) else ""
