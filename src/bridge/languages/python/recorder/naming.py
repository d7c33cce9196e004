"""The ids of tests."""

from __future__ import annotations

import sys

from .tree import RecordedTree


def method_ids(tree: RecordedTree, kind: type, name: str) -> dict[str, str]:
    """As `unit` the method of this class, and as `declared` that of the class from which it may be inherited."""
    owner = next((one for one in kind.__mro__ if name in vars(one)), kind)
    return {"unit": _id(tree, kind, name), "declared": _id(tree, owner, name)}


def _id(tree: RecordedTree, kind: type, name: str) -> str:
    file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
    return f"{tree.file(file)}::{kind.__qualname__}.{name}"
