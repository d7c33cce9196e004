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

    # Without our settings it does run them.
    repo.configure(f"[servers.phpantom.env]\nXDG_CONFIG_HOME = '{tmp_path}'")
    repo.result("diagnostics", "till.php")
    assert any((tmp_path / "was-run").exists() or time.sleep(0.1) for _ in range(200))


def test_a_method_of_a_built_in_class_is_something_else(repo):
    repo.write({
        "main.php": """
            <?php
            class Line {
              function format($pattern) { return $pattern; }
            }
            function show(Line $line, DateTimeImmutable $date, $unknown) {
              $line->format("a"); // resolved
              $date->format("Y");
              $unknown->format("b"); // possible
            }
        """
    })  # fmt: skip
    assert repo.callers("Line.format", all=True) == repo.marked()
