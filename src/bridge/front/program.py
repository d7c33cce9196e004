"""How this installation is started."""

import os
import shlex
import sys
import sysconfig

from bridge.base import executables

NAME = "codebridge"


def own_words() -> list[str]:
    """Absolute, because a client started from the desktop has read no shell profile."""
    script = executables.find(NAME, sysconfig.get_path("scripts"))
    return [script] if script else [sys.executable, "-P", "-m", "bridge"]


def as_typed() -> str:
    """What an agent can type. Its login shell drops the virtual environment that was active when the client started."""
    words = own_words()
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    lasting = (one for one in folders if not os.path.exists(os.path.join(one, os.pardir, "pyvenv.cfg")))
    found = executables.find(NAME, os.pathsep.join(lasting))
    is_ours = found and os.path.realpath(found) == os.path.realpath(words[0])
    return NAME if is_ours else shlex.join(word.replace(os.sep, "/") for word in words)
