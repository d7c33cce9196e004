"""Answers as text, written for a model: totals first, rows grouped by file, nothing said twice."""

from importlib import import_module
from typing import Any

from bridge.base.records import Answer
from bridge.base.verbs import Verb
from bridge.front.text.page import TextPage
from bridge.front.text.view import View

VIEWS = {
    "find": "declarations.FindView",
    "show": "declarations.ShowView",
    "callers": "uses.CallersView",
    "references": "uses.ReferencesView",
    "callees": "uses.CalleesView",
    "implementations": "declarations.ImplementationsView",
    "trace": "uses.TraceView",
    "impact": "changing.ImpactView",
    "tests": "testing.TestsView",
    "owners": "changing.OwnersView",
    "changes": "changing.ChangesView",
    "rename": "patching.RenameView",
    "move": "patching.PatchView",
    "signature": "patching.PatchView",
    "remove": "patching.PatchView",
    "diagnostics": "diagnostics.DiagnosticsView",
    "check": "checking.CheckView",
    "unused": "upkeep.UnusedView",
    "cycles": "upkeep.CyclesView",
    "doctor": "doctor.DoctorView",
    "routes": "routes.RoutesView",
    "outline": "finding.OutlineView",
    "search": "finding.SearchView",
    "context": "context.ContextView",
    "graph": "finding.GraphView",
    "status": "status.StatusView",
    "index": "status.IndexView",
}
"""By verb: a module of this package, and the `View` in it. A verb with no entry gets the plain `View`."""


def page(answer: Answer[Any], verb: Verb[Any], *, flags: bool = True) -> TextPage:
    """`flags` spells options for the command line (`--offset 50`) rather than for a tool call (`offset=50`)."""
    view: type[View[Any, Any]] = View
    if entry := VIEWS.get(verb.verb_name()):
        module, _, name = entry.partition(".")
        view = getattr(import_module(f"{__name__}.{module}"), name)
    return TextPage(view(verb, answer, flags=flags))
