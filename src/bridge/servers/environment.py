"""All outside the tree that a server's replies rest on, in a form that a later run of the server can recognise."""

import hashlib
from dataclasses import dataclass, field, fields

import msgspec

from bridge.base.analysis import Tree
from bridge.servers import disk
from bridge.servers.dependency_watch import DependencyWatch
from bridge.servers.plan import Plan, ServerProject


@dataclass(eq=False, slots=True)
class Environment:
    """It is saved with the replies, so it holds no more than it takes to compare."""

    setup: bytes = b""
    """A digest of how the server was started. Empty before that, and where it cannot be told."""
    named: dict[str, disk.Stamp] = field(default_factory=dict[str, disk.Stamp])
    """The files that are watched one by one. Each reply that leads out of the tree adds its own."""

    def takes_over(self, earlier: "Environment") -> bool:
        """Whether what was said there holds here. If so, the files that it led to are watched from now on."""
        if not self.setup or self.setup != earlier.setup:
            return False
        if any(disk.stamp(file) != stamp for file, stamp in earlier.named.items()):
            return False
        self.named.update(earlier.named | self.named)
        return True


def environment_of(project: ServerProject, version: str, plan: Plan, watch: DependencyWatch, tree: Tree) -> Environment:
    """It blocks. Any unlisted file counts, imported or not: here a needless difference costs no restart."""
    if not plan.lists_all_it_reads or (unlisted := tree.unlisted_files()) is None:
        return Environment()
    launch = project.launch
    arranged = [getattr(plan, one.name) for one in fields(plan) if one.compare]
    started = launch.server, launch.roots.folders, launch.languages, launch.trusted, launch.program, launch.facts
    read = watch.at_start, disk.stamps(launch.roots, filter(launch.concerns, unlisted))
    text = repr(msgspec.to_builtins((version, started, arranged, read), order="sorted"))
    # Which scratch folder it gets depends on what else is running.
    text = text.replace(repr(project.scratch)[1:-1], "")
    return Environment(hashlib.sha256(text.encode()).digest(), watch.named)
