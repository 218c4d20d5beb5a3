"""How far a prompt of several rows reaches above the line that is being edited."""

import re

_MOST_ROWS = 6
_MOVES = re.compile(rb"\n|\x1b\[(\d{0,4})([ABH])")


def rows_above(drawn: bytes) -> int:
    """`drawn` is all that the shell has printed since it announced its prompt."""
    rows = 0
    for count, move in _MOVES.findall(drawn):
        steps = int(count or 1)
        rows = 0 if move == b"H" else rows + (-steps if move == b"A" else steps)
    return rows if 0 <= rows <= _MOST_ROWS else 0
