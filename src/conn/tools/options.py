"""Reading a tool's options, given a list of them such as "-n= --namespace= --debug".

A name that ends in "=" takes a value.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple


class Argument(NamedTuple):
    """An option with its value, or an operand: the words `args[start:end]`."""

    # None for an operand. In a cluster such as "-itu", the last option.
    option: str | None
    value: str | None
    start: int
    end: int


@cache
def _takes_value(options: str) -> dict[str, bool]:
    return {name.removesuffix("="): name.endswith("=") for name in options.split()}


def is_listed(option: str | None, options: str) -> bool:
    return option in _takes_value(options)


def takes_value(option: str, options: str) -> bool:
    return _takes_value(options).get(option, False)


def read(args: Sequence[str], options: str) -> Iterator[Argument]:
    """Each option and operand in turn. "--" is an option, and only operands follow it."""
    valued = _takes_value(options)
    at, ended = 0, False
    while at < len(args):
        start, word = at, args[at]
        at += 1
        if ended or word == "-" or not word.startswith("-"):
            yield Argument(None, word, start, at)
            continue
        ended = word == "--"
        option, value = _split(word, valued)
        if value is None and valued.get(option) and at < len(args):
            value = args[at]
            at += 1
        yield Argument(option, value, start, at)


def _split(word: str, valued: dict[str, bool]) -> tuple[str, str | None]:
    """The option that a word names, and the value that is attached to it."""
    name, equals, value = word.partition("=")
    if name.startswith("--") or name in valued:
        return name, value if equals else None
    for at, letter in enumerate(word[1:], start=2):
        if valued.get(f"-{letter}"):
            return f"-{letter}", word[at:] or None
    return name, value if equals else None


def values(args: Sequence[str], options: str, wanted: str) -> list[str]:
    """The values given to the `wanted` options, among the tool's other `options`."""
    return [
        argument.value
        for argument in read(args, f"{options} {wanted}")
        if argument.value is not None and is_listed(argument.option, wanted)
    ]
