"""C."""

import posixpath
from collections.abc import Sequence

from bridge.index.modules import ModuleFiles
from bridge.languages.language import Language


class C(Language):
    checks_arity = True
    typed = True

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        return files.at(posixpath.join(posixpath.dirname(importer), module)) or files.ending_in(module)


LANGUAGE = C
