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


def registering(reader: Reader, symbol: Entity) -> Iterator[str]:
    """Those that are not known to be inert. One of the tree's own must be seen to keep something."""
    for written, mark in zip(symbol.declaration.decorators, symbol.marks, strict=True):
        if _INERT.fullmatch(mark.replace("_", "").lower()):
            continue
        own = [one for one in reader.named(mark, symbol.path) if one.kind == "function"] if written == mark else []
        if not own or any(
            _KEEPS.search(one.document.near(one.part.start, one.part.end), one.part.start, one.part.end) for one in own
        ):
            yield written
