import os
import subprocess
import sys

import pytest
from repository import Repository

PYTEST = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]


class Recorded(Repository):
    pytest = PYTEST

    def command(self, *words):
        return [sys.executable, "-m", "bridge", "record", "--", *map(str, words or PYTEST)]

    def record(self, *words, code=0, **variables):
        """Runs the real command line, by default on pytest."""
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"} | variables
        done = subprocess.run(
            self.command(*words), cwd=self.root, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr or code, done.stderr
        return done

    def evidence(self, selector=(), **options):
        """By the name of each test that is listed."""
        (self.answer,) = self.bridge.tests(selector, limit=0, **options).results
        assert self.answer.status == "ok"
        return {test.id.partition("::")[2]: test.evidence for test in self.answer.tests}

    def listed(self, selector=(), **options):
        return set(self.evidence(selector, **options))

    def observed(self, selector=(), **options):
        return {name for name, evidence in self.evidence(selector, **options).items() if evidence == "observed"}


@pytest.fixture
def repo(repo):
    return Recorded(repo.root, repo.bridge)
