"""What `record` stores: the recorders' journals, the runs that are made of them, and the texts that ran."""

import hashlib
import os

from bridge.index.listing import FileListing


def recordings_folder(cache_folder: str, listing: FileListing) -> str:
    """The worktrees of a repository share one."""
    owner = listing.rules.shared_folder or listing.root
    label = os.path.basename(owner.removesuffix(os.sep + ".git"))[:40]
    return os.path.join(cache_folder, "recordings", f"{label}-{hashlib.sha256(os.fsencode(owner)).hexdigest()[:12]}")
