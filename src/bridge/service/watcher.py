"""Warms the index after a burst of edits. No answer depends on it: every query checks the disk itself."""

import logging
import os
import sys

import anyio

from bridge.base import environment
from bridge.base.errors import BridgeError
from bridge.index.project import Project

# Linux spends a watch on each folder, so a recursive one would descend into ignored trees. macOS and Windows watch a
# whole tree at the cost of one, and there thousands of single folders would use up the process's descriptors.
_RECURSIVE = sys.platform in ("darwin", "win32")
_MOST_FOLDERS = 5000
_START_AFTER_SECONDS = 3
_QUIET_MILLISECONDS = 300
_log = logging.getLogger(__name__)


async def keep_warm(project: Project) -> None:
    # Setting watches would compete with the first answer.
    await anyio.sleep(_START_AFTER_SECONDS)
    try:
        import watchfiles

        while not project.closed.is_set() and (watched := _watched(project)):
            changes = watchfiles.awatch(  # pyright: ignore[reportUnknownMemberType]
                *watched,
                recursive=_RECURSIVE,
                step=_QUIET_MILLISECONDS,
                stop_event=project.closed,
                ignore_permission_denied=True,
            )
            async for burst in changes:
                if _concerns_the_tree(project, {path for _, path in burst}) and (snapshot := project.indexer.snapshot):
                    with environment.acting_for(project.variables):
                        await project.snapshot(snapshot.config, project.include)
                if _watched(project) not in (watched, []):
                    break
    except (ImportError, OSError, RuntimeError, BridgeError) as error:
        _log.info("not watching %s: %s", project.roots, error)


def _watched(project: Project) -> list[str]:
    """The shallowest folders, where there are more than a fair share of the system's watches."""
    return list(project.roots.folders) if _RECURSIVE else _folders(project)[:_MOST_FOLDERS]


def _concerns_the_tree(project: Project, paths: set[str]) -> bool:
    """A recursive watch also reports what a build writes into ignored folders."""
    return not _RECURSIVE or not set(map(os.path.dirname, paths)).isdisjoint(map(os.path.normpath, _folders(project)))


def _folders(project: Project) -> list[str]:
    return [folder for listing in project.indexer.scanner.listings for folder in listing.folders]
