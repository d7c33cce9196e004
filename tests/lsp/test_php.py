"""PHP. docs/languages.md says how to run these."""

import time

import pytest

pytestmark = pytest.mark.php


def test_the_checkers_in_vendor_are_not_run(repo, tmp_path):
    planted = [f"vendor/bin/{name}" for name in ("phpstan", "phpcs", "phpmd", "mago")]
    repo.write({
        **dict.fromkeys(planted, f"#!/bin/sh\ntouch '{tmp_path}/was-run'\n"),
        **dict.fromkeys(("phpstan.neon", "phpcs.xml", "phpmd.xml"), ""),
        "mago.toml": "[linter]\n[analyzer]\n",
        ".gitignore": "vendor\n",
        "composer.json": '{"autoload": {"psr-4": {"Shop\\\\": "src"}}, "require-dev": {"phpstan/phpstan": "*"}}',
        "src/Cart.php": "<?php\nnamespace Shop;\nclass Cart {\n  function total() { return 1; }\n}\n",
        "till.php": "<?php\n(new Shop\\Cart())->total(); // resolved\n",
    })  # fmt: skip
    for name in planted:
        (repo.root / name).chmod(0o755)
    assert repo.callers("total") == repo.marked()
    assert repo.result("diagnostics", "till.php").diagnostics == ()
    time.sleep(3)  # The server starts its checkers only after a pause.
    assert not (tmp_path / "was-run").exists()
