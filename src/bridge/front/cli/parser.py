"""A verb's command line, derived from its fields."""

import os
import re
from argparse import SUPPRESS, ArgumentParser, RawDescriptionHelpFormatter
from functools import cache
from typing import Any, NoReturn

from bridge.base.errors import UsageError
from bridge.base.verbs import Verb
from bridge.front.options import Option, Shape, options_of, summary_of

_ARGUMENTS: dict[Shape, dict[str, Any]] = {
    "text": {},
    "texts": {"nargs": "+", "action": "extend"},
    "integer": {"type": int, "metavar": "N"},
    "number": {"type": float, "metavar": "N"},
    "flag": {"action": "store_true"},
    "flag_or_text": {"nargs": "?", "const": True},
}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}; see `{self.prog} --help`")


def _formatter(prog: str) -> RawDescriptionHelpFormatter:
    # Left to find the width itself, argparse imports shutil and three compressors on every run.
    columns = os.get_terminal_size(1).columns if os.isatty(1) else 0
    return RawDescriptionHelpFormatter(prog, max_help_position=32, width=(columns or 120) - 2)


def new_parser(name: str, summary: str, doc: str | None) -> ArgumentParser:
    examples = "".join(f"\n  {line}" for line in re.findall(r"^\s*\$ (.*)$", doc or "", re.MULTILINE))
    return _Parser(
        prog=f"codebridge {name}",
        description=summary,
        epilog=f"examples:{examples}".replace("%", "%%") if examples else None,
        formatter_class=_formatter,
        allow_abbrev=False,
    )


def add_root(parser: ArgumentParser) -> None:
    """Pass its value to `front.roots.absolute_roots`."""
    about = "the repository; repeat it to ask about several (default: the one around the working folder)"
    parser.add_argument("--root", action="append", default=[], metavar="DIR", help=about)


@cache
def verb_parser(verb: type[Verb[Any]]) -> ArgumentParser:
    parser = new_parser(verb.verb_name(), summary_of(verb), verb.__doc__)
    subjects = [option for option in options_of(verb) if option.positional]
    usage = " ".join(map(_usage, subjects))
    parser.usage = " ".join(filter(None, ("%(prog)s", usage, "[options]")))
    if subjects:
        about = "; ".join(option.description for option in subjects).replace("%", "%%")
        parser.add_argument("positional", nargs="*", metavar=subjects[0].name.upper(), help=about)
    for option in options_of(verb):
        if not option.positional:
            _add_option(parser, option)
    add_root(parser)
    parser.add_argument("--json", action="store_true", help="print the answer as JSON")
    parser.add_argument("--no-daemon", action="store_true", help="do all the work in this process")
    parser.add_argument("--verbose", action="store_true", help="print timing and the log's location on standard error")
    return parser


def _usage(option: Option) -> str:
    name = option.name.upper() + ("..." if option.shape == "texts" else "")
    return name if option.required else f"[{name}]"


def _add_option(parser: ArgumentParser, option: Option) -> None:
    about = option.description + (f" (default: {option.default})" if option.default else "")
    settings: dict[str, Any] = _ARGUMENTS[option.shape] | ({"choices": option.choices} if option.choices else {})
    parser.add_argument(
        f"--{option.name.replace('_', '-')}", default=SUPPRESS, help=about.replace("%", "%%"), **settings
    )


def parse(verb: type[Verb[Any]], arguments: list[str]) -> dict[str, Any]:
    """The values of the verb's fields that were given, with `root`, `json`, `no_daemon` and `verbose`."""
    parser = verb_parser(verb)
    # Before Python 3.13 `parse_intermixed_args` loses `--`, and reads what follows it as options.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    values = vars(parser.parse_intermixed_args(arguments[:end]))
    words: list[str] = values.pop("positional", []) + arguments[end + 1 :]
    subjects = [option for option in options_of(verb) if option.positional]
    if len(subjects) == 1 and words:
        return values | {subjects[0].name: words if subjects[0].shape == "texts" else " ".join(words)}
    if len(subjects) == 2 and subjects[0].shape == "texts" and words[1:]:
        return values | {subjects[0].name: words[:-1], subjects[1].name: words[-1]}
    if len(words) > len(subjects):
        parser.error(f"unrecognized arguments: {' '.join(words[len(subjects) :])}")
    return values | {option.name: word for option, word in zip(subjects, words, strict=False)}
