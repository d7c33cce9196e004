"""Lets one thread end another's wait for an answer."""

from collections.abc import Callable

from bridge.base.errors import BridgeError


class Cancellation:
    def __init__(self) -> None:
        self._cancelled = False
        self._interrupt: Callable[[], object] | None = None

    def cancel(self) -> None:
        self._cancelled = True
        if self._interrupt:
            self._interrupt()

    def interrupt_with(self, interrupt: Callable[[], object]) -> None:
        """`interrupt` must bear being called twice, or after the wait has ended."""
        self._interrupt = interrupt
        if self._cancelled:
            interrupt()

    def check(self) -> None:
        if self._cancelled:
            raise BridgeError("the call was cancelled")
