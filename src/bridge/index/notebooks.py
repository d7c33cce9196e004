"""A Jupyter notebook as source code, with each line of a cell on the line of the file that holds it."""

import json
import re
from collections.abc import Iterator, Sequence

from bridge.base.analysis import Edit
from bridge.base.source import Place, Source

SUFFIX = ".ipynb"

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?|[\[\]{}]')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u....|\\u....|\\.|.")
_ESCAPE = re.compile(rb"\\[nrt]")
_WRAPS_CODE = re.compile(r"^(\s*)(\w+\s*=\s*)?%(?:time|timeit|prun|memit)\s+(?:-\w+\s*\d*\s+)*")
_MAGIC = re.compile(r"^(\s*)(?:(\w+\s*=\s*)[%!]|(?:%%?[A-Za-z]|![^=]|\?|[\w.]+\?+$))")
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")


class NotebookError(ValueError):
    pass


def code_of(data: bytes) -> bytes:
    """Prose and magics become comments, and outputs become empty lines."""
    text = data.decode(errors="replace")
    try:
        notebook = json.loads(text)
        cells, about = notebook["cells"], notebook.get("metadata", {})
        language = about.get("kernelspec", {}).get("language") or about.get("language_info", {}).get("name", "python")
        is_code = [cell["cell_type"] == "code" and not _OTHER_LANGUAGE.match("".join(cell["source"])) for cell in cells]
        is_python = language.lower().startswith("python")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise NotebookError("it is not a valid notebook of format 4") from None
    lines = [""] * (text.count("\n") + 1)
    for cell, line, token in _sources(text):
        source = _unquoted(token)
        if lines[line] or "\n" in source:
            raise NotebookError("its cells are not saved with one line of code to a line, as Jupyter saves them")
        lines[line] = _without_magic(source) if is_python and is_code[cell] else f"# {source}"
    return "\n".join(lines).encode(errors="replace")


def words_of(data: bytes) -> bytes:
    """For a notebook that cannot be read: an escape must not join the word after it."""
    return _ESCAPE.sub(b"  ", data)


def edits_in_file(data: bytes, code: Source, edits: Sequence[Edit]) -> list[Edit]:
    """Edits of the code, as edits of the JSON that holds it."""
    text = data.decode(errors="replace")
    tokens = {line + 1: token for _, line, token in _sources(text)}

    def in_file(place: Place) -> Place:
        token, shown, index = tokens[place.line], code.line(place.line), place.column - 1
        source = _unquoted(token)
        if (
            source[:index] != shown[:index] or source[index:][:1] != shown[index:][:1]
        ):  # A magic was taken off its start.
            index += len(source) - len(shown)
        before = sum(map(len, _CHARACTER.findall(token[0][1:])[:index]))
        return place._replace(column=token.start() - text.rfind("\n", 0, token.start()) + 1 + before)

    return [Edit(in_file(start), in_file(end), json.dumps(new, ensure_ascii=False)[1:-1]) for start, end, new in edits]


def _unquoted(token: re.Match[str]) -> str:
    return json.loads(token[0]).rstrip("\r\n").replace("\r", " ")


def _sources(text: str) -> Iterator[tuple[int, int, re.Match[str]]]:
    """The number of the cell, the line of the file from 0, and the string."""
    keys: list[str] = []
    cell, line, position = -1, 0, 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            cell += keys == ["cells", ""]
            keys.append("")
        elif token[0] in ("]", "}"):
            keys.pop()
        elif token[1]:
            keys[-1] = token[0][1 : token[0].rindex('"')]
        elif keys[:3] == ["cells", "", "source"]:
            line, position = line + text.count("\n", position, token.start()), token.start()
            yield cell, line, token


def _without_magic(line: str) -> str:
    line = _WRAPS_CODE.sub(r"\1\2", line)
    magic = _MAGIC.match(line)
    return f"{magic[1]}{magic[2] or ''}...  # {line[len(magic[1] + (magic[2] or '')) :]}" if magic else line
