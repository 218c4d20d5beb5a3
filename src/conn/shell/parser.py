"""From a line to its syntax tree. What is not understood is refused, never guessed."""

from conn.shell.errors import ParseError, TooDeep
from conn.shell.grammar import Parser
from conn.shell.nodes import Block, Syntax
from conn.shell.scanner import Rereads


def parse(line: str, *, syntax: Syntax = "bash", comments: bool = True) -> Block:
    """Raises `ParseError`. Without `comments`, `#` is an ordinary character, as at zsh's prompt."""
    if "\0" in line:
        raise ParseError("the line holds a NUL character")
    try:
        if syntax == "fish":
            from conn.shell.fish import FishParser

            return FishParser(line, syntax, True, Rereads()).program()
        return Parser(line, syntax, comments, Rereads()).commands_in(line)
    except RecursionError:
        # The caller was itself deep inside other commands.
        raise TooDeep from None
