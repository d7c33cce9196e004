"""Decorators and annotations that may hand a symbol to a framework."""

import re
from collections.abc import Iterator

from bridge.index.document import Entity
from bridge.semantics.reader import Reader

# They describe or wrap a symbol, which still runs only where it is called. Case and underscores do not count.
_INERT = re.compile(
    r"(?:static|class|abstract\w*|singledispatch|partial)method|singledispatch|\w*property|[gs]etter|deleter|\w*cached?"
    r"|cacheable|memoize|wraps|\w*contextmanager|overload|overrides?|final|dataclass|totalordering|runtimecheckable"
    r"|unique|define|frozen|\w*deprecat\w*|obsolete|suppress\w*|safevarargs|functionalinterface|nullable|no[nt]null"
    r"|visiblefortesting|transactional|atomic|retry|\w*jit|nograd|inline|mustuse|allow|warn|deny|expect|cfg\w*|doc"
    r"|derive|repr|cold|trackcaller|nonexhaustive|instrument|asynctrait|discardableresult|available|jvm\w+|throws"
    r"|patch|object|skip\w*|parametrize|data|builder|slf4j|\w+argsconstructor"
    r"|\w+required|require(?:get|post|safe|httpmethods)|csrf\w+|\w*cache(?:control|page)|xframe\w+|methoddecorator"
)
_KEEPS = re.compile(rb"\]\s*=[^=]|\b(?:append|add\w*|push|set|setdefault|setattr|\w*register\w*|connect|subscribe)\(")
_WRAPS = re.compile(rb"\n\s+(?:async )?def |\blambda\b")
_RELAYS = re.compile(rb"(?<!def )\b\w+\(\s*(?:(?:self|cls),\s*)?\*\w+(?:,\s*\*\*\w+)?,?\s*\)|return (?:fn|func|f)\n")


def _declared(reader: Reader, symbol: Entity, mark: str) -> list[Entity]:
    return [one for one in reader.named(mark, symbol.path) if one.kind == "function"]


def reshaping(reader: Reader, symbol: Entity) -> Iterator[str]:
    """Those of the tree's own that wrap it, and are not seen to pass on just the arguments that they get."""
    for mark in symbol.marks:
        texts = (one.document.data[one.part.start : one.part.end] for one in _declared(reader, symbol, mark))
        if any(_WRAPS.search(text) and not _RELAYS.search(text) for text in texts):
            yield mark


def registering(reader: Reader, symbol: Entity) -> Iterator[str]:
    """Those that are not known to be inert. One of the tree's own must be seen to keep something."""
    for written, mark in zip(symbol.declaration.decorators, symbol.marks, strict=True):
        if _INERT.fullmatch(mark.replace("_", "").lower()):
            continue
        own = _declared(reader, symbol, mark) if written == mark else []
        if not own or any(
            _KEEPS.search(one.document.near(one.part.start, one.part.end), one.part.start, one.part.end) for one in own
        ):
            yield written
