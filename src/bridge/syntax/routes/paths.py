"""The segments that a clause adds to a URL."""

import re

from bridge.base.facts.routing import Segment
from bridge.syntax.patterns import Span
from bridge.syntax.routes import values
from bridge.syntax.routes.clauses import Clause
from bridge.syntax.routes.variables import Variables

_METHOD_FIRST = re.compile(r"([A-Z]+)\s+(.*)")


def spans(clause: Clause) -> list[Span]:
    """A `@path.override`, such as Rails' `path:` option, wins."""
    return clause.all("path.override") or clause.all("path")


def written(clause: Clause, variables: Variables) -> list[str]:
    texts = [variables.text(span) for span in spans(clause)] or derived_names(clause, variables)
    if not texts and (defaults := clause.properties.get("path")):
        return defaults.split("|")
    if span := clause.first("class"):
        name = variables.source(span).removesuffix("Controller")
        return [text.replace("[controller]", name) for text in texts]
    return texts


def derived_names(clause: Clause, variables: Variables) -> list[str]:
    """The path and the namespace that a framework takes from a class's name, where it is given none."""
    return [variables.source(span).lower() for span in clause.all("lower_case")[-1:]]


def segment(clause: Clause, text: str) -> Segment:
    if "regex" in clause.properties:
        return Segment(text, "regex")
    if "absolute" in clause.properties and text.startswith(("/", "~/")):
        return Segment(text.removeprefix("~"), "alone")
    return Segment(text)


def for_parameter(clause: Clause) -> tuple[Segment, ...]:
    if "for_parameter" not in clause.properties:
        return ()
    return (Segment(clause.properties["for_parameter"] or "", "for_parameter"),)


def of_router(clause: Clause, variables: Variables) -> tuple[Segment, ...]:
    suffix = clause.properties.get("nested") or ""
    names = [variables.text(span) for span in clause.all("parameter") or clause.all("path")]
    suffix = suffix.replace("%s", names[0]) if clause.all("parameter") else suffix
    suffix = with_parameter(suffix, names[0]) if names else suffix
    return for_parameter(clause) or tuple(segment(clause, text + suffix) for text in written(clause, variables))


def with_parameter(template: str, resource: str) -> str:
    return template.replace("%s", values.singular(resource.rpartition("/")[2]).replace("-", "_"))


def split_method(text: str) -> tuple[str, str]:
    """`GET /orders`, as Go writes it."""
    found = _METHOD_FIRST.fullmatch(text)
    return (found[1], found[2]) if found else ("", text)
