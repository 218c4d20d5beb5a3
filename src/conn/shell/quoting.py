"""What quotes and escapes mean, and when a word needs no expansion."""

import re

from conn.shell.errors import ForeignSyntax
from conn.shell.nodes import Part, Syntax, Text, Word

CONTROL_ESCAPES = {
    "a": "\a", "b": "\b", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v",
}  # fmt: skip
_ANSI_C_ESCAPES = CONTROL_ESCAPES | {"E": "\x1b", "\\": "\\", "'": "'", '"': '"', "?": "?"}
_ANSI_C = (
    r"(?s)\\(?:(?P<octal>[0-7]{1,3})|x\{(?P<braced>[0-9a-fA-F]*)\}?|x(?P<hex>[0-9a-fA-F]{1,2})"
    r"|(?P<code>u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8})|c(?P<control>\\\\|.)|(?P<other>.))"
)
_MAY_EXPAND = re.compile(r"[*?\[{~(^]")
_EXTENDED_GLOB = ("+(", "@(", "!(")


def decode_ansi_c(body: str, syntax: Syntax) -> str:
    """The value of `$'body'`."""

    def decode(escape: re.Match[str]) -> str:
        kind = escape.lastgroup or ""
        text = escape[kind]
        if kind == "other" and text in _ANSI_C_ESCAPES:
            return _ANSI_C_ESCAPES[text]
        if syntax == "zsh" and kind in ("braced", "control", "other"):
            raise ForeignSyntax(f"zsh syntax that is not inspected: `{escape[0]}` in $'...'")
        match kind:
            case "octal" | "hex" | "braced":
                byte = int(text or "0", 8 if kind == "octal" else 16) & 0xFF
                return bytes([byte]).decode(errors="surrogateescape")
            case "code":
                code = int(text[1:], 16)
                return chr(code) if code < 0xD800 or 0xDFFF < code <= 0x10FFFF else "\ufffd"
            case "control":
                return "\x7f" if text == "?" else chr(ord(text[0]) & 0x1F)
        return escape[0]

    value = re.sub(_ANSI_C, decode, body)
    if syntax == "bash":
        value = value.partition("\0")[0]
    # Escaped bytes may spell a character together. Those that do not must not become lone
    # surrogates, which no rule's regex would match.
    return value.encode(errors="surrogateescape").decode(errors="replace")


def is_glob(unquoted: str) -> bool:
    """Whether text, in which quoted characters are masked, is a pathname pattern."""
    if "*" in unquoted or "?" in unquoted:
        return True
    return 0 <= unquoted.find("[") < unquoted.rfind("]") or any(
        opener in unquoted for opener in _EXTENDED_GLOB
    )


def is_zsh_extended_glob(unquoted: str) -> bool:
    """Whether zsh's EXTENDED_GLOB, which many set, would make this match other files."""
    if unquoted.startswith("^") or "/^" in unquoted:
        return True
    return is_glob(unquoted) and any(mark in unquoted[1:] for mark in "^~#")


def _may_expand(unquoted: str, syntax: Syntax) -> bool:
    if not _MAY_EXPAND.search(unquoted):
        return False
    if is_glob(unquoted) or unquoted[0] == "~" or "=~" in unquoted or ":~" in unquoted:
        return True
    if syntax == "zsh" and is_zsh_extended_glob(unquoted):
        return True
    _, _, opened = unquoted.partition("{")
    braced, _, _ = opened.rpartition("}")
    return "," in braced or ".." in braced


def make_word(text: str, parts: list[Part], syntax: Syntax) -> Word:
    values, unquoted = [], []
    for part in parts:
        if not isinstance(part, Text):
            return Word(text, tuple(parts), None)
        values.append(part.value)
        # To zsh, empty quotes hide nothing: ''~ is the home directory.
        masked = "_" if part.value or syntax != "zsh" else ""
        unquoted.append(masked if part.quoted else part.value)
    literal = None if _may_expand("".join(unquoted), syntax) else "".join(values)
    return Word(text, tuple(parts), literal)
