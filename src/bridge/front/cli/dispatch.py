"""Finds the command that was asked for, and the help that lists them all."""

import sys
from argparse import ArgumentParser
from importlib import import_module

from bridge.base.errors import UsageError
from bridge.base.verbs import COMMANDS, VERBS
from bridge.front.cli import ask
from bridge.front.cli.commands import TOOLS
from bridge.front.cli.exits import Exit
from bridge.front.cli.parser import new_parser
from bridge.front.options import summary_of

_EXAMPLES = """\
examples:
  codebridge callers 'processOrder in src/billing' Order.total
  codebridge impact --diff
  codebridge COMMAND --help

exit codes: 0 complete, 1 a symbol was ambiguous or not found, 2 bad usage, 3 answered with gaps"""


def dispatch(arguments: list[str]) -> int:
    match arguments:
        case []:
            print(overview(), file=sys.stderr)
            return Exit.BAD_INPUT
        case ["-h" | "--help" | "help"]:
            print(overview())
        case ["-h" | "--help" | "help", name, *_]:
            return dispatch([name, "--help"])
        case ["--version" | "-V"]:
            from importlib.metadata import version

            print(f"codebridge {version('codebridge')}")
        case _:
            return _run(*_command_and_rest(arguments))
    return Exit.OK


def _command_and_rest(arguments: list[str]) -> tuple[str, list[str]]:
    """Options may stand before the command, as in `codebridge --root shop callers total`."""
    names = [*VERBS, *COMMANDS, *TOOLS]
    for index, word in enumerate(arguments if arguments[0].startswith("-") else arguments[:1]):
        if word in names and arguments[index - 1 : index] != ["--root"]:
            return word, arguments[:index] + arguments[index + 1 :]
    from difflib import get_close_matches

    guess = "".join(f" Did you mean {name!r}?" for name in get_close_matches(arguments[0], names, n=1))
    raise UsageError(f"{arguments[0]!r} is not a command.{guess} `codebridge --help` lists them.")


def _run(name: str, arguments: list[str]) -> int:
    if name in TOOLS:
        tool = import_module(TOOLS[name].module)
        return tool.run(tool_parser(name).parse_args(arguments))
    return ask.run(VERBS.get(name) or COMMANDS[name], arguments)


def tool_parser(name: str) -> ArgumentParser:
    module = import_module(TOOLS[name].module)
    parser = new_parser(name, TOOLS[name].summary, module.__doc__)
    module.add_arguments(parser)
    return parser


def summaries() -> dict[str, str]:
    """Of every command, verbs first."""
    asked = {name: summary_of(verb) for name, verb in (VERBS | COMMANDS).items()}
    return asked | {name: tool.summary for name, tool in TOOLS.items()}


def overview() -> str:
    lines = {name: f"  {name:<16} {summary}" for name, summary in summaries().items()}
    return "\n".join([
        "usage: codebridge COMMAND [options] | --version",
        "\nVerbs over symbols: what grep finds, checked by the compiler.",
        "\nverbs:", *(line for name, line in lines.items() if name in VERBS),
        "\nother commands:", *(line for name, line in lines.items() if name not in VERBS),
        "", _EXAMPLES,
    ])  # fmt: skip
