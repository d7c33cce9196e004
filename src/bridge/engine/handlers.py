"""Which function answers which verb. A module is imported when its verb is first asked."""

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import Any

from bridge.query.query import Query
from bridge.model.records import Answer

_HANDLERS = {
    "callees": "calls:callees",
    "callers": "calls:callers",
    "changes": "history.changes:changes",
    "context": "finding.context:context",
    "diagnostics": "diagnostics:diagnostics",
    "doctor": "doctor:doctor",
    "find": "declarations:find",
    "graph": "finding.drawing.graph:graph",
    "impact": "impact.impact:impact",
    "implementations": "implementations:implementations",
    "index": "finding.search:index",
    "outline": "finding.outline:outline",
    "owners": "history.owners:owners",
    "references": "calls:references",
    "rename": "rename:rename",
    "routes": "routes.verb:routes",
    "search": "finding.search:search",
    "show": "declarations:show",
    "status": "status:status",
    "tests": "testing.tests:tests",
    "trace": "trace:trace",
}


def handler_of(verb_name: str) -> Callable[[Query, Any], Awaitable[Answer[Any]]]:
    module, _, function = _HANDLERS[verb_name].partition(":")
    return getattr(import_module(f"bridge.engine.{module}"), function)
