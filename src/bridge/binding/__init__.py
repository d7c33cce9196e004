"""Decides what each use of a name refers to: find by text, then confirm by resolution."""
