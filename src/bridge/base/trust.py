"""Records in the user's configuration which folders may have their code run."""

import os
import tempfile
from contextlib import suppress

import tomlkit
from filelock import FileLock
from tomlkit.exceptions import TOMLKitError

from bridge.base import config, system
from bridge.base.errors import BridgeError


def set_trust(path: str, folder: str, *, trusted: bool) -> bool:
    """Whether that changed the file, whose comments, order and encoding are kept."""
    path = os.path.realpath(path)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with FileLock(path + ".lock"):
            listed = config.load(path).trusted
            others = [each for each in listed if os.path.realpath(os.path.expanduser(each)) != folder]
            if (len(others) < len(listed)) == trusted:
                return False
            _replace(path, _edited(config.read(path), [*others, folder] if trusted else others))
    except (OSError, TOMLKitError, UnicodeError) as error:
        raise BridgeError(f"cannot change {path} ({error}): edit its `trusted` list by hand") from error
    return True


def _edited(data: bytes, folders: list[str]) -> bytes:
    encoding = config.encoding_of(data)
    text = data.decode(encoding)
    line_end = "\r\n" if "\r\n" in text else "\r" if "\r" in text else "\n"
    document = tomlkit.parse(config.with_plain_line_ends(text))
    listed = document.setdefault("trusted", tomlkit.array())
    for folder in [each for each in listed if each not in folders]:
        listed.remove(folder)
    listed.extend(folder for folder in folders if folder not in listed)
    return document.as_string().replace("\n", line_end).encode(encoding)


def _replace(path: str, data: bytes) -> None:
    handle, draft = tempfile.mkstemp(dir=os.path.dirname(path), suffix=".toml")
    try:
        with open(handle, "wb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(path).st_mode)
        system.replace_file(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(draft)
