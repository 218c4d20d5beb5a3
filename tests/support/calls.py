"""A call of a tool, made from a line without the shell's parser."""

from shlex import split

from conn.tools.arguments import Arg, Stream, literal, unknown
from conn.tools.registry import Call


def word(text):
    """A word that starts with "$" is unknown, and one that starts or ends with "*" is a glob."""
    if text.startswith("$") and text[1:2].isupper():
        return unknown(text)
    return Arg(text, text, pattern=text if "*" in (text[:1], text[-1:]) else None)


def call(line, stdin=None):
    name, *words = split(line)
    return Call(name, [word(text) for text in words], stdin and Stream(literal(stdin)))
