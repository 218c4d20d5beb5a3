"""What a line needs so that the person's shell outlives it."""

from typing import NamedTuple


class Handling(NamedTuple):
    """How the line is to be run at the person's prompt."""

    # What could end or break the shell, so that the line needs a subshell: "exit", "set -e".
    subshell: str | None = None
    # It runs code that may turn strict mode on, or replace the prompt hooks.
    watched: bool = False
    # The line uses history expansion on purpose. In any other line, `!` is plain text.
    expands_history: bool = False
    # A sourced file turns `set -e` on, but a subshell would lose the variables that it sets.
    strict: bool = False
