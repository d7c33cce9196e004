"""Random edits, moves, deletes and checkouts of a small project, after each of which warm must equal cold."""

import os
import tempfile
from contextlib import contextmanager
from unittest import mock

from bridge import Bridge

FILES = ["a.py", "b.py", "make.py", "make.pyi", "pkg/__init__.py", "pkg/c.py", "pkg/deep/d.py", "gen/e.py"]
TEXTS = [
    "",
    "from kinds import A, B\ndef make() -> A: ...\n",
    "from kinds import A, B\ndef make() -> B: ...\n",
    "from make import make\nmake().run()\n",
    "from pkg import make\n\nmake().run()\n",
    "from make import make as build\nbuild().run()\n",
    "from kinds import A\nclass Sub(A):\n    def run(self): ...\nSub().run()\nA().run()\n",
    "from kinds import *\ndef use(a: A, b: B, c):\n    a.run(); b.run(); c.run()\n",
    "from kinds import A\nA().run()\ndef broken(:\n",
    "def settle(thing):\n    thing.run()\n",
    "from kinds import A\nfrom b import settle\nsettle(A())\n",
    "from kinds import B\nfrom b import settle\nfrom make import make\nsettle(B())\nsettle(make())\n",
]
KINDS = "class A:\n    def run(self): ...\nclass B:\n    def run(self): ...\n"
SELECTORS = ["kinds.py::A.run", "kinds.py::B.run", "kinds.py::A", "make"]


@contextmanager
def cold_bridge(root):
    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, CODEBRIDGE_CACHE=cache),
        Bridge(root, daemon=False) as bridge,
    ):
        yield bridge


class Churn:
    def __init__(self, repo, chance):
        self.repo = repo
        self.chance = chance
        repo.write(
            {"kinds.py": KINDS, "make.py": TEXTS[1], "a.py": TEXTS[3], "b.py": TEXTS[-3], "pkg/c.py": TEXTS[-2]}
        ).commit()
        self.commits = [repo.git("rev-parse", "HEAD").strip()]

    def step(self):
        """Make one random change, and return its name."""
        changes = [self.edit] * 3 + [
            self.edit_in_disguise,
            self.move,
            self.delete,
            self.commit,
            self.checkout,
            self.ignore,
        ]
        change = self.chance.choice(changes)
        change()
        return change.__name__

    def answers(self):
        """That of the long-lived engine, and that of a new one with an empty cache."""
        warm = self.repo.bridge.callers(SELECTORS, all=True)
        with cold_bridge(self.repo.root) as bridge:
            return warm, bridge.callers(SELECTORS, all=True)

    def edit(self):
        self.repo.write({self.chance.choice(FILES): self.chance.choice(TEXTS)})

    def edit_in_disguise(self):
        """The size and the modification time stay."""
        for file in self._some_file():
            before = file.stat()
            file.write_text(file.read_text().translate(str.maketrans("AB", "BA")))
            os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    def move(self):
        target = self.repo.root / self.chance.choice(FILES)
        target.parent.mkdir(parents=True, exist_ok=True)
        for file in self._some_file():
            file.replace(target)

    def delete(self):
        for file in self._some_file():
            file.unlink()

    def commit(self):
        self.repo.commit()
        self.commits.append(self.repo.git("rev-parse", "HEAD").strip())

    def checkout(self):
        self.repo.git("checkout", "-qf", "--detach", self.chance.choice(self.commits))

    def ignore(self):
        self.repo.write({".gitignore": self.chance.choice(["", "gen/\n", "b.py\n"])})

    def _some_file(self):
        present = [self.repo.root / name for name in FILES if (self.repo.root / name).exists()]
        return self.chance.sample(present, min(len(present), 1))
