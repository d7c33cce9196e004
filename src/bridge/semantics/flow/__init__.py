"""Follows values backwards from an expression, on demand. docs/value-flow.md has the method."""
