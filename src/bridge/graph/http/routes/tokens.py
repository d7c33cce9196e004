"""The regular expression for a piece of a route's pattern."""

import re
from typing import NamedTuple

from bridge.syntax.routes.frameworks import Framework

TOKEN = re.compile(
    r"""(?P<rest> /?\$\{[^}]*\} | /?\{(?:\*+\w* | \w+\.\.\. | \w+:(?:path|\.[*+]))\} | <path:\w+> | /?\*+\w* )
      | (?P<colon> \\: ) | (?P<end> \{\$\} )
      | (?P<optional> /\{\w+(?::\w+)?(?:\?|=[^}]*)\} | /:\w+(?:\([^)]*\))?\? )
      | (?P<one> \(\?P<\w+>[^()]*\) | \{(?:[^{}]|\{[^{}]*\})*\} | <[^>]+> | :\w+(?:\((?![/.])[^)]*\))? )
      | (?P<open> \((?=[/.]) ) | (?P<close> \) ) | .""",
    re.VERBOSE | re.DOTALL,
)
_REGEXES = {"rest": ".*", "colon": ":", "end": "", "optional": "(?:/[^/]+)?", "open": "(?:"}
_SEGMENT = "[^/]+"
_CONSTRAINT = re.compile(r"<(.+):\w+>|\{\w+: *(.+)\}|:\w+\((.+)\)|\(\?P<\w+>(.+)\)", re.DOTALL)
_CALLED = re.compile(r"(\w+)(?:\((.*)\))?")
_COMMON_CONVERTERS = {"int": r"\d+", "long": r"\d+"}


class Translation(NamedTuple):
    regex: str
    many: int
    """How many parts match any number of segments."""
    one: int
    is_exact: bool
    """False if a converter is not known, so that it may refuse some of what the expression matches."""


def translated(text: str, framework: Framework) -> Translation:
    regex, many, one, depth, position, is_exact = "", 0, 0, 0, 0, True
    while token := TOKEN.match(text, position):
        kind, written = token.lastgroup or "", token[0]
        if kind and written.lstrip("/")[0] in framework.plain_characters and not written.startswith("(?P<"):
            kind, written = "", written[0]
        position += len(written)
        if kind == "close" and depth:
            regex, depth = regex + ")?", depth - 1
        elif kind == "rest" and written.startswith("<"):
            regex += framework.converters.get("path", ".*")
        elif kind == "rest" and written.startswith("/"):
            regex += "(?:/.*)?"
        elif kind == "one":
            own = _constraint(written, framework)
            regex, is_exact = regex + (own or _SEGMENT), is_exact and bool(own)
        else:
            regex += _REGEXES.get(kind, re.escape(written))
        many += kind == "rest"
        one += kind in ("one", "optional")
        depth += kind == "open"
    return Translation(regex, many, one, is_exact)


def _constraint(parameter: str, framework: Framework) -> str | None:
    """What a parameter matches, or None if it has a converter that is not known."""
    if not (found := _CONSTRAINT.fullmatch(parameter)):
        return _SEGMENT
    written = next(filter(None, found.groups()))
    if not (converter := _CALLED.fullmatch(written)):
        return None if parameter.startswith("<") or re.match(r"\w+[:(]", written) else f"(?:{written})"
    name, arguments = converter.groups()
    regex = framework.converters.get(name) or _COMMON_CONVERTERS.get(name)
    if regex and "%s" in regex:
        return regex.replace("%s", "|".join(map(re.escape, re.findall(r"[^\s,'\"]+", arguments or ""))))
    return None if arguments else regex
