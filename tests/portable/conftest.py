"""Tests that pass on Linux, macOS and Windows, with no server but Python's. `./dev windows` runs them under Wine."""

import shutil

import pytest
from shop import opened


@pytest.fixture
def shop(tmp_path):
    """Its daemon listens on loopback, as on Windows. Wine has no git, and these tests need none."""
    folder = tmp_path / "Zoë's files"
    folder.mkdir()
    with opened(folder, git=bool(shutil.which("git"))) as shop:
        shop.settings["CODEBRIDGE_TRANSPORT"] = "loopback"
        yield shop
