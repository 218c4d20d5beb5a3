"""Tools that carry shell text to another machine or terminal, each in a form of its own."""

import json
import re
from collections.abc import Sequence

from conn.tools.tools_globals import without_global_options
from conn.tools.tools_options import from_first_operand, values

_ANSIBLE = """-i= --inventory= -u= --user= -l= --limit= -e= --extra-vars= -f= --forks= -m=
    --module-name= -a= --args="""
_TMUX_ENTER = ("Enter", "ENTER", "enter", "C-m", "KPEnter")


def remote_scripts(tool: str, args: Sequence[str]) -> list[str]:
    match tool, *without_global_options(tool, args)[:2]:
        case "ansible", *_:
            return _ad_hoc(args)
        case "salt", *_:
            return [args[at + 1] for at, word in enumerate(args[:-1]) if word.startswith("cmd.")]
        case "aws", "ssm", "send-command":
            return [s for text in values(args, "", "--parameters=") for s in _ssm_commands(text)]
        case "tmux", "send-keys" | "send", _:
            return _entered(from_first_operand(without_global_options(tool, args)[1:], "-t= -N="))
    return []


def _ad_hoc(args: Sequence[str]) -> list[str]:
    """The command of `ansible HOSTS -a TEXT`, unless the text is for another module."""
    module = ["command", *values(args, _ANSIBLE, "-m= --module-name=")][-1]
    runs_text = module.rpartition(".")[2] in ("command", "shell", "raw")
    return values(args, _ANSIBLE, "-a= --args=") if runs_text else []


def _ssm_commands(parameters: str) -> list[str]:
    """From `commands=TEXT`, `commands=["TEXT"]` or the same as a JSON object."""
    found = re.search(r"""(?s)commands"?\s*[=:]\s*(.+)""", parameters)
    if not found:
        return []
    try:
        commands = json.JSONDecoder().raw_decode(found[1])[0]
    except ValueError:
        commands = found[1].strip("[]'")
    return ["\n".join(map(str, commands)) if isinstance(commands, list) else str(commands)]


def _entered(keys: Sequence[str]) -> list[str]:
    """The lines that `tmux send-keys` types and ends with Enter."""
    names = {**dict.fromkeys(_TMUX_ENTER, "\0"), "Space": " ", "C-c": "", "C-u": "", "Escape": ""}
    *lines, _ = "".join(names.get(key, key) for key in keys).split("\0")
    return [line for line in lines if line]
