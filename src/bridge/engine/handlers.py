"""Each verb is answered by the function of its name, in the module of its name, imported when it is first asked."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

from bridge.model.records import Answer

if TYPE_CHECKING:
    from bridge.query.query import Query


def handler_of(verb_name: str) -> "Callable[[Query, Any], Awaitable[Answer[Any]]]":
    return getattr(import_module(f"bridge.answers.{verb_name}"), verb_name)
