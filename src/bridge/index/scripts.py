"""Scripts, whose language only their `#!` line tells."""

import re
from collections.abc import Iterable

from bridge.base.config import Config
from bridge.base.roots import Roots
from bridge.index.files.access import Signature, first_bytes, is_settled, settled_before, signatures

_MAY_BE_SCRIPT = re.compile(r"(?:^|/)\.?[^./]+(?:\.(?:cgi|fcgi|wsgi|command|hook|bin|run))?$")
_WORD = re.compile(r"(?<![\w.-])([A-Za-z][A-Za-z-]*)[\d.]*(?=\s|$)")
_LINE_BYTES = 200


class Scripts:
    def __init__(self, roots: Roots) -> None:
        self.languages: dict[str, str] = {}
        """By path. It is empty for an interpreter that no language lists."""
        self._roots = roots
        self._paths: list[str] = []
        self._absolute: list[str] = []
        self._seen: dict[str, tuple[Signature | None, str | None]] = {}

    def follow(self, paths: Iterable[str]) -> None:
        self._paths = [path for path in paths if _MAY_BE_SCRIPT.search(path, max(path.rfind("/"), 0))]
        self._absolute = [self._roots.absolute(path) for path in self._paths]
        self._seen = {}

    def now(self, config: Config) -> dict[str, str]:
        """What `languages` should be. Only a file that has changed is read."""
        before, found = settled_before(), dict[str, str]()
        for path, absolute, signature in zip(self._paths, self._absolute, signatures(self._absolute), strict=True):
            known = self._seen.get(path)
            language = known[1] if known and known[0] == signature else _language(absolute, config)
            if is_settled(signature, before):
                self._seen[path] = signature, language
            if language is not None:
                found[path] = language
        return found


def _language(absolute: str, config: Config) -> str | None:
    line = first_bytes(absolute, _LINE_BYTES).removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0]
    if not line.startswith(b"#!"):
        return None
    words = _WORD.findall(line.decode(errors="replace"))
    return next((name for word in words for name, each in config.languages.items() if word in each.interpreters), "")
