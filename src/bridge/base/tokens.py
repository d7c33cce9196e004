"""How many tokens a text takes, without a tokenizer."""

import re

# About what byte-pair vocabularies that know code make one token of. Some give each digit its own.
_PIECE = re.compile(
    rb" ?[A-Z]?[a-z]{1,7}| ?[A-Z]{1,3}|\d|\n| {1,16}(?= )| ?[!-/:-@\[-`{-~]{1,2}|[\xc0-\xdf].|.", re.DOTALL
)
_MARGIN = 1.06


def estimate(text: str) -> float:
    """Errs on the high side, and the estimates of lines add up to that of their text."""
    data = text.encode(errors="replace")
    return max(_MARGIN * len(_PIECE.findall(data)), len(data) / 4)
