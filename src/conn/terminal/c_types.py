"""A short cut for cffi, which runs a whole C parser for each new type that a string names.

With libghostty's declarations that takes 30 ms a time. A session would spend half of its start
on it, and stall again at its first card.
"""

import re
from typing import Any

from cffi import model

_SIMPLE = re.compile(r"(\w+)(\**)(?:\[(\d*)\])?")


def look_up_simple_types(ffi: Any) -> None:
    """Have `ffi` find a name, a pointer to one or an array of one in its table."""
    parser = ffi._parser
    parse = parser.parse_type

    def type_named(text: str) -> Any:
        simple = _SIMPLE.fullmatch(text)
        if simple is None:
            return parse(text)
        name, stars, length = simple.groups()
        declared = parser._declarations.get(f"typedef {name}")
        kind = declared[0] if declared else model.PrimitiveType("_Bool" if name == "bool" else name)
        for _ in stars:
            kind = model.PointerType(kind)
        return kind if length is None else model.ArrayType(kind, int(length) if length else None)

    parser.parse_type = type_named
