"""What a task points at exactly: the frames of a traceback, places in files, and the names of symbols."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bridge.features.common.search.question import Question
from bridge.index.document import Entity, without_suffix
from bridge.index.modules import module_stem
from bridge.semantics.reader import Reader
from bridge.semantics.selectors import read

_MOST_PLACES = 200
_MOST_FRAMES = 8
_MOST_NAMES = 8
_MOST_NAMESAKES = 2
_MOST_DECLARING_FILES = 40
_PYTHON_FRAME = re.compile(r'File "([^"\n]+)", line (\d{1,9})(?:, in (\w+))?')
_PATH = r"(?<![\w@.\[\]/\\-])([\w@.\[\]/\\-]+\.\w+)"
# `a/b.go:12`, `B.cs:line 12`, `b.php(12)` and Java's `at shop.B.run(B.java:12)`
_PLACE = re.compile(rf"(?:\bat ([\w$.]+)\.[\w$<>]+\()?{_PATH}(?::(?:line )?|\()(\d{{1,9}})\b")
_ID = re.compile(rf"{_PATH}::([\w$.~:]*\w)")
_INSTALLED = re.compile(r".*/(?:site-packages|dist-packages|node_modules|lib/python[\d.]+)/", re.IGNORECASE)


class Anchor(NamedTuple):
    entity: Entity
    line: int = 0
    """The line that is pointed at, if one is."""


def anchors_in(reader: Reader, question: Question) -> list[Anchor]:
    frames = _distinct(_frames(reader, question.text))[:_MOST_FRAMES]
    # The lines that a traceback quotes are full of names that nobody asked about.
    names = _distinct(_ids(reader, question.text)) + ([] if len(frames) > 1 else _distinct(_names(reader, question)))
    return _distinct(iter(frames + names[:_MOST_NAMES]))


def _distinct(anchors: Iterator[Anchor]) -> list[Anchor]:
    first: dict[Entity, Anchor] = {}
    for anchor in anchors:
        first.setdefault(anchor.entity, anchor)
    return list(first.values())


def _frames(reader: Reader, text: str) -> Iterator[Anchor]:
    """The innermost first: Python prints it last, and other languages first."""
    places = [(path, int(line), name) for path, line, name in reversed(_PYTHON_FRAME.findall(text))]
    for owner, path, line in _PLACE.findall(text):
        package: list[str] = owner.split(".")[:-1] if "/" not in path else []
        places.append(("/".join([*package, path]), int(line), ""))
    for written, line, name in list(dict.fromkeys(places))[:_MOST_PLACES]:
        for path in _files(reader, written):
            yield from _at_line(reader, path, line, name)


def _at_line(reader: Reader, path: str, line: int, name: str) -> Iterator[Anchor]:
    """Where the file has changed since the traceback, the function's name counts for more than the line."""
    document = reader.document(path)
    start, end = document.line_span(max(line, 1))
    entity = document.enclosing(max(end - 1, start)) if line <= document.line_count else None
    if entity and name in ("", entity.name):
        yield Anchor(entity, line)
    elif named := document.named(name):
        yield Anchor(min(named, key=lambda one: abs(one.declaration.line - line)))


def _files(reader: Reader, written: str) -> list[str]:
    """The one file that a path means, which may be of another machine or of an installed copy."""
    path = written.replace("\\", "/").removeprefix("./")
    entries = reader.snapshot.entries
    if (inside := reader.snapshot.roots.relative(written) or path) in entries:
        return [inside]
    installed = _INSTALLED.sub("", path)
    fitting = [one for one in entries if f"/{one}".endswith(f"/{installed}")]
    if not fitting and installed == path:
        fitting = sorted((one for one in entries if path.endswith(f"/{one}")), key=len)[-1:]
    return fitting if len(fitting) == 1 else []


def _ids(reader: Reader, text: str) -> Iterator[Anchor]:
    for written, name in _ID.findall(text):
        for path in _files(reader, written):
            yield from map(Anchor, read(reader, f"{path}::{name}").matches[:_MOST_NAMESAKES])


def _names(reader: Reader, question: Question) -> Iterator[Anchor]:
    """A name that many symbols bear points at none of them. Ranking decides among those."""
    for *qualifiers, name in question.names:
        if len(reader.snapshot.naming("declares", name)) > _MOST_DECLARING_FILES:
            continue
        named = [one for one in reader.snapshot.named(name) if not one.declaration.local and _is_under(one, qualifiers)]
        code = [one for one in named if one.kind != "field" or qualifiers]
        meant = [one for one in code if not one.is_test] or [one for one in code if "test" in name.lower()]
        if len(meant) <= _MOST_NAMESAKES:
            yield from map(Anchor, meant)


def _is_under(entity: Entity, qualifiers: list[str]) -> bool:
    """`order.total` may mean `Order.total`, and `billing.refund` a function anywhere in that package."""
    if not qualifiers:
        return True
    owner = without_suffix(entity.qualifier).rpartition(".")[2]
    around = [owner] if entity.is_member else [owner, module_stem(entity.path), *entity.path.split("/")]
    return qualifiers[-1].lower().strip("_") in [name.lower().strip("_") for name in around]
