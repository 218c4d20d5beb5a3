"""The simple queries for which the owner may reduce environment checks.

The shell on the far side is known only to be POSIX: dash, bash, zsh, ksh or BusyBox. So this is a
list of what they all read alike, and not the parser's idea of any one of them.
"""

import re
import shlex

QUERIES = frozenset(
    [":", "true", "false", "pwd", "echo", "printf", "ls", "cat", "head", "tail", "wc", "grep",
     "fgrep", "egrep", "cut", "tr", "cmp", "readlink", "realpath", "basename", "dirname", "uname",
     "id", "whoami", "uptime", "df", "du", "free", "ps"]
)  # fmt: skip

_PIECE = r"""(?:
    [^ |&;()<>'"\\$`*?\[\]{}~^!\#]
  | \\.
  | '[^']*+'
  | "(?: [^"\\$`!] | \\[^!] )*+"
)"""
# zsh expands a word that starts with `=`, even after empty quotes.
_LINE = re.compile(rf"""[ ]*+ ([a-z:]++) (?: [ ]++ (?!(?:''|"")*+=) {_PIECE}++ )*+ [ ]*+""", re.X)
# Other escapes can spell a percent sign, which some shells then take for a conversion.
_FORMAT = re.compile(r"""(?!-)(?:[^%\\]|%[s%]|\\[\\abfnrtv"'])*+""")


def is_simple_query(line: str) -> bool:
    """Whether `line` is one listed command, by its bare name, with only literal arguments."""
    # A tab would complete, and any other control character is a key of the line editor.
    found = _LINE.fullmatch(line) if line.isprintable() else None
    if found is None or found[1] not in QUERIES:
        return False
    if found[1] != "printf":
        return True
    arguments = shlex.split(line)[1:]
    if arguments[:1] == ["--"]:
        return len(arguments) > 1 and bool(_FORMAT.fullmatch(arguments[1].lstrip("-")))
    return bool(arguments and _FORMAT.fullmatch(arguments[0]))
