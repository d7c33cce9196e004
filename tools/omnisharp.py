"""Installs OmniSharp for the tests. Where its maker's archive cannot be had, conda-forge's build is mended instead.

That build pairs Roslyn for .NET with a library that was compiled against Roslyn for .NET Standard. There the method
AnalyzerAssemblyLoader.CreateNonLockingLoader has two parameters fewer, so its one call fails as the server starts.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bridge.base import config
from bridge.servers.programs import install_folder

RECIPE = """
[servers.omnisharp.install]
conda = ["omnisharp-roslyn={version}=hc364b38_0", "dotnet=10.0.100"]
# The package's own script fails in a folder with a space in its name.
conda_lacks."bin/OmniSharp" = '''#!/bin/sh
exec "$DOTNET_ROOT/dotnet" exec "$CONDA_PREFIX/libexec/omnisharp-roslyn/OmniSharp.dll" "$@"
'''
"""
LIBRARY = "libexec/omnisharp-roslyn/Microsoft.CodeAnalysis.ExternalAccess.OmniSharp.dll"
# The first makes the reference name the class's plain constructor, and the second calls that with no arguments.
REPAIRS = {
    "d905 8529 b307": "d905 522d 0100",
    "02 1200 fe153700001b 06 28ed00000a 2a": "00 1200 fe153700001b 00 73ed00000a 2a",
}


def main():
    with tempfile.TemporaryDirectory() as scratch:
        settings = Path(scratch, "servers.toml")
        settings.write_text(RECIPE, encoding="utf-8")
        command = [sys.executable, "-m", "bridge", "servers", "install", "csharp", *sys.argv[1:]]
        subprocess.run(command, env=os.environ | {"CODEBRIDGE_SERVERS": str(settings)}, check=True)
        library = Path(install_folder("omnisharp", config.load(str(settings)).servers["omnisharp"]), LIBRARY)
    if library.exists():
        data = published = library.read_bytes()
        for old, new in REPAIRS.items():
            data = data.replace(bytes.fromhex(old), bytes.fromhex(new))
        if data != published:
            library.unlink()  # It is a link to conda's cache, which must stay as it is.
            library.write_bytes(data)


if __name__ == "__main__":
    main()
