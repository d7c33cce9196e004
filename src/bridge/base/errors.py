class BridgeError(Exception):
    """A request that cannot be answered. The message names the cause and the fix."""


class UsageError(BridgeError, ValueError):
    """Bad input: a missing root, a path outside it, a bad option or a broken configuration file."""
