"""Reading a simple command of bash or zsh: assignments, words, redirections, here-documents."""

import re
from typing import NamedTuple

from conn.shell import zsh
from conn.shell.errors import ParseError, Unfinished
from conn.shell.nodes import Array, Assignment, HereDocument, Redirect, Simple, Syntax, Text, Word
from conn.shell.quoting import make_word
from conn.shell.scanner import Rereads
from conn.shell.words import WordReader

_REDIRECT = re.compile(
    r"([0-9]{1,9}|\{[A-Za-z_][A-Za-z0-9_]*\}|)(<<<|<<-?|<[>&]|>[>|&]|[<>](?!\())|()(&>>?)"
)
_REDIRECT_STARTS = frozenset("0123456789{<>&")
_COMMAND_ENDS = frozenset(["", "\n", ";", "|", ")"])
_ASSIGNED_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*+(?=\[|\+?=)")
# The builtins whose arguments may be `name=(a b)`.
_DECLARATIONS = frozenset(
    ["alias", "declare", "eval", "export", "let", "local", "readonly", "typeset"]
)


class _Awaited(NamedTuple):
    document: HereDocument
    delimiter: str
    quoted: bool
    strip_tabs: bool


class SimpleReader(WordReader):
    def __init__(
        self, source: str, syntax: Syntax, comments: bool, rereads: Rereads, depth: int = 0
    ) -> None:
        super().__init__(source, syntax, comments, rereads, depth)
        # Here-documents whose bodies start after the next line break.
        self.awaited: list[_Awaited] = []
        self.in_substitution = False

    def skip_lines(self) -> str:
        """Like `skip_blanks`, over line breaks and the here-documents that follow them."""
        while (character := self.skip_blanks()) == "\n":
            self.position += 1
            awaited, self.awaited = self.awaited, []
            for one in awaited:
                self._here_document(one)
        return character

    def simple(self) -> Simple:
        start = end = self.position
        assignments: list[Assignment] = []
        words: list[Word] = []
        redirects: list[Redirect] = []
        while (character := self.skip_blanks()) not in _COMMAND_ENDS:
            if character in _REDIRECT_STARTS and (redirect := self.redirect()):
                redirects.append(redirect)
            elif not words and (assignment := self._assignment()):
                assignments.append(assignment)
            elif word := self.word():
                if words and words[0].text in _DECLARATIONS and self.at("("):
                    word = self._declared_array(word)
                words.append(word)
            else:
                break
            end = self.position
        if end == start:
            self.unexpected("a command")
        source = self.without_comments(start, end)
        command = Simple(source, tuple(assignments), tuple(words), tuple(redirects))
        return zsh.checked(command, self) if self.zsh else command

    def redirect(self) -> Redirect | None:
        start = self.position
        found = _REDIRECT.match(self.source, start)
        if found is None:
            return None
        descriptor, operator = found[1] or "", found[2] or found[4]
        if self.zsh and descriptor.isdigit() and len(descriptor) > 1:
            return None  # zsh reads `10>f` as an argument and a redirection.
        self.position = found.end()
        if self.zsh:
            operator = zsh.redirect_operator(operator, self)
        if operator in ("<&", ">&") and self.skip_blanks() == "-" and not self.zsh:
            # The dash is a token of its own: `>&-x` closes, and passes x.
            self.position += 1
            return Redirect(self.since(start), descriptor, operator, _literal("-", quoted=False))
        self.skip_blanks()
        if operator not in ("<&", ">&") and self.sees(_REDIRECT):
            self.unexpected(f"a word after `{operator}`")
        target = self.required_word(f"a word after `{operator}`")
        if self.zsh:
            zsh.check_word(target, self)
        here = self._await(target, operator == "<<-") if operator in ("<<", "<<-") else None
        return Redirect(self.since(start), descriptor, operator, target, here)

    def _assignment(self) -> Assignment | None:
        start = self.position
        name = self.take(_ASSIGNED_NAME)
        if not name:
            return None
        subscript = self.subscript() if self.at("[") else None
        append = self.accept("+=")
        if not append and not self.accept("="):
            # Here bash keeps `name[...]` in one word, whatever stands between the brackets.
            if not set(self.since(start)).isdisjoint(" \t\n|&;()<>"):
                raise ParseError(f"`{name}[...]` is neither an assignment nor a command's name")
            self.rewind(start)
            return None
        if self.at("("):
            array = self._array()
            value = Word(array.source, (array,), None)
        else:
            value = self.word() or _literal("", quoted=False)
        return Assignment(self.since(start), name, value, append, subscript)

    def _declared_array(self, name: Word) -> Word:
        if not (name.text.endswith("=") and _ASSIGNED_NAME.match(name.text)):
            return name
        array = self._array()
        return Word(name.text + array.source, (*name.parts, array), None)

    def _array(self) -> Array:
        start = self.position
        self.position += 1
        words = []
        while self.skip_lines() != ")":
            words.append(self.required_word("`)`"))
        self.position += 1
        if self.peek() not in _COMMAND_ENDS and not self.at((" ", "\t", "&", "<", ">")):
            self.unexpected("a blank after the array")
        return Array(self.since(start), tuple(words))

    def _await(self, target: Word, strip_tabs: bool) -> HereDocument:
        texts = [part for part in target.parts if isinstance(part, Text)]
        delimiter = "".join(text.value for text in texts)
        if len(texts) < len(target.parts) or "\n" in delimiter:
            raise ParseError("a here-document's delimiter must be plain text on one line")
        document = HereDocument()
        quoted = any(text.quoted for text in texts)
        self.awaited.append(_Awaited(document, delimiter, quoted, strip_tabs))
        return document

    def _here_document(self, awaited: _Awaited) -> None:
        start = self.position
        lines = []
        while True:
            if not self.peek():
                raise Unfinished(f"the here-document has no closing `{awaited.delimiter}` line")
            line = self._here_line(joined=not awaited.quoted)
            line = line.lstrip("\t") if awaited.strip_tabs else line
            if line == awaited.delimiter or self._ends_at_parenthesis(line, awaited.delimiter):
                break
            lines.append(line + "\n")
            self.accept("\n")
        awaited.document.source = self.since(start)
        self.accept("\n")
        body = "".join(lines)
        if awaited.quoted:
            awaited.document.body = _literal(body, quoted=True)
        else:
            awaited.document.body = make_word(body, self.expandable(body), self.syntax)

    def _here_line(self, *, joined: bool) -> str:
        pieces: list[str] = []
        while True:
            end = self.source.find("\n", self.position)
            last = end < 0
            piece = self.source[self.position : None if last else end]
            self.position += len(piece)
            if last or not joined or (len(piece) - len(piece.rstrip("\\"))) % 2 == 0:
                return "".join([*pieces, piece])
            pieces.append(piece[:-1])
            self.position += 1

    def _ends_at_parenthesis(self, line: str, delimiter: str) -> bool:
        """Inside `$( )`, bash lets `EOF)` end both the here-document and the substitution."""
        if self.zsh or not self.in_substitution or not line.startswith(delimiter):
            return False
        rest = line[len(delimiter) :]
        if ")" not in rest:
            return False
        if not rest.lstrip(" \t").startswith(")") or not self.source.endswith(
            rest, 0, self.position
        ):
            raise ParseError(f"versions of bash disagree on where `{delimiter}` ends its text")
        self.rewind(self.position - len(rest))
        return True


def _literal(value: str, *, quoted: bool) -> Word:
    return Word(value, (Text(value, quoted),), value)
