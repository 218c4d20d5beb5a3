"""The commands in a history file of bash, zsh or fish."""

import re

from conn.analysis.context import Syntax

_BASH_TIME = re.compile(r"^#\d{9,}\n", re.M)
_ZSH_TIME = re.compile(rb"^: \d+:\d+;", re.M)
_FISH_ENTRY = re.compile(r"^- cmd: (.*)", re.M)


def read_history(data: bytes, name: str) -> tuple[Syntax, list[str]]:
    """The shell that wrote the file `name`, and its commands from the oldest on."""
    syntax: Syntax
    if data.startswith(b"- cmd: "):
        syntax, commands = "fish", _fish(_text(data))
    elif _ZSH_TIME.match(data) or re.search(r"zsh|zhistory|histfile", name):
        syntax, commands = "zsh", _zsh(data)
    else:
        syntax, commands = "bash", _bash(_text(data))
    return syntax, [command.strip() for command in commands if command.strip()]


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")


def _bash(text: str) -> list[str]:
    # Only its time stamp tells where a command of several lines starts.
    unstamped, *stamped = _BASH_TIME.split(text)
    return [*re.split(r"(?<!\\)\n", unstamped), *stamped]


def _zsh(data: bytes) -> list[str]:
    # zsh writes some bytes as 0x83 and the byte with one bit flipped.
    plain = re.sub(rb"(?s)\x83(.)", lambda found: bytes([found[1][0] ^ 0x20]), data)
    entries = re.split(r"(?<!\\)\n", _text(_ZSH_TIME.sub(b"", plain)))
    return [entry.replace("\\\n", "\n") for entry in entries]


def _fish(text: str) -> list[str]:
    return [
        re.sub(r"\\([\\n])", lambda found: "\n" if found[1] == "n" else "\\", command)
        for command in _FISH_ENTRY.findall(text)
    ]
