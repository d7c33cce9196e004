"""What Jinja's own parser objects to."""

import re

from bridge.base.facts.templates import Word

_EXTENSIONS = ("jinja2.ext.do", "jinja2.ext.loopcontrols", "jinja2.ext.i18n", "jinja2.ext.debug")


def jinja_error(data: bytes) -> Word | None:
    """It only parses, so nothing in the template runs. An unknown tag may be an extension's, and ends the verdict."""
    from jinja2 import Environment, TemplateSyntaxError

    try:
        Environment(extensions=_EXTENSIONS).parse(data.decode(errors="replace"))
    except TemplateSyntaxError as error:
        if "unknown tag" not in (message := error.message or "it does not parse"):
            starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
            return Word(message, starts[min(error.lineno, len(starts)) - 1])
    except RecursionError:
        return Word("it is nested too deeply for Jinja", 0)
    return None
