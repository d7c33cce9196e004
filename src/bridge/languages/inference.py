"""Code that shows whether a checker takes the type of a function's result from its body, where that is a setting."""

PROBES = {
    "python": (
        "def _declared_() -> int: return 1\ndef _inferred_(): return 1\n_declared_().missing\n_inferred_().missing\n"
    ),
}
"""By language. The last line but one is an error wherever types are checked, and the last only if they are inferred."""
