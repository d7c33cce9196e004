"""Assignments, returns and arguments, for value flow. docs/value-flow.md describes the query files here."""
