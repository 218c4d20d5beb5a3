"""The ways in which one command runs another."""

from collections.abc import Sequence
from typing import NamedTuple

from conn.shell.nodes import Syntax
from conn.tools.arguments import Arg


class Launch(NamedTuple):
    """What is run is `argv`, `script`, `file` or `code`; with none of them it cannot be known."""

    argv: Sequence[Arg] = ()
    # Shell text.
    script: Arg | None = None
    # A shell script.
    file: Arg | None = None
    # The file is a program, whose first line tells whether it is a shell script.
    by_first_line: bool = False
    # Another language, and a program in it.
    code: tuple[str, Arg] | None = None
    # The name of the opaque construct that this is: "sh -c".
    construct: str | None = None
    # `$0`, `$1` and so on.
    parameters: Sequence[Arg] = ()
    # `NAME=value` words for its environment.
    environment: Sequence[Arg] = ()
    syntax: Syntax = "bash"
    cwd: Arg | None = None
    # On another machine or in a container.
    remote: bool = False
    # That machine or container as it is written, if the line names it.
    host: Arg | None = None
    # In the shell that reads the line, whose variables and directory it can change.
    same_shell: bool = False
    # Whether it gets the outer command's input.
    reads_input: bool = True
