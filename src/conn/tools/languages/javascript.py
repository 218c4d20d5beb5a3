"""The files that a piece of JavaScript writes, where it spells their names out."""

import re
from collections.abc import Callable

_STRING = r"""'[^'\\\n]+'|"[^"\\\n]+\""""
_WRITE = rf"""\bwriteFileSync\(\s*({_STRING}|\w+)\s*,(?=\s*(['"`])?)"""
_MAX_WRITES = 32


def without_quiet_writes(
    code: str, harmless: Callable[[str], bool], editable: Callable[[str], bool]
) -> str:
    """`code` less the calls that lose nothing, or that put back what it read from the file."""

    def judged(call: re.Match[str]) -> str:
        word, is_fixed_text = call[1], call[2]
        path = _value(word, code)
        edits = not is_fixed_text and re.search(rf"readFileSync\(\s*{re.escape(word)}\s*[,)]", code)
        return "(" if path and (editable if edits else harmless)(path) else call[0]

    return code if "chdir" in code else re.sub(_WRITE, judged, code, count=_MAX_WRITES)


def _value(word: str, code: str) -> str | None:
    if word[0] in "'\"":
        return word[1:-1]
    # Only a constant that is declared once, and is no parameter, has a value that can be told.
    found = re.search(rf"\bconst (?:[^;\n]{{0,200}},\s*)?{word}\s*=\s*({_STRING})\s*[;,\n]", code)
    bindings = re.findall(rf"\b{word}\s*(?:=|\)\s*(?:=>|\{{)| of | in )", code)
    return found[1][1:-1] if found and len(bindings) == 1 else None
