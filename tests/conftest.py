import os

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("patches", "repository")

from repository import Repository  # noqa: E402

from bridge import Bridge  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def environment(tmp_path, monkeypatch):
    """A cache and a configuration of the test's own. Installed servers are shared."""
    monkeypatch.setenv("CODEBRIDGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("CODEBRIDGE_SERVERS", str(tmp_path / "servers.toml"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)


@pytest.fixture
def repo(tmp_path, environment):
    """An empty git repository, with an engine and real servers in this process."""
    root = tmp_path / "my repo"
    root.mkdir()
    with Bridge(root, daemon=False) as bridge:
        repository = Repository(root, bridge)
        repository.git("init", "-q")
        repository.git("symbolic-ref", "HEAD", "refs/heads/main")  # The oldest git that we support has no `init -b`.
        yield repository


@pytest.fixture
def check_callers(repo):
    return repo.check_callers
