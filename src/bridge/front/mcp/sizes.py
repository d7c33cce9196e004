"""Keeps an answer to what clients take whole. Codex cuts at 10,000 tokens and Gemini CLI at 40,000 characters."""

import shlex
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from msgspec.structs import astuple

from bridge.base.tokens import estimate
from bridge.base.verbs import Verb, listed
from bridge.front.options import options_of
from bridge.front.program import as_typed

MOST_TOKENS = 9000
"""By `estimate`, so at most 36,000 bytes."""
MOST_BUDGET = MOST_TOKENS - 500
"""It leaves room to say how to get the rest."""
_RAISE_BUDGET = "raise budget=N"
_COMMAND_CHARACTERS = 600


def within_limit(text: str, document: str, asked: Verb[Any], roots: Sequence[str], *, at_most: bool) -> str:
    """`at_most` says that the budget cannot be raised. A patch or a graph is given whole or not at all."""
    command = _shell_command(asked, roots)
    if document and estimate(text + document) > MOST_TOKENS:
        size = f"{len(document):,} characters"
        text += f"not sent: at {size} it is too large for a tool's answer. To write it, run: {command} > FILE\n"
        document = ""
    elif at_most and _RAISE_BUDGET in text:
        text = text.replace(f"lines: {_RAISE_BUDGET}", "lines: read on in the file")
        text = text.replace(_RAISE_BUDGET, "use the shell")
        text += f"No call returns more. For the rest, run: {_unlimited(command, asked)}\n"
    if estimate(text) <= MOST_TOKENS:
        return text + document
    lines = text.splitlines(keepends=True)
    kept = sum(total <= MOST_BUDGET for total in accumulate(map(estimate, lines)))
    rest = f"… {len(lines) - kept} more lines are too many for one call. For all, run: {_unlimited(command, asked)}\n"
    return "".join(lines[:kept]) + rest


def _unlimited(command: str, asked: Verb[Any]) -> str:
    return command + " --budget 1000000" + " --limit 0" * (getattr(asked, "limit", 0) != 0)


def _shell_command(asked: Verb[Any], roots: Sequence[str]) -> str:
    words = [*_arguments(asked), *(word for root in roots for word in ("--root", root))]
    arguments = shlex.join(words)
    return f"{as_typed()} {asked.verb_name()} {arguments if len(arguments) <= _COMMAND_CHARACTERS else '(as asked)'}"


def _arguments(asked: Verb[Any]) -> Iterator[str]:
    values = zip(options_of(type(asked)), astuple(asked), strict=True)
    for option, value in sorted(values, key=lambda pair: not pair[0].positional):
        if value == option.default or option.name in ("budget", "timeout"):
            continue
        if not option.positional:
            yield f"--{option.name}"
        if value is not True:
            yield from listed(value) if option.shape == "texts" else [str(value)]
