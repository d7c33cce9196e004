"""Facts that few questions need, so they are extracted when one does, and the index does not pay for them."""

from bridge.model.facts import Details
from bridge.syntax import grammars
from bridge.syntax.parsing import OutOfTime, parse_file
from bridge.syntax.scanners import SCANNERS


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
