"""Keeps what a hook says short, since the agent did not ask for it."""

from bridge.base.tokens import estimate

MOST_TOKENS = 280
"""With the reply's own JSON, 300."""
_LINE_CHARACTERS = 240


def remark(heading: str, rows: list[str], closing: str) -> str:
    """The rows that do not fit are counted."""
    heading, closing = _clipped(heading), _clipped(closing)
    kept: list[str] = []

    def text(shown: list[str]) -> str:
        rest = [f"… {len(rows) - len(shown)} more"] * (len(shown) < len(rows))
        return "\n".join([f"codebridge: {heading}", *shown, *rest, closing])

    for row in map(_clipped, rows):
        if estimate(text([*kept, row])) > MOST_TOKENS:
            break
        kept.append(row)
    return text(kept)


def _clipped(line: str) -> str:
    line = " ".join(line.split())
    kept = line[:_LINE_CHARACTERS]
    while estimate(kept) > MOST_TOKENS / 3:
        kept = kept[:-10]
    return line if kept == line else kept + "…"
