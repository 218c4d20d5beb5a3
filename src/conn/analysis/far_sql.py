"""SQL for a database client that cannot be seen, because it runs behind ssh or in a container.

A shell may be reading there after all, so text counts as SQL only if it is clear what bash, zsh or
fish would make of it.
"""

import re

_STATEMENT = (
    r"(?i)\s*(select|with|values|insert|replace|merge|update|delete|create|alter|drop|truncate"
    r"|explain|pragma|show|describe|call|grant|revoke|begin|commit|rollback|vacuum|analyze)\b"
)
_CLAUSE = (
    r"(?i)\s*(\)|(from|where|and|or|on|set|group|order|having|limit|offset|union|returning"
    r"|join|left|right|inner|cross|full)\b)"
)
_STRING = r"""'[^']*'|"[^"$`]*\""""
# Outside strings, these would expand, start a command or hide the rest of the line in a shell.
_SHELL_SYNTAX = r"""['"$&#{}]|(?<!\|)\|(?!\|)"""
# No shell opens a file for a `select`, except zsh in its short loop, `select name (words) command`.
_PLAIN_SELECT = r"(?i)\s*select\b(?!\s+\w+\s+\()"
_COMPARISON = r"[<>]+=?"
_COMPARISON_WITH_NUMBER = r"[<>]+(=|\s*(?=\d+\b(?![./])))|<>"


def shell_parts(line: str) -> list[str] | None:
    """The parts of the SQL that some shell might run as commands; None if the line is not SQL."""
    line = line.rstrip().removesuffix("\\G")
    # With its strings blanked, the line keeps its positions.
    bare = re.sub(_STRING, lambda string: "_" * len(string[0]), line)
    if "\\" in line or re.search(_SHELL_SYNTAX, bare) or not re.match(_STATEMENT, bare):
        return None
    parts = []
    for row in re.finditer(r"[^;\n]*[^;\s]", bare):
        if not (re.match(_STATEMENT, row[0]) or re.match(_CLAUSE, row[0])):
            return None
        comparison = _COMPARISON if re.match(_PLAIN_SELECT, row[0]) else _COMPARISON_WITH_NUMBER
        for part in re.compile(r"[^()`|]+").finditer(bare, *row.span()):
            text = re.sub(comparison, " ", line[part.start() : part.end()])
            parts.append(re.sub(r"(?i)^\s*(select|case|in)\b", ":", text))
    return parts
