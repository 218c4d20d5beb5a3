"""Why a line has no syntax tree."""

MAX_DEPTH = 64


class ParseError(Exception):
    """The line is not valid shell syntax, or not syntax that this parser reads."""


class Unfinished(ParseError):
    """More input could complete the line: an open quote, loop or here-document."""


class ForeignSyntax(ParseError):
    """Syntax of zsh or fish whose meaning is not modelled."""


class TooDeep(ParseError):
    def __init__(self) -> None:
        super().__init__(f"nested deeper than {MAX_DEPTH} levels")
