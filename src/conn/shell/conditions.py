"""Reading `[[ ... ]]`, in which `<`, `>`, `&&` and parentheses are not the shell's."""

import re

from conn.shell.nodes import Test, Word
from conn.shell.simple import SimpleReader

_WORD_END = r"(?![^ \t\n|&;()<>])"
_CLOSE = r"\]\]" + _WORD_END
_NOT = r"!(?=[ \t\n(])"
_UNARY = "-[a-hknoprstuvwxzGLNORS]"
_BINARY = r"[<>](?![(<>&|])|(?:==?|!=|=~|-(?:eq|ne|lt|le|gt|ge|nt|ot|ef))" + _WORD_END


def read_condition(reader: SimpleReader) -> Test:
    start = reader.position
    reader.expect("[[")
    words: list[Word] = []
    _expression(reader, words)
    if not reader.take(re.compile(_CLOSE)):
        reader.unexpected("`]]`")
    return Test(reader.without_comments(start, reader.position), tuple(words))


def _expression(reader: SimpleReader, words: list[Word]) -> None:
    while True:
        _term(reader, words)
        reader.skip_lines()
        if not (reader.accept("&&") or reader.accept("||")):
            return


def _term(reader: SimpleReader, words: list[Word]) -> None:
    reader.skip_lines()
    while reader.take(re.compile(_NOT)):
        reader.skip_lines()
    if reader.accept("("):
        reader.descend()
        _expression(reader, words)
        reader.expect(")")
        reader.ascend()
        return
    words.append(_operand(reader))
    reader.skip_blanks()
    if re.fullmatch(_UNARY, words[-1].text):
        words.append(_operand(reader))
    elif operator := reader.take(re.compile(_BINARY)):
        words.append(_operand(reader, regex=operator == "=~"))


def _operand(reader: SimpleReader, *, regex: bool = False) -> Word:
    reader.skip_blanks()
    word = None if reader.sees(re.compile(_CLOSE)) else reader.word(regex=regex)
    if word and reader.zsh and word.text.endswith("=") and reader.at("("):
        reader.foreign("`=(command)`")
    return word or reader.unexpected("an operand")
