"""The code of a file, or of a part of it, as value flow reads it."""

from collections.abc import Sequence

from tree_sitter import Parser, Point, Range

from bridge.base.facts.expressions import CodeScope, CodeUnit
from bridge.base.source import Source
from bridge.syntax import grammars
from bridge.syntax.patterns import Matches, Span
from bridge.syntax.values.forms import has_values, value_query
from bridge.syntax.values.statements import StatementReader


def value_dialect(language: str, source: Source) -> str | None:
    """None where values are not followed."""
    dialect = grammars.dialect_of(language, source.path, source.data)
    return dialect if dialect and (has_values(dialect) or is_markup(dialect)) else None


def is_markup(dialect: str) -> bool:
    """Only its scripts are read."""
    return "markup" in grammars.settings_of(dialect).include


def functions_parse_alone(dialect: str) -> bool:
    return not is_markup(dialect) and value_query(dialect)[0].functions_parse_alone


def extract_unit(dialect: str, source: Source, spans: Sequence[Span]) -> CodeUnit:
    """Of a file that the index has parsed in time, so this needs no budget of its own."""
    if is_markup(dialect):
        dialect, spans = _scripts(dialect, source)
    settings, patterns = value_query(dialect)
    unit = CodeUnit(CodeScope(source.path, "module", None, 0, source.size, 0, 0))
    if spans:
        ranges = [Range(_point(source, start), _point(source, end), start, end) for start, end in spans]
        found = Matches(source.near(*spans[0]))
        found.search(
            patterns, Parser(grammars.language_of(dialect), included_ranges=ranges).parse(found.data).root_node
        )
        StatementReader(found, settings, unit).read()
    return unit


def _scripts(dialect: str, source: Source) -> tuple[str, list[Span]]:
    grammar, found = grammars.load(dialect), Matches(source.data)
    found.search(grammar.patterns, Parser(grammar.language).parse(source.data).root_node)
    scripts = {m["embedded"][0].byte_range: own.get("language") or "" for own, m in found.each("embedded")}
    spans = sorted(span for span, language in scripts.items() if has_values(language))
    return scripts[spans[-1]] if spans else "javascript", spans


def _point(source: Source, offset: int) -> Point:
    line = source.line_of(offset)
    return Point(line - 1, offset - source.line_span(line)[0])
