"""Protocol Buffers."""

from collections.abc import Sequence

from bridge.index.modules import ModuleFiles
from bridge.languages.language import Language


class Proto(Language):
    self_names = ()
    super_names = ()
    is_schema = True

    def module_files(self, files: ModuleFiles, importer: str, module: str) -> Sequence[str]:
        return [path for path in files.ending_in(module.removesuffix(".proto")) if path.endswith(".proto")]


LANGUAGE = Proto
