"""Real packages that tests run."""

import subprocess


def npm_install(folder, *arguments):
    """Gives the folder `node_modules`."""
    quietly = ["--no-audit", "--no-fund", "--ignore-scripts", "--prefer-offline"]
    subprocess.run(["npm", "install", "--prefix", folder, *quietly, *arguments], check=True, timeout=300)
    return folder / "node_modules"
