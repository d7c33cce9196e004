class Exit:
    """Exit codes. Not an enum, which a relayed command would have to import."""

    OK = 0
    UNRESOLVED = 1
    """A selector was ambiguous or not found."""
    BAD_INPUT = 2
    GAPS = 3
    PROBLEMS = 4
    """`check` found that the change broke something."""
    INTERRUPTED = 130
    CLOSED_PIPE = 141
