"""Checks that codebridge installs without a compiler on each supported platform. It asks the package index.

    ./dev python bench/wheels.py

Resolving to wheels alone is not enough: an installer takes the newest version even if it has to compile that. So
the versions must also be the ones that are chosen when compiling is allowed.
"""

import subprocess
import sys
from itertools import product
from pathlib import Path

PLATFORMS = (
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "aarch64-manylinux_2_28",
    "x86_64-manylinux_2_28",
)
PYTHONS = ("3.11", "3.13")
PROJECT = Path(__file__).parents[1] / "pyproject.toml"


def problem(platform: str, python: str, extras: bool) -> str:
    command = ["uv", "pip", "compile", str(PROJECT), "--quiet", "--no-header", "--no-annotate"]
    command += ["--python-platform", platform, "--python-version", python, *["--all-extras"] * extras]
    chosen: list[set[str]] = []
    for options in ([], ["--only-binary", ":all:"]):
        done = subprocess.run([*command, *options], capture_output=True, text=True)
        if done.returncode:
            return done.stderr.strip()
        chosen.append(set(done.stdout.split()))
    compiled = sorted(chosen[0] - chosen[1])
    return f"would compile {', '.join(compiled)}" if compiled else ""


def main() -> int:
    failed = False
    for platform, python, extras in product(PLATFORMS, PYTHONS, (False, True)):
        found = problem(platform, python, extras)
        print(f"{platform}, Python {python}, {'all' if extras else 'no'} extras: {found or 'wheels only'}", flush=True)
        failed |= bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
