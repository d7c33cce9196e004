"""Knows from a server's own notifications when it has loaded the project."""

from typing import Any, cast

import anyio
from lsprotocol import types

from bridge.base.config import Ready


def matches(pattern: Any, value: Any) -> bool:
    """Whether the value has all that the pattern has."""
    if isinstance(pattern, dict) and isinstance(value, dict):
        wanted, found = cast("dict[str, Any]", pattern), cast("dict[str, Any]", value)
        return all(matches(each, found.get(key)) for key, each in wanted.items())
    return pattern == value


class Readiness:
    """With no rule, a server is ready whenever it reports no work in progress."""

    def __init__(self, rule: Ready | None) -> None:
        self._rule = rule
        self._tokens: set[str] = set()
        self.reached = anyio.Event()
        self._set(rule is None or not rule.notification)

    def hear(self, method: str, params: Any) -> None:
        rule = self._rule
        if rule is None:
            if method == types.PROGRESS:
                self._track(params)
        elif method == rule.notification:
            if matches(rule.when, params):
                self._set(True)
            elif rule.until and matches(rule.until, params):
                self._set(False)

    def _track(self, params: Any) -> None:
        if matches({"value": {"kind": "begin"}}, params):
            self._tokens.add(str(params.get("token")))
        elif matches({"value": {"kind": "end"}}, params):
            self._tokens.discard(str(params.get("token")))
        self._set(not self._tokens)

    def _set(self, ready: bool) -> None:
        if ready:
            self.reached.set()
        elif self.reached.is_set():
            self.reached = anyio.Event()
