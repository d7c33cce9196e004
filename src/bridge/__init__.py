"""Verbs over symbols: what grep finds, checked by the compiler."""

from importlib import import_module

TYPE_CHECKING = False  # Every command imports this package, and `typing` is slow to import.
if TYPE_CHECKING:
    from bridge.base.errors import BridgeError, UsageError
    from bridge.base.records import Answer, Gap, Result, Route, Site, Symbol, Touch
    from bridge.front.api import AsyncBridge, Bridge

__all__ = [
    "Answer", "AsyncBridge", "Bridge", "BridgeError", "Gap", "Result", "Route", "Site", "Symbol", "Touch", "UsageError",
]  # fmt: skip


def __getattr__(name: str) -> object:
    if name in __all__:
        for home in ("base.errors", "base.records", "front.api"):
            if found := getattr(import_module(f"bridge.{home}"), name, None):
                return found
    raise AttributeError(f"module 'bridge' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
