"""A position in the source, with the limits that keep reading linear and shallow."""

import re
from typing import NoReturn, Self

from conn.shell.errors import MAX_DEPTH, ForeignSyntax, ParseError, TooDeep, Unfinished
from conn.shell.nodes import Syntax

_BLANKS = re.compile(r"[ \t]*")
_CONTINUATIONS = re.compile(r"(?:\\\n)+")
_NEXT_TOKEN = re.compile(r"[|&;()<>]{1,2}|[^ \t\n|&;()<>]{1,20}")
# The characters on either side of a backslash-newline, when they could be one token.
_ONE_TOKEN = re.compile(r"[^ \t\n|&;()<>][^ \t\n|&;)]|&[&>|!]|\|[|&]|;[;&]|[<>][<>&|(!-]|\(\(|\)\)")
_REREAD_LIMIT = 128 * 1024


class Rereads:
    """How much text one parse may still read a second time."""

    def __init__(self) -> None:
        self.left = _REREAD_LIMIT

    def spend(self, characters: int) -> None:
        self.left -= characters + 1
        if self.left < 0:
            raise ParseError("too much ambiguous syntax; split the line")


class SplitToken(Exception):
    """A backslash-newline may cut a token in two: `source` is the text with the halves joined."""

    def __init__(self, source: str) -> None:
        self.source = source


class Scanner:
    def __init__(
        self, source: str, syntax: Syntax, comments: bool, rereads: Rereads, depth: int = 0
    ) -> None:
        self.source = source
        self.syntax = syntax
        self.zsh = syntax == "zsh"
        self.comments = comments
        self.rereads = rereads
        self.depth = depth
        self.position = 0
        self.comment_spans: list[tuple[int, int]] = []

    def reader_of(self, source: str) -> Self:
        """A reader for text that stands inside this one's, under the same limits."""
        return type(self)(source, self.syntax, self.comments, self.rereads, self.depth)

    def peek(self) -> str:
        return self.source[self.position : self.position + 1]

    def at(self, text: str | tuple[str, ...]) -> bool:
        return self.source.startswith(text, self.position)

    def sees(self, pattern: re.Pattern[str]) -> str:
        """What `pattern` matches here, or ""."""
        found = pattern.match(self.source, self.position)
        return found[0] if found else ""

    def take(self, pattern: re.Pattern[str]) -> str:
        """Like `sees`, and moves past it."""
        found = pattern.match(self.source, self.position)
        if found is None:
            return ""
        self.position = found.end()
        return found[0]

    def accept(self, text: str) -> bool:
        if not self.source.startswith(text, self.position):
            return False
        self.position += len(text)
        return True

    def expect(self, text: str) -> None:
        if not self.accept(text):
            self.unexpected(f"`{text}`")

    def rewind(self, position: int) -> None:
        self.rereads.spend(self.position - position)
        self.position = position
        while self.comment_spans and self.comment_spans[-1][0] >= position:
            self.comment_spans.pop()

    def since(self, start: int) -> str:
        return self.source[start : self.position]

    def without_comments(self, start: int, end: int) -> str:
        pieces = []
        for comment_start, comment_end in reversed(self.comment_spans):
            if comment_start < start:
                break
            if comment_start < end:
                pieces.append(self.source[comment_end:end])
                end = comment_start
        return self.source[start:end] + "".join(reversed(pieces))

    def skip_blanks(self) -> str:
        """Skip blanks, continuations and a comment. Returns the next character, "" at the end."""
        while True:
            character = self.source[self.position : self.position + 1]
            if character in (" ", "\t"):
                self.take(_BLANKS)
            elif character == "\\" and self.at("\\\n"):
                self.skip_continuation(may_split=True)
            elif character == "#" and self.comments:
                end = self.source.find("\n", self.position)
                end = len(self.source) if end < 0 else end
                self.comment_spans.append((self.position, end))
                self.position = end
            else:
                return character

    def skip_continuation(self, *, may_split: bool) -> None:
        start = self.position
        self.take(_CONTINUATIONS)
        if not self.peek():
            raise Unfinished("the line ends in a backslash")
        if may_split and start and _ONE_TOKEN.match(self.source[start - 1] + self.peek()):
            self.rereads.spend(start)
            raise SplitToken(self.source[:start] + self.source[self.position :])

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooDeep

    def ascend(self) -> None:
        self.depth -= 1

    def unexpected(self, wanted: str) -> NoReturn:
        if not self.peek():
            raise Unfinished(f"the line ends where {wanted} is needed")
        token = self.sees(_NEXT_TOKEN)
        found = f"`{token}`" if token else "a line break" if self.at("\n") else "a blank"
        raise ParseError(f"found {found} where {wanted} is needed")

    def foreign(self, what: str) -> NoReturn:
        raise ForeignSyntax(f"{self.syntax} syntax that is not inspected: {what}")
