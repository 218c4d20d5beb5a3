"""Where zsh would read a simple command otherwise than bash: read it zsh's way, or refuse."""

import re

from conn.shell.nodes import Array, Part, Simple, Text, Word
from conn.shell.quoting import make_word
from conn.shell.scanner import Scanner

# zsh takes these for grammar where bash would run a program of that name.
_RESERVED = frozenset(
    ["-", "!", "[[", "case", "coproc", "end", "for", "foreach", "function", "if", "repeat",
     "select", "until", "while"]
)  # fmt: skip
_MODIFIERS = ("noglob", "nocorrect")


def checked(command: Simple, reader: Scanner) -> Simple:
    """`command` without its `noglob` and `nocorrect`, provided that the rest is modelled."""
    if reader.at("(") and not reader.sees(re.compile(r"\([ \t]*\)")):
        reader.foreign("a glob qualifier or group")
    for word in command.words:
        check_word(word, reader)
    for assignment in command.assignments:
        first = assignment.value.parts[0]
        for word in first.words if isinstance(first, Array) else [assignment.value]:
            check_word(word, reader)
    count = 0
    while count < len(command.words) and command.words[count].literal in _MODIFIERS:
        count += 1
    words = command.words[count:]
    if words:
        _check_name(words, bool(count), reader)
    if any(word.literal == "noglob" for word in command.words[:count]):
        words = tuple(_without_globs(word) for word in words)
    return command._replace(words=words)


def _check_name(words: tuple[Word, ...], modified: bool, reader: Scanner) -> None:
    name = words[0]
    if name.text in _RESERVED or name.literal == "-" or name.text.startswith("{"):
        reader.foreign(f"`{name.text[:20]}` before a command")
    if modified and "=" in name.text:
        reader.foreign("an assignment after a precommand modifier")
    if name.literal in ("builtin", "exec", "command", "time") and any(
        word.literal in (*_MODIFIERS, "-") for word in words[1:3]
    ):
        reader.foreign(f"a precommand modifier after `{name.literal}`")


def check_word(word: Word, reader: Scanner) -> None:
    texts = [part for part in word.parts if isinstance(part, Text)]
    unquoted = "".join(text.value for text in texts if not text.quoted)
    # Empty quotes and braces do not hide the equals sign: ''=ls and {=ls,x} name programs too.
    visible = "".join(text.value for text in texts)
    may_start_with_equals = visible.startswith("=") or "{=" in unquoted or ",=" in unquoted
    # An operator of `test`, or a rule that `echo` draws: no program has such a name.
    plain_operator = word.literal is not None and not word.literal.strip("=")
    if may_start_with_equals and "=" in unquoted and not plain_operator:
        reader.foreign("`=command`")
    if word.text.rstrip("\\\n").endswith("}") and unquoted.count("}") > unquoted.count("{"):
        reader.foreign("a `}` that does not follow `;`")


def redirect_operator(operator: str, reader: Scanner) -> str:
    """Read the rest of a zsh operator that starts like `operator`; returns bash's name for it."""
    if operator == "<" and reader.sees(re.compile("[0-9]*-[0-9]*>")):
        reader.foreign("a numeric glob")
    if operator == ">>" and reader.accept("&"):
        operator = "&>>"
    if operator in (">", ">>", ">&", "&>", "&>>") and (reader.accept("!") or reader.accept("|")):
        return {">": ">|", ">&": "&>"}.get(operator, operator)
    return operator


def _without_globs(word: Word) -> Word:
    parts: list[Part] = []
    for part in word.parts:
        if isinstance(part, Text) and not part.quoted:
            pieces = re.split(r"([*?\[^#]+)", part.value)
            parts += [Text(piece, index % 2 == 1) for index, piece in enumerate(pieces) if piece]
        else:
            parts.append(part)
    return make_word(word.text, parts, "zsh")
