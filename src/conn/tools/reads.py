"""The arguments with which a tool only reads. Whatever is not listed does not count."""

import re
from collections.abc import Sequence

from conn.tools.arguments import Arg
from conn.tools.options import is_listed, takes_value


def always(_: Sequence[Arg]) -> bool:
    """For a tool of which no option or operand writes or runs anything, in GNU or in BSD."""
    return True


class Reads:
    def __init__(self, options: str = "", operands: int | None = None) -> None:
        # Each in full. "-#" stands for a number such as -5.
        self.options = options
        # How many words may follow the options. None: any number of operands, in any place.
        self.operands = operands

    def __call__(self, args: Sequence[Arg]) -> bool:
        rest = self.after_options(args)
        if rest is None or self.operands is None:
            return rest is not None
        # BSD's tools take an option that follows an operand for another operand.
        return len(rest) <= self.operands and all(arg.known and not arg.pattern for arg in rest)

    def after_options(self, args: Sequence[Arg]) -> Sequence[Arg] | None:
        """The words from the first operand on, or None if any word may be an unlisted option."""
        first, is_value, ended = len(args), False, False
        for at, arg in enumerate(args):
            word = arg.value
            is_option = word.startswith("-") and word != "-"
            if not (ended or is_fixed(arg)) or (is_option and (is_value or ended)):
                return None
            if word == "--":
                ended = True
            elif is_option:
                last = self._last_option(word)
                if last is None:
                    return None
                is_value = takes_value(last, self.options)
            else:
                first, is_value = first if is_value else min(first, at), False
        return args[first:]

    def _last_option(self, word: str) -> str | None:
        """The option that ends the word, "" if a value does, or None if one is not listed."""
        name, equals, _ = word.partition("=")
        if word[1:].isdecimal():
            return "" if is_listed("-#", self.options) else None
        if word.startswith("--"):
            return ("" if equals else name) if is_listed(name, self.options) else None
        for at, letter in enumerate(word[1:], start=2):
            if not is_listed(f"-{letter}", self.options):
                return None
            if takes_value(f"-{letter}", self.options) and word[at:]:
                return ""
        return f"-{word[-1]}"


def is_fixed(arg: Arg) -> bool:
    """Whether the shell can make no option of it. An unknown word may split into several."""
    return arg.known and not (arg.pattern and not re.match(r"[\w./]", arg.value))
