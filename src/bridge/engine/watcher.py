"""Warms the index after a burst of edits. No answer depends on it: every query checks the disk itself."""

import logging

import anyio

from bridge.index.project import Project
from bridge.model.errors import BridgeError

_MOST_FOLDERS = 5000
_START_AFTER_SECONDS = 3
_QUIET_MILLISECONDS = 300
_log = logging.getLogger(__name__)


async def keep_warm(project: Project) -> None:
    # Setting watches would compete with the first answer.
    await anyio.sleep(_START_AFTER_SECONDS)
    import watchfiles

    try:
        while not project.closed.is_set() and (folders := _folders(project)):
            # Folder by folder, since a recursive watch would descend into ignored trees.
            changes = watchfiles.awatch(  # pyright: ignore[reportUnknownMemberType]
                *folders,
                recursive=False,
                step=_QUIET_MILLISECONDS,
                stop_event=project.closed,
                ignore_permission_denied=True,
            )
            async for _ in changes:
                if snapshot := project.indexer.snapshot:
                    await project.snapshot(snapshot.config, project.include)
                if _folders(project) not in (folders, []):
                    break
    except (OSError, RuntimeError, BridgeError) as error:
        _log.info("not watching %s: %s", project.roots, error)


def _folders(project: Project) -> list[str]:
    """The shallowest ones, where there are more than a fair share of the system's watches."""
    return [folder for listing in project.indexer.scanner.listings for folder in listing.folders][:_MOST_FOLDERS]
