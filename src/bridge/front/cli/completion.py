"""Prints a completion script, derived from the parsers.

$ eval "$(codebridge completion bash)"
$ eval "$(codebridge completion zsh)"
$ codebridge completion fish | source
"""

import shlex
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator

from bridge.base.verbs import COMMANDS, VERBS
from bridge.front.cli.commands import TOOLS
from bridge.front.cli.dispatch import summaries, tool_parser
from bridge.front.cli.exits import Exit
from bridge.front.cli.parser import verb_parser

_BASH = """\
_codebridge() {{
    local current="${{COMP_WORDS[COMP_CWORD]}}" offered=""
    if [ "$COMP_CWORD" -eq 1 ]; then
        offered="{commands} --help --version"
    else
        case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD-1]}} $current" in
{cases}
        esac
    fi
    COMPREPLY=($(compgen -W "$offered" -- "$current"))
}}
complete -o default -F _codebridge codebridge"""
_ZSH = """\
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
autoload -Uz bashcompinit && bashcompinit
"""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=["bash", "zsh", "fish"])


def run(arguments: Namespace) -> int:
    print("\n".join(_fish()) if arguments.shell == "fish" else _ZSH * (arguments.shell == "zsh") + _bash())
    return Exit.OK


def _actions(name: str) -> list[Action]:
    parser = tool_parser(name) if name in TOOLS else verb_parser((VERBS | COMMANDS)[name])
    return parser._actions  # argparse has no public way to list them.  # pyright: ignore[reportPrivateUsage]


def _words(action: Action) -> str:
    """What may follow an option, or stand as a positional argument."""
    return " ".join(action.choices or getattr(action, "suggestions", ()))


def _bash() -> str:
    cases = [f'            {pattern}) offered="{words}" ;;' for name in summaries() for pattern, words in _cases(name)]
    return _BASH.format(commands=" ".join(summaries()), cases="\n".join(cases))


def _cases(name: str) -> Iterator[tuple[str, str]]:
    """Patterns for the command, the word before the cursor and the word at it."""
    actions = _actions(name)
    yield f'"{name} "*" -"*', " ".join(action.option_strings[-1] for action in actions if action.option_strings)
    for action in sorted(actions, key=lambda action: not action.option_strings):
        if words := _words(action):
            yield f'"{name} {action.option_strings[-1] if action.option_strings else name} "*', words


def _fish() -> Iterator[str]:
    for name, summary in summaries().items():
        yield f"complete -c codebridge -f -n __fish_use_subcommand -a {name} -d {shlex.quote(summary)}"
        for action in _actions(name):
            flag = f" -l {action.option_strings[-1][2:]}" if action.option_strings else ""
            words = f" {'-x' if flag else '-f'} -a {shlex.quote(_words(action))}" if _words(action) else ""
            if flag or words:
                yield f"complete -c codebridge -n '__fish_seen_subcommand_from {name}'{flag}{words}"
