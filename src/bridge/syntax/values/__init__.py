"""Assignments, returns and arguments, for value flow. docs/value-flow.md describes their query files."""
