"""`conn completion SHELL`: a completion script, made from the argument parsers themselves."""

import argparse
import shlex
from typing import NamedTuple

from conn.cli.main import COMMANDS, build_parser

HOW_TO_LOAD = """\
save it once, and again after an upgrade:
  conn completion bash > ~/.conn.bash    and source that in ~/.bashrc
  conn completion zsh > ~/.conn.zsh      and source that in ~/.zshrc, after compinit
  conn completion fish > ~/.config/fish/completions/conn.fish
"""
# Sessions are folders of `run/`; listing them needs no Python to start.
SESSIONS = 'ls "${CONN_HOME:-$HOME/.conn}/run" 2>/dev/null'


class Option(NamedTuple):
    names: tuple[str, ...]
    about: str
    takes_value: bool
    choices: tuple[str, ...]


class Command(NamedTuple):
    # Empty for `conn` itself.
    name: str
    options: list[Option]
    # What may stand as an operand, each with its description.
    words: dict[str, str]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = HOW_TO_LOAD
    parser.add_argument("shell", choices=list(SCRIPTS))


def run(options: argparse.Namespace) -> int:
    top = describe("", build_parser(None))
    top.words.update({name: about for name, (_, about) in COMMANDS.items()})
    print(SCRIPTS[options.shell]([*(describe(n, build_parser(n)) for n in COMMANDS), top]))
    return 0


def describe(name: str, parser: argparse.ArgumentParser) -> Command:
    options: dict[tuple[str, ...], Option] = {}
    words: dict[str, str] = {}
    parsers = [parser]
    for each in parsers:
        for action in each._actions:
            choices = tuple(map(str, action.choices or ()))
            if not action.option_strings:
                words.update(dict.fromkeys(choices, ""))
                if isinstance(action.choices, dict):
                    parsers += action.choices.values()
            elif action.help != argparse.SUPPRESS:
                names = tuple(action.option_strings)
                options[names] = Option(names, action.help or "", action.nargs != 0, choices)
    return Command(name, list(options.values()), words)


def cases(commands: list[Command]) -> str:
    """For bash and zsh: code that sets `offer`, or leaves it empty to offer files."""
    rows = []
    for command in commands:
        for option in command.options:
            if option.takes_value:
                patterns = "|".join(f"{command.name}:{name}" for name in option.names)
                rows.append(f"{patterns}) offer={shlex.quote(' '.join(option.choices))} ;;")
    for command in commands:
        flags = " ".join(name for option in command.options for name in option.names)
        words = f"$({SESSIONS})" if command.name == "attach" else " ".join(command.words)
        rows.append(f'{command.name}:*) flags="{flags}" offer="{words}" ;;')
    indented = "".join(f"    {row}\n" for row in rows)
    return f"""\
  local word command= flags= offer=
  for word in "${{before[@]}}"; do
    case $word in
      --) command=--; break ;;
      {"|".join(COMMANDS)}) command=$word; break ;;
    esac
  done
  case $command:$previous in
{indented}  esac
  [[ $current == -* ]] && offer=$flags"""


def bash(commands: list[Command]) -> str:
    return f"""\
_conn() {{
  local current=$2 previous=$3 before=("${{COMP_WORDS[@]:0:COMP_CWORD}}")
{cases(commands)}
  COMPREPLY=($(compgen -W "$offer" -- "$current"))
}}
complete -o default -F _conn conn"""


def zsh(commands: list[Command]) -> str:
    return f"""\
_conn() {{
  local current=$words[CURRENT] previous=$words[CURRENT-1]
  local -a before=("${{(@)words[1,CURRENT-1]}}")
{cases(commands)}
  if [[ -n $offer ]]; then compadd -- ${{=offer}}; else _files; fi
}}
compdef _conn conn"""


def fish(commands: list[Command]) -> str:
    rows = []
    for command in commands:
        seen = "__fish_seen_subcommand_from"
        when = f"{seen} {command.name}" if command.name else f"not {seen} {' '.join(COMMANDS)}"
        start = ["complete", "-c", "conn", "-n", when]
        for word, about in command.words.items():
            rows.append([*start, "-f", "-a", word, "-d", about])
        if command.name == "attach":
            rows.append([*start, "-f", "-a", f"(sh -c {shlex.quote(SESSIONS)})"])
        for option in command.options:
            row = [*start, "-d", option.about]
            for name in option.names:
                row += ["-l" if name.startswith("--") else "-s", name.lstrip("-")]
            if option.choices:
                row += ["-x", "-a", " ".join(option.choices)]
            elif option.takes_value:
                row += ["-r", "-F"]
            rows.append(row)
    return "\n".join(map(shlex.join, rows))


SCRIPTS = {"bash": bash, "zsh": zsh, "fish": fish}
