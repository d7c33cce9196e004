"""The names that generators make of a name."""

import re
from collections.abc import Iterable

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def spelled(template: str, name: str) -> str:
    """Fills in `{name}`, `{Pascal}`, `{camel}` and `{snake}`."""
    pascal = "".join(word[:1].upper() + word[1:] for word in name.split("_")) or name
    snake = _WORD_START.sub("_", name).lower()
    return template.format(name=name, Pascal=pascal, camel=pascal[:1].lower() + pascal[1:], snake=snake)


def any_word(templates: Iterable[str], name: str) -> re.Pattern[str]:
    """The templates are regular expressions."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(spelled(each, name) for each in templates) or '(?!)'})(?!\w)")


def unmangled_jni(symbol: str) -> tuple[str, str]:
    """The class and the method of `Java_com_shop_Cart_add_1item`, less the arguments that tell overloads apart."""
    parts = re.split(r"_(?![0-3])", re.sub(r"__(?![01]).*", "", symbol))
    plain = (re.sub(r"_0([0-9a-f]{4})|_1", lambda m: chr(int(m[1], 16)) if m[1] else "_", part) for part in parts)
    *_, owner, method = "", *plain
    return owner.rpartition("$")[2], method
