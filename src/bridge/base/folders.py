"""Where our own files live."""

import os

from bridge.base import environment, system

APP = "codebridge"


def cache_folder() -> str:
    """Indexes, logs and the daemon's socket."""
    if folder := os.environ.get("CODEBRIDGE_CACHE"):
        return os.path.abspath(os.path.expanduser(folder))
    return system.user_folder("cache", APP)


def data_folder() -> str:
    """The servers and models that we install."""
    if folder := environment.variables().get("CODEBRIDGE_DATA"):
        return os.path.abspath(environment.expand_home(folder))
    return system.user_folder("data", APP)


def config_path() -> str:
    if path := os.environ.get("CODEBRIDGE_SERVERS"):
        return os.path.abspath(os.path.expanduser(path))
    return os.path.join(system.user_folder("config", APP), "servers.toml")
