"""Whether `references` accounts for every whole-word hit of `git grep`.

    python bench/accounting.py [--symbols N] CHECKOUT...

A hit must be a row, a counted exclusion, a declaration, a comment or string, in a file that is not code, in another
language's file that the result counts, or covered by a gap. Exclusions are only counted in an answer, so hits that are
none of the others must not outnumber them. Comments and strings are told by the index's own parser.
"""

import argparse
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from bridge import Bridge
from bridge.base import config
from bridge.base.records import Answer
from bridge.base.results.symbols import ReferencesResult
from bridge.base.roots import Roots
from bridge.index.document import Document
from bridge.index.parsing import unindexed_document
from bridge.index.scripts import Scripts
from bridge.semantics.texts.unparsed_code import FAMILIES


class Checkout:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.config = config.load(str(root / "no such file"))
        self.paths = self.git("ls-files", "-z").split("\0")[:-1]
        scripts = Scripts(Roots((str(root),)))
        scripts.follow(self.paths)
        self.scripts = scripts.now(self.config)
        self._documents: dict[str, Document] = {}

    def git(self, *arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, check=False).stdout.decode(
            errors="replace"
        )

    def language_of(self, path: str) -> str:
        return self.config.language_of(path) or self.scripts.get(path, "")

    def document(self, path: str) -> Document:
        if path not in self._documents:
            self._documents[path] = unindexed_document(path, (self.root / path).read_bytes(), self.language_of(path))
        return self._documents[path]

    def hits(self, name: str) -> Counter[tuple[str, int]]:
        found = (line.split("\0") for line in self.git("grep", "-IznowF", "-e", name).splitlines())
        return Counter((path, int(line)) for path, line, _ in found)

    def sample(self, count: int) -> list[str]:
        """Of the symbols that other files can name, in the main language."""
        ((main, _),) = Counter(language for path in self.paths if (language := self.language_of(path))).most_common(1)
        paths = [path for path in self.paths if self.language_of(path) == main]
        chosen = random.Random(0).sample(paths, min(len(paths), 2 * count))
        symbols = [one for path in chosen for one in self.document(path).entities()]
        named = [one for one in symbols if one.name.isidentifier() and not one.declaration.local]
        return [one.id for one in random.Random(0).sample(named, min(len(named), count))]


def account(checkout: Checkout, answer: Answer[ReferencesResult], result: ReferencesResult) -> Counter[str]:
    """How many hits there are of each kind. `lost` must be 0."""
    assert result.symbol
    name, family = result.symbol.name, checkout.config.family_of(result.symbol.language)
    rows = Counter((row.path, row.line) for row in result.references)
    kinds: Counter[str] = Counter()
    foreign: set[str] = set()
    for (path, line), count in checkout.hits(name).items():
        kinds["row"] += (listed := min(count, rows[path, line]))
        if listed == count:
            continue
        if any(path in gap.detail for gap in answer.gaps):
            kinds["gap"] += count - listed
        elif not (language := checkout.language_of(path)):
            is_code = path in checkout.scripts or Path(path).suffix in FAMILIES
            text = (checkout.root / path).read_text(errors="replace").split("\n")[line - 1]
            kinds["lost" if is_code and not re.match(r"\s*[#/*;%-]", text) else "not code"] += count - listed
        else:
            document = checkout.document(path)
            start, end = document.line_span(line)
            roles = [document.role_at(at, name) for at in document.offsets_of(name) if start <= at < end]
            code = max(sum(role not in ("prose", "declaration") for role in roles) - listed, 0)
            kinds["declaration"] += (declared := min(roles.count("declaration"), count - listed - code))
            kinds["comment or string"] += count - listed - code - declared
            is_foreign = checkout.config.family_of(language) != family
            foreign |= {path} if code and is_foreign else set()
            kinds["other language" if is_foreign else "excluded"] += code
    kinds["lost"] += max(kinds["excluded"] - result.excluded, 0) + max(len(foreign) - result.other_languages, 0)
    kinds["excluded"] = min(kinds["excluded"], result.excluded)
    return kinds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", nargs="+", type=Path)
    parser.add_argument("--symbols", type=int, default=40)
    options = parser.parse_args()
    lost = 0
    for root in options.checkouts:
        checkout, total = Checkout(root.resolve()), Counter[str]()
        with Bridge(checkout.root, daemon=False) as bridge:
            answer = bridge.references(checkout.sample(options.symbols), limit=0, timeout=600)
        for result in answer.results:
            kinds = account(checkout, answer, result) if result.status == "ok" else Counter(lost=1)
            total += kinds
            if kinds["lost"]:
                print(f"  {result.query}: {kinds['lost']} lost")
        print(f"{root.name}: {len(answer.results)} symbols, {total.total()} hits, {total['lost']} lost, {dict(total)}")
        print(*(f"  gap: {gap.detail}\n" for gap in answer.gaps), sep="", end="")
        lost += total["lost"]
    return 1 if lost else 0


if __name__ == "__main__":
    sys.exit(main())
