"""The commands in a line of shell. A hook waits for this, so it loads no query."""

import shlex
from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Language, Parser


def words_of_commands(line: str) -> Iterator[tuple[list[str], bool]]:
    """In order, each with whether it is piped into. Nothing is expanded."""
    waiting = [(Parser(Language(tree_sitter_bash.language())).parse(line.encode(errors="replace")).root_node, False)]
    while waiting:
        node, piped = waiting.pop()
        is_cut = node.has_error or (node.next_sibling and node.next_sibling.is_error)
        if node.type == "command" and not is_cut:
            words = (*node.children_by_field_name("name"), *node.children_by_field_name("argument"))
            try:
                yield [word for one in words for word in shlex.split((one.text or b"").decode())], piped
            except ValueError:  # Bash has quotes that `shlex` lacks.
                continue
        inner = (one for one in node.named_children if one.type not in ("ERROR", "comment"))
        waiting += reversed([(one, piped or (node.type == "pipeline" and n > 0)) for n, one in enumerate(inner)])
