"""Callers on one real code base for each language: how many sites of the name does the server settle?

A site is settled if it is listed as `resolved` or `dispatch`, or shown to be something else. The code is fetched
with cargo, Maven, npm or git, and is not trusted.

    python bench/compiled.py [LANGUAGE...] [--show]
    python bench/compiled.py vue --root CHECKOUT
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from corpora import FOLDER, corpus

from bridge import Bridge

TARGET = 0.95
BATCH, SINGLES = 50, 15
PACKAGES = {
    "rust": ("regex-syntax 0.8.5", "crate:regex-syntax@0.8.5", ""),
    "c": ("Lua 5.4.7", "crate:lua-src@547.0.0", "lua-5.4.7"),
    "cpp": ("LevelDB 1.22", "crate:leveldb-sys@2.0.9", "deps/leveldb-1.22"),
    "java": ("Commons Lang 3.17.0", "maven:org.apache.commons:commons-lang3@3.17.0", ""),
    "typescript": ("RxJS 7.8.1", "rxjs", ""),
    "vue": ("Vikunja's front end", "git:go-vikunja/frontend@652d3c738438b5fd170cc941bdedae916f99ba09", ""),
    "svelte": ("cobalt", "git:imputnet/cobalt@a636575b09de1fc55d9b8cd98cac88f5f2f16b42", "web"),
    "csharp": ("Stateless", "git:dotnet-state-machine/stateless@18c405df0eacfbbbc3e69160f8200ca8b5c0cbfe", ""),
    "php": ("Monolog", "git:Seldaek/monolog@57eb1028342134e701e77c617565d51b6e5a2a53", ""),
    "kotlin": ("Moshi", "git:square/moshi@889013ec2edb8d8034902662a1dc8c4f3b3f8111", ""),
    "dart": ("PetitParser", "git:petitparser/dart-petitparser@2f8c894d9e4db04f0dc8e294920dfdb4686ff028", ""),
}
"""Each one's name, where it is published, and its folder there."""
SAMPLED = {"c": ("c", "cpp"), "cpp": ("c", "cpp"), "vue": ("vue", "typescript"), "svelte": ("svelte", "typescript")}
SOURCES = {"typescript": "src"}
"""Where a package holds built copies of its code too, the folder whose symbols are sampled and whose sites count."""
PNPM = {"vue": "pnpm@8", "svelte": "pnpm@9"}


def checkout(language: str, source: str) -> Path:
    """A repository on GitHub at one commit, with its npm packages if it needs them."""
    name, _, commit = source.removeprefix("git:").partition("@")
    folder = FOLDER / f"{name.replace('/', '-')}-{commit[:8]}"
    if not folder.exists():
        subprocess.run(["git", "clone", "-q", "--filter=blob:none", f"https://github.com/{name}", folder], check=True)
    subprocess.run(["git", "checkout", "-q", commit], cwd=folder, check=True)
    if language in PNPM and not (folder / "node_modules").exists():
        install = ["npx", "-y", PNPM[language], "install", "--ignore-scripts", "--frozen-lockfile"]
        subprocess.run(install, cwd=folder, check=True, stdout=sys.stderr)
    if language == "svelte":
        subprocess.run(["npx", "svelte-kit", "sync"], cwd=folder / PACKAGES[language][2], check=True)
    return folder


def sample(root: Path, language: str) -> list[str]:
    with Bridge(root, daemon=False) as bridge:
        (found,) = bridge.find("*", limit=0, tests="exclude", within=SOURCES.get(language, ())).results
    family = SAMPLED.get(language, (language,))
    ids = sorted(each.id for each in found.symbols if each.language in family and each.kind in ("function", "method"))
    return random.Random(0).sample(ids, BATCH + SINGLES)


def timed(bridge: Bridge, symbols: list[str]):
    started = time.perf_counter()
    answer = bridge.callers(symbols, all=True, limit=0, timeout=900)
    return answer, time.perf_counter() - started


def measure(language: str, folder: Path, root: Path | None, *, show: bool) -> float:
    name, source, inner = PACKAGES[language]
    if root:
        name = root.name
    else:
        root = (checkout(language, source) if source.startswith("git:") else corpus(source)) / inner
    os.environ["CODEBRIDGE_SERVERS"] = str(folder / "servers.toml")
    os.environ["CODEBRIDGE_CACHE"] = str(folder / "sampling")
    symbols = sample(root, language)
    os.environ["CODEBRIDGE_CACHE"] = str(folder / "cache")
    with Bridge(root, daemon=False) as bridge:
        answer, cold = timed(bridge, symbols[:BATCH])
        _, warm = timed(bridge, symbols[:BATCH])
        single = statistics.median(timed(bridge, [symbol])[1] for symbol in symbols[BATCH:])
        if language in SOURCES:
            answer = bridge.callers(symbols[:BATCH], all=True, limit=0, within=SOURCES[language])
        memory = sum(server.rss_mb for server in bridge.status().servers)
    rows = [(result, row) for result in answer.results for row in result.callers]
    unsettled = [(result, row) for result, row in rows if row.confidence == "possible"]
    sites = len(rows) + sum(result.excluded for result in answer.results)
    share = 1 - len(unsettled) / sites
    print(f"| {language} | {name} | {sites} | {share:.1%} | {cold:.1f} | {warm:.2f} | {single * 1000:.0f} | {memory} |")
    if show:
        print(dict(Counter(row.reason or "unbound" for _, row in unsettled)), *answer.gaps, sep="\n", file=sys.stderr)
        for result, row in unsettled:
            print(f"{result.query}  {row.path}:{row.line}  {row.text}", file=sys.stderr)
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("languages", nargs="*", metavar="LANGUAGE", help=f"of {', '.join(PACKAGES)} (default: all)")
    parser.add_argument("--show", action="store_true", help="list the sites that were not settled")
    parser.add_argument("--root", type=Path, help="measure on this checkout instead")
    arguments = parser.parse_args()
    if unknown := set(arguments.languages) - set(PACKAGES):
        parser.error(f"no package for {', '.join(unknown)}")
    print(f"| Language | Package | Sites | Settled | {BATCH} cold (s) | Again (s) | One more (ms) | Server (MB) |")
    print("| --- " * 8 + "|")
    shares = []
    for language in arguments.languages or PACKAGES:
        with tempfile.TemporaryDirectory() as folder:
            shares.append(measure(language, Path(folder), arguments.root, show=arguments.show))
    return int(min(shares) < TARGET)


if __name__ == "__main__":
    sys.exit(main())
