"""One line of the doctor's report."""

import shlex
from typing import Literal, NamedTuple

from conn.agents.settings import shorten
from conn.paths import default_config_dir


class Finding(NamedTuple):
    # A note is something that works, but perhaps not as the user expects.
    level: Literal["ok", "note", "problem"]
    text: str
    fix: str | None = None


def typed(path: str) -> str:
    """The path as a word of a command that the user may paste."""
    short = shorten(path)
    return "~/" + shlex.quote(short[2:]) if short != path else shlex.quote(path)


def conn_command(words: str, config_dir: str) -> str:
    elsewhere = "" if config_dir == default_config_dir() else f" --config-dir {typed(config_dir)}"
    return f"conn {words}{elsewhere}"
