"""The facts of one file, from its language's query file."""

from bridge.base import limits
from bridge.base.facts import Details, FileFacts
from bridge.syntax import grammars, spans, tokens
from bridge.syntax.calls import calls
from bridge.syntax.declarations import Declarations
from bridge.syntax.grammars import Settings
from bridge.syntax.imports import aliases, imports
from bridge.syntax.parsing import OutOfTime, ParsedTree, parse_file
from bridge.syntax.scanners import SCANNERS


def extract(language: str, path: str, data: bytes) -> FileFacts:
    """`data` is UTF-8 with LF line ends. No input raises: `refused` says why a file was not read in full."""
    if scan := SCANNERS.get(language):
        return scan(data).facts
    dialect = grammars.dialect_of(language, path, data)
    if dialect is None:
        return FileFacts(refused=f"there is no grammar for {language}")
    grammar = grammars.load(dialect)
    try:
        return _facts(parse_file(grammar, data), grammar.settings, path)
    except OutOfTime as error:
        return FileFacts(refused=str(error))


def _facts(parsed: ParsedTree, settings: Settings, path: str) -> FileFacts:
    found, data = parsed.found, parsed.found.data
    declared = Declarations(found, parsed.settings, path)
    declarations, writes = declared.declarations(), declared.writes()
    unparsed = found.spans("tokens") + parsed.interpolations
    markup = [(0, len(data))] if settings.interpolation else []
    prose = spans.without(
        markup + found.spans("prose") + found.spans("comment") + tokens.prose_in(data, unparsed, settings),
        found.spans("code") + unparsed + parsed.scripts,
    )
    if parsed.repair.prose:
        prose = spans.merged([*zip(prose[::2], prose[1::2], strict=True), *parsed.repair.prose])
    sites = calls(found, declared.functions)
    if doubtful := unparsed + found.spans("unsure") + [*parsed.repair.hidden]:
        known = {*sites, *writes}
        sites.update((call.offset, call) for call in tokens.calls_in(data, doubtful, prose, known, settings))
    # Some grammars read the head of a definition as a call.
    heads = {part.offset for declaration in declarations for part in declaration.parts}
    assignments = declared.assignments()
    return FileFacts(
        declarations=declarations,
        calls=[sites[offset] for offset in sorted(sites.keys() - heads)],
        imports=imports(found),
        aliases=aliases(found, declared.functions),
        inheritances=declared.inheritances(),
        prose=prose,
        import_spans=spans.merged(found.spans("import")),
        type_spans=spans.merged(found.spans("type")),
        writes=writes,
        assigned=[name for name, _ in assignments],
        value_ends=[end for _, end in assignments],
        has_errors=parsed.has_errors,
        garbled=spans.merged(parsed.repair.garbled),
        refused=f"declarations are nested more than {limits.NESTING_DEPTH} deep" if declared.too_deep else "",
    )


def extract_details(language: str, path: str, data: bytes) -> Details:
    """Strings come without their quotes."""
    if scan := SCANNERS.get(language):
        return scan(data).details
    dialect = grammars.dialect_of(language, path, data)
    if dialect is None:
        return {}
    try:
        found = parse_file(grammars.load_details(dialect), data, grammars.load_details).found
    except OutOfTime:  # The index refused the file too, and that is already a gap.
        return {}
    return {name: sorted(set(map(found.unquoted, found.nodes(name)))) for name in found.captures if name[0] != "_"}


def extract_layout(language: str, path: str, data: bytes) -> Details:
    """Of two spans that start together, the outer one is first."""
    dialect = None if language in SCANNERS else grammars.dialect_of(language, path, data)
    if dialect is None:
        return {}
    try:
        found = parse_file(grammars.load_layout(dialect), data, grammars.load_layout).found
    except OutOfTime:
        return {}
    return {name: sorted(set(found.spans(name)), key=lambda span: (span[0], -span[1])) for name in found.captures}
