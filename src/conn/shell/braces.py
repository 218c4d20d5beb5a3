"""Brace expansion: `a{b,c}` and `{1..9}`, within limits."""

import re

from conn.shell.nodes import Parameter, Part, Syntax, Text

MAX_WORDS = 1024
_MAX_STEPS = 50_000
_MAX_NESTING = 32
_OPEN, _COMMA, _CLOSE = Text("{", False), Text(",", False), Text("}", False)
_NUMBER = "[-+]?[0-9]+"
_SEQUENCE = rf"(?:({_NUMBER})\.\.({_NUMBER})|([A-Za-z])\.\.([A-Za-z]))(?:\.\.({_NUMBER}))?"

Parts = tuple[Part, ...]


class _Unknowable(Exception):
    pass


def expand_braces(parts: Parts, syntax: Syntax) -> list[Parts] | None:
    """The words that `parts` stands for, or None when they are too many or cannot be known."""
    tokens: list[Part] = []
    for part in parts:
        if isinstance(part, Text) and not part.quoted:
            tokens += [Text(piece, False) for piece in re.split("([{,}])", part.value) if piece]
        elif isinstance(part, Parameter) and part.source.count("{") > part.source.count("}"):
            return None  # For this step alone, bash counts the braces inside ${...} too.
        else:
            tokens.append(part)
    try:
        return _Expansion(syntax).words(tuple(tokens), 0)
    except _Unknowable:
        return None


class _Expansion:
    def __init__(self, syntax: Syntax) -> None:
        self.syntax = syntax
        self.steps = 0

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > _MAX_STEPS:
            raise _Unknowable

    def words(self, tokens: Parts, nesting: int) -> list[Parts]:
        if nesting > _MAX_NESTING:
            raise _Unknowable
        words: list[Parts] = [()]
        done = index = 0
        while index < len(tokens):
            group = self._group(tokens, index, done, nesting) if tokens[index] == _OPEN else None
            if group is None:
                index += 1
                continue
            choices, end = group
            if len(words) * len(choices) > MAX_WORDS:
                raise _Unknowable
            self._spend(len(words) * len(choices) * (len(words[0]) + index - done + 1))
            between = tokens[done:index]
            if self.syntax == "fish":  # There the first group changes fastest.
                words = [(*word, *between, *choice) for choice in choices for word in words]
            else:
                words = [(*word, *between, *choice) for word in words for choice in choices]
            done = index = end
        self._spend(len(words) * (len(tokens) - done))
        return [(*word, *tokens[done:]) for word in words]

    def _group(
        self, tokens: Parts, start: int, done: int, nesting: int
    ) -> tuple[list[Parts], int] | None:
        """The choices of the group that opens at `start`, and the index after it."""
        if start == done and tokens[start + 1 : start + 2] == (_CLOSE,):
            return None  # The `{}` of find and xargs.
        level = 0
        cuts = [start]
        for index in range(start + 1, len(tokens)):
            self._spend(1)
            token = tokens[index]
            if token == _OPEN:
                level += 1
            elif token == _CLOSE and level:
                level -= 1
            elif token == _COMMA and not level:
                cuts.append(index)
            elif token == _CLOSE and len(cuts) > 1:
                spans = zip(cuts, [*cuts[1:], index], strict=True)
                items = [tokens[left + 1 : right] for left, right in spans]
                return [word for item in items for word in self.words(item, nesting + 1)], index + 1
            elif token == _CLOSE:
                if sequence := self._sequence(tokens[start + 1 : index]):
                    return [(Text(item, False),) for item in sequence], index + 1
                # Only bash looks further, and reads {a},b} as `a}` and `b`.
                if self.syntax != "bash":
                    return None
        return None

    def _sequence(self, inside: Parts) -> list[str] | None:
        self._spend(len(inside))
        texts = [part for part in inside if isinstance(part, Text)]
        text = "".join(part.value for part in texts)
        if self.syntax == "fish" or ".." not in text:
            return None
        found = re.fullmatch(_SEQUENCE, text) if inside == (Text(text, False),) else None
        if found is None:
            # zsh also counts between variables and any characters; bash has quirks with nesting.
            if self.syntax == "zsh" or _OPEN in inside or _CLOSE in inside or "," in text:
                raise _Unknowable
            return None
        if len(text) > 40 or (self.syntax == "zsh" and found[5]):
            raise _Unknowable
        first, last = map(ord, found.group(3, 4)) if found[3] else map(int, found.group(1, 2))
        step = abs(int(found[5] or 1)) or 1
        if abs(last - first) // step >= MAX_WORDS:
            raise _Unknowable
        numbers = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        if found[3]:
            if found[3].islower() != found[4].islower():
                raise _Unknowable  # Passes through the backslash and the backquote.
            return [chr(number) for number in numbers]
        padded = any(re.match("-?0[0-9]", end) for end in found.group(1, 2))
        width = max(len(found[1]), len(found[2])) if padded else 0
        return [str(number).zfill(width) for number in numbers]
