"""Rust."""

import posixpath
import re
from collections.abc import Sequence

from bridge.index.document import Document
from bridge.index.modules import ModuleFiles, components, module_path
from bridge.index.snapshot import folders_around
from bridge.languages.language import Language
from bridge.languages.rust.runner import RUNNER

_CRATE_FILES = ("lib.rs", "main.rs")
_MACRO_PATH = re.compile(rb"\$crate::(?:\w+::)*\Z")


class Rust(Language):
    self_names = ("self", "Self")
    super_names = ()
    class_self_names = ("Self",)
    checks_arity = True
    typed = True
    virtual = False
    hides_heirs = True
    scattered_members = True
    test_runner = RUNNER

    def is_own_path(self, document: Document, offset: int) -> bool:
        return bool(_MACRO_PATH.search(document.data, document.data.rfind(b"\n", 0, offset) + 1, offset))

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        words = components(module)
        tops = [up for up in folders_around(importer) if any(files.at(posixpath.join(up, n)) for n in _CRATE_FILES)]
        here = posixpath.dirname(importer) if posixpath.basename(importer) in _CRATE_FILES else module_path(importer)
        if words[:1] == ["crate"] and tops:
            here, words = tops[0], words[1:]
        path = posixpath.join(here, *({"self": ".", "super": ".."}.get(word, word) for word in words))
        found = files.at(path) or [file for name in _CRATE_FILES for file in files.at(posixpath.join(path, name))]
        return found or files.ending_in("/".join(word for word in words if word not in ("crate", "self", "super")))


LANGUAGE = Rust
