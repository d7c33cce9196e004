"""Who uses whom, and what that makes of each symbol."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from bridge.semantics.pacing import paced

Node = str | bytes
"""A symbol's id, one of the two starts, or a word, which leads to the symbols of that name."""

PROGRAM: Node = "<program>"
TESTS: Node = "<tests>"


@dataclass
class Liveness:
    by: dict[Node, Literal["program", "tests"]] = field(default_factory=dict[Node, Literal["program", "tests"]])
    """What is reached at all."""
    doubts: dict[Node, str] = field(default_factory=dict[Node, str])
    """What is reached through weak links alone, with the reason of one."""
    tested: set[Node] = field(default_factory=set[Node])
    """What tests reach, and the program not for sure."""

    def is_live(self, node: Node) -> bool:
        return self.by.get(node) == "program" and node not in self.doubts


class Web:
    def __init__(self) -> None:
        self.uses: defaultdict[Node, set[Node]] = defaultdict(set)
        self.may_use: defaultdict[Node, dict[Node, str]] = defaultdict(dict)
        """With the reason to think so."""
        self.named: defaultdict[Node, set[Node]] = defaultdict(set)
        """By word, the symbols that writing it is taken to use."""
        self.quoted: defaultdict[Node, set[Node]] = defaultdict(set)
        """By word, all symbols of that name: a string can mean one whose uses in code were bound."""
        self.owners: dict[Node, Node] = {}
        """A use of a member counts only once its type is reached."""

    def enter(self, nodes: Iterable[Node]) -> None:
        self.uses[PROGRAM].update(nodes)

    async def reach(self) -> Liveness:
        """What a doubtful symbol uses counts as used, so that one doubt is listed once."""
        found = Liveness()
        waiting: defaultdict[Node, list[tuple[Node, str]]] = defaultdict(list)
        starts: list[tuple[Node, Literal["program", "tests"]]] = [(PROGRAM, "program"), (TESTS, "tests")]
        for start, by in starts:
            queue: list[tuple[Node, str]] = [(start, "")]
            async for node, doubt in paced(queue):
                if node in found.by:
                    if doubt and found.by[node] == by and node in found.doubts:
                        found.doubts[node] = doubt  # Places in code come later, and say more.
                    elif not doubt and found.by[node] == by:
                        found.doubts.pop(node, None)
                    elif not doubt and node in found.doubts:
                        found.tested.add(node)
                elif (owner := self.owners.get(node)) and owner not in found.by:
                    waiting[owner].append((node, doubt))
                else:
                    found.by[node] = by
                    if start == TESTS:
                        found.tested.add(node)
                    if doubt:
                        found.doubts[node] = doubt
                    queue += [*waiting.pop(node, ()), *self._onward(node, found)]
        return found

    def _onward(self, node: Node, found: Liveness) -> Iterable[tuple[Node, str]]:
        for other in (*self.uses.get(node, ()), *self.named.get(node, ())):
            if other != node and (other not in found.by or other in found.doubts):
                yield other, ""
        for other, doubt in self.may_use.get(node, {}).items():
            meant = self.quoted.get(other, ()) if isinstance(other, bytes) else [other]
            yield from ((one, doubt) for one in meant if one != node)
