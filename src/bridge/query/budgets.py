"""Refuses a budget that nothing useful fits in."""

from typing import Any

from bridge.model.errors import UsageError
from bridge.verbs import Verb


def check_budget(verb: Verb[Any], least: int) -> None:
    if 0 < verb.budget < least:
        raise UsageError(f"a budget of {verb.budget} tokens is too small for {verb.verb_name()}; give at least {least}")
