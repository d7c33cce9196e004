"""What installing or uninstalling does to each file. A change is planned in full before anything is written."""

import os
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import NamedTuple

from bridge.base import writing
from bridge.front.guidance import RULES, WHEN
from bridge.front.install import files, receipts
from bridge.front.install.clients import Client, McpCommand
from bridge.front.install.settings import ClientSettings
from bridge.front.program import NAME, own_words

OWN_MARK = "Written by `codebridge install`. Delete this line to keep your own edits."
SKILL = (
    f"---\nname: {NAME}\ndescription: {WHEN} Use it instead of grep for symbols.\n---\n<!-- {OWN_MARK} -->\n\n{RULES}"
)
# Clients start a server with few variables. Without these it would use another daemon and other settings than a shell.
_OWN_FOLDERS = ("CODEBRIDGE_CACHE", "CODEBRIDGE_DATA", "CODEBRIDGE_SERVERS")
_XDG_FOLDERS = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")


class FileEdit(NamedTuple):
    path: Path
    saved: files.Saved
    after: str | None
    """None removes the file."""
    undoable: bool = False
    """The text before it has nothing of ours, so uninstalling can return to it."""
    installs: bool = False

    @property
    def needed(self) -> bool:
        return self.after != self.saved.text

    def diff(self) -> str:
        before, after = ((text or "").splitlines() for text in (self.saved.text, self.after))
        # No context: the lines around ours may hold other servers' secrets.
        return "\n".join(unified_diff(before, after, str(self.path), str(self.path), n=0, lineterm=""))

    def apply(self) -> None:
        receipt = receipts.find(self.path, self.saved.text)
        missing = [str(folder) for folder in self.path.parents if not folder.exists()]
        if self.after is None:
            self.path.resolve().unlink()
            for folder in receipt.folders if receipt else ():
                with suppress(OSError):
                    os.rmdir(folder)
        else:
            writing.write(self.path, self.saved.encode(self.after))
        # With no receipt, uninstalling still removes the entry.
        with suppress(OSError):
            receipts.discard(self.path)
            if self.installs and self.after is not None:
                if receipt:
                    receipts.keep(self.path, receipt.original(self.saved.text or ""), self.after, receipt.folders)
                elif self.undoable:
                    receipts.keep(self.path, self.saved.text, self.after, missing)


def launch(arguments: list[str]) -> McpCommand:
    env = {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in _OWN_FOLDERS if os.environ.get(name)}
    # The standard has a relative one ignored.
    env |= {name: os.environ[name] for name in _XDG_FOLDERS if os.path.isabs(os.environ.get(name, ""))}
    return McpCommand([*own_words(), *arguments], env)


def add_entry(client: Client, how: McpCommand, path: Path) -> FileEdit:
    saved = files.read(path)
    settings = ClientSettings(client, path, saved.text or "")
    undoable = settings.entry is None
    settings.put(client.entry(how))
    return FileEdit(path, saved, settings.text, undoable, installs=True)


def remove_entry(client: Client, path: Path) -> FileEdit:
    saved = files.read(path)
    if saved.text is None or NAME not in saved.text:
        return FileEdit(path, saved, saved.text)
    if receipt := receipts.find(path, saved.text):
        return FileEdit(path, saved, receipt.original(saved.text))
    settings = ClientSettings(client, path, saved.text)
    settings.drop()
    return FileEdit(path, saved, settings.text)


def add_own_file(text: str, path: Path) -> FileEdit:
    """A skill or a plugin, whose text holds `OWN_MARK`."""
    saved = files.read(path)
    ours = saved.text is None or OWN_MARK in saved.text
    return FileEdit(path, saved, text if ours else saved.text, undoable=saved.text is None, installs=True)


def remove_own_file(path: Path) -> FileEdit:
    saved = files.read(path)
    return FileEdit(path, saved, None if OWN_MARK in (saved.text or "") else saved.text)
