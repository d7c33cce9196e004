"""`<Card :caption />` gives a property and names a variable at once. Only one of the two is renamed."""

import re
from collections.abc import Iterable, Iterator

from bridge.index.document import Document, Entity
from bridge.languages.frameworks import habits_of
from bridge.model.analysis import Edit

_LONGEST_TAG = 2000
_SCRIPT = re.compile(rb"<script\b.*?</script>", re.DOTALL)


def spelled_out(document: Document, edits: Iterable[Edit], target: Entity, new_name: str) -> Iterator[Edit]:
    """The edits, with each that falls on such a word made into the long form."""
    old, data = target.name, document.data
    is_variable = not target.is_member and (target.path == document.path or document.may_define(old))
    key, value = (old, new_name) if is_variable else (new_name, old)
    rules = habits_of(document.language).shorthands
    scripts = [found.span() for found in _SCRIPT.finditer(data)] if rules else []
    for edit in edits:
        start, end = document.offset(*edit.start[1:]), document.offset(*edit.end[1:])
        is_word = data[start:end] == old.encode() and edit.text in (new_name, f"{key}: {value}")
        for rule in rules if is_word and not any(first <= start < last for first, last in scripts) else ():
            before = re.compile(f"(?:{rule.before})\\Z".encode()).search(data, max(start - _LONGEST_TAG, 0), start)
            if before and (after := re.compile(rule.after.encode()).match(data, end)):
                first, last = before.start(1) if before.groups() else start, after.end(1) if after.groups() else end
                text = re.sub("KEY|VALUE", lambda word: key if word[0] == "KEY" else value, rule.long)
                yield Edit(document.place(first), document.place(last), text)
                break
        else:
            yield edit
