"""Reading one word of bash or zsh: its quotes, parameters and substitutions."""

import re
from typing import Literal

from conn.shell.errors import ParseError, Unfinished
from conn.shell.nodes import Arithmetic, Block, Parameter, Part, Substitution, Text, Word
from conn.shell.quoting import decode_ansi_c, make_word
from conn.shell.scanner import Scanner, SplitToken

_PLAIN_WORD = re.compile(r"""[^ \t\n|&;()<>'"\\$`*?\[{}~^]++(?![(<>'"\\$`*?\[{}~^])""")
_UNQUOTED_RUN = re.compile(r"""[^ \t\n|&;()<>'"\\$`]+""")
_QUOTED_RUN = re.compile(r'[^"\\$`]+')
_ENCLOSED_RUN = re.compile(r"""[^(){}\[\]<>'"\\$`]+""")
_ANSI_C_BODY = re.compile(r"(?s)(?:[^'\\]++|\\.)*+")
_BACKQUOTED_BODY = re.compile(r"(?s)(?:[^`\\]++|\\.)*+")
_SHORT_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]")
_BRACED_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?!-]|\$(?![({\['\"])")
_PREFIX = re.compile(r"[#!](?=[A-Za-z0-9_]|[@*#?$!-]\})")
_OPERATOR = re.compile(r":?[-=?+]|##?|%%?|/[/#%]?|\^\^?|,,?|~~?|[:@]|\*(?=\})")
# What follows these is a pattern or a message, in which quotes work even inside double quotes.
_PATTERN_OPERATORS = ("#", "%", "/", "^", ",", "~")

_ZSH_FLAGGED_PARAMETER = r"[=~^]|\+[\w{]|#[-=~^+#{@*?$!(]"
_ZSH_MODIFIER = r":[aAcefFghlPqQrsStuwW&]"


class WordReader(Scanner):
    def substitution_body(self) -> Block:
        """The commands up to a closing parenthesis, and that parenthesis."""
        raise NotImplementedError

    def program(self) -> Block:
        raise NotImplementedError

    def word(self, *, regex: bool = False) -> Word | None:
        """The word that starts here, if one does. With `regex`, as on the right of `=~`."""
        start = self.position
        if not regex and (text := self.take(_PLAIN_WORD)):
            return Word(text, (Text(text, False),), text)
        parts: list[Part] = []
        while True:
            if run := self.take(_UNQUOTED_RUN):
                parts.append(Text(run, False))
            character = self.peek()
            if character in ("'", '"', "\\", "$", "`"):
                self._special(parts, character, quoted=False)
            elif character in ("<", ">") and self.at(("<(", ">(")):
                parts.append(self._substitution("<(" if character == "<" else ">(", False))
            elif character == "(" and (regex or run.endswith(("?", "*", "+", "@", "!"))):
                self._pattern_group(parts, regex)
            elif character == "|" and regex:
                self.position += 1
                parts.append(Text("|", False))
            else:
                return make_word(self.since(start), parts, self.syntax) if parts else None

    def required_word(self, wanted: str) -> Word:
        self.skip_blanks()
        return self.word() or self.unexpected(wanted)

    def subscript(self) -> tuple[Part, ...]:
        self.expect("[")
        return self._enclosed("[", "]", quoted=True)

    def arithmetic(self, opener: str) -> Arithmetic | None:
        """`((...))`. None, having read nothing, when it proves to be two nested parentheses."""
        start = self.position
        self.position += len(opener)
        parts = self._enclosed("(", ")", quoted=True)
        if self.at("\\\n"):
            self.skip_continuation(may_split=True)
        if self.accept(")"):
            return Arithmetic(self.since(start), parts)
        self.rewind(start)
        return None

    def expandable(self, text: str) -> list[Part]:
        """`text` read like a here-document: quotes are ordinary characters, `$` is not."""
        while True:
            reader = self.reader_of(text)
            parts: list[Part] = []
            try:
                reader._quoted_text(parts, closer="")
            except SplitToken as split:
                text = split.source
            except Unfinished as error:
                raise ParseError(f"in a here-document or quotation, {error}") from None
            else:
                return parts

    def _special(self, parts: list[Part], character: str, *, quoted: bool) -> None:
        """Read the construct that starts with a quote, a backslash or a dollar sign."""
        if character == "$":
            self._dollar(parts, quoted)
        elif character == "'":
            parts.append(Text(self._single_quoted(), True))
        elif character == '"':
            self.position += 1
            if self.accept('"'):
                parts.append(Text("", True))
            else:
                self._quoted_text(parts, closer='"')
        elif character == "`":
            parts.append(self._backquoted(quoted, in_double_quotes=False))
        elif self.at("\\\n"):
            self.skip_continuation(may_split=True)
        else:
            parts.append(Text(self._escaped(), True))

    def _escaped(self) -> str:
        self.position += 2
        if self.position > len(self.source):
            raise Unfinished("the line ends in a backslash")
        return self.source[self.position - 1]

    def _single_quoted(self) -> str:
        start = self.position + 1
        end = self.source.find("'", start)
        if end < 0:
            raise Unfinished("a single quote is not closed")
        self.position = end + 1
        return self.source[start:end]

    def _quoted_text(self, parts: list[Part], closer: str) -> None:
        while True:
            if run := self.take(_QUOTED_RUN):
                parts.append(Text(run, True))
            character = self.peek()
            if character == closer:
                self.position += len(closer)
                return
            if character == "$":
                self._dollar(parts, quoted=True)
            elif character == "`":
                parts.append(self._backquoted(True, in_double_quotes=bool(closer)))
            elif character == '"':
                self.position += 1
                parts.append(Text('"', True))
            elif not character:
                raise Unfinished("a double quote is not closed")
            elif self.at("\\\n"):
                after_dollar = self.source[self.position - 1] == "$"
                after_name = bool(parts) and isinstance(parts[-1], Parameter)
                self.skip_continuation(may_split=after_dollar or after_name)
                parts.append(Text("", True))
            else:
                escaped = self._escaped()
                parts.append(Text(escaped if escaped in "$`\\" + closer else "\\" + escaped, True))

    def _enclosed(self, opener: str, closer: str, *, quoted: bool) -> tuple[Part, ...]:
        """The parts up to the `closer` that balances, and that closer."""
        self.descend()
        parts: list[Part] = []
        level = 0
        while True:
            if run := self.take(_ENCLOSED_RUN):
                parts.append(Text(run, quoted))
            character = self.peek()
            if not character:
                self.unexpected(f"`{closer}`")
            if character == closer and not level:
                self.position += 1
                self.ascend()
                return tuple(parts)
            if quoted and self.at(("'", "$'")):
                parts += self._weakly_quoted()
            elif quoted and character == "\\" and not self.at("\\\n"):
                escaped = self._escaped()
                parts.append(Text(escaped if escaped in '$`\\"}' else "\\" + escaped, True))
            elif character in "'\"\\$`":
                self._special(parts, character, quoted=quoted)
            elif not quoted and self.at(("<(", ">(")):
                parts.append(self._substitution("<(" if character == "<" else ">(", False))
            elif self.zsh and character == "{" and closer == "}":
                self.foreign("a brace inside ${...}")
            else:
                level += (character == opener) - (character == closer)
                self.position += 1
                parts.append(Text(character, quoted))

    def _weakly_quoted(self) -> list[Part]:
        """In `"${a:-'...'}"` and arithmetic, single quotes hide a closer but not a substitution."""
        if self.accept("$"):
            value = self._ansi_c()
            if not set(value).isdisjoint("$`\\\"'}"):
                raise ParseError("$'...' spells shell syntax inside an expansion")
            return [Text(value, True)]
        text = self._single_quoted()
        if '"' in text or (self.zsh and not set(text).isdisjoint(")]}")):
            raise ParseError("shells disagree on these quotes inside an expansion")
        return self.expandable(f"'{text}'")

    def _pattern_group(self, parts: list[Part], regex: bool) -> None:
        if self.zsh and not regex:
            self.foreign("a glob qualifier or group")
        self.position += 1
        parts += [Text("(", False), *self._enclosed("(", ")", quoted=False), Text(")", False)]

    def _ansi_c(self) -> str:
        self.position += 1
        body = self.take(_ANSI_C_BODY)
        if not self.accept("'"):
            raise Unfinished("a single quote is not closed")
        return decode_ansi_c(body, self.syntax)

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        start = self.position
        following = self.source[start + 1 : start + 2]
        if following == "(":
            arithmetic = self.arithmetic("$((") if self.at("$((") else None
            parts.append(arithmetic or self._substitution("$(", quoted))
            return
        self.position += 1
        if following == "{":
            parts.append(self._braced_parameter(start, quoted))
        elif following == "[":
            expression = self.subscript()
            parts.append(Arithmetic(self.since(start), expression))
        elif following == "'" and not quoted:
            parts.append(Text(self._ansi_c(), True))
        elif following == '"' and not quoted and not self.zsh:
            self._special(parts, '"', quoted=False)
        elif self.zsh and (parameter := self._zsh_parameter(start, quoted)):
            parts.append(parameter)
        elif name := self.take(_SHORT_NAME):
            parts.append(Parameter(self.since(start), name, quoted))
        else:
            parts.append(Text("$", quoted))

    def _zsh_parameter(self, start: int, quoted: bool) -> Parameter | None:
        if self.sees(re.compile(_ZSH_FLAGGED_PARAMETER)):
            self.foreign(f"`${self.peek()}name`")
        prefix = self.take(re.compile(r"#(?=\w)"))
        name = self.take(re.compile("[0-9]+")) or self.take(re.compile(r"\w+"))
        if not (name := name or self.take(_SHORT_NAME)):
            return None
        subscript = None
        if self.at("["):
            index = self.take(re.compile(r"\[[\w,@*$-]+\]")) or self.foreign("a subscript")
            subscript = (Text(index[1:-1], True),)
        modifier = self.take(re.compile(_ZSH_MODIFIER))
        return Parameter(self.since(start), name, quoted, prefix, subscript, modifier)

    def _braced_parameter(self, start: int, quoted: bool) -> Parameter:
        self.position += 1
        prefix = self.take(_PREFIX)
        name = self.take(_BRACED_NAME)
        subscript = self.subscript() if name and self.at("[") else None
        operator = self.take(_OPERATOR) if name else ""
        operand: tuple[Part, ...] = ()
        if operator:
            is_pattern = operator.startswith(_PATTERN_OPERATORS)
            weak_quotes = operator == ":" or (quoted and not is_pattern)
            operand = self._enclosed("", "}", quoted=weak_quotes)
        elif not (name and self.accept("}")):
            if self.at("\\\n"):
                self.skip_continuation(may_split=True)
            if self.zsh and self.peek():
                self.foreign("flags or nesting in ${...}")
            self.unexpected("an operator or `}`" if name else "a parameter's name")
        source = self.since(start)
        if self.zsh and (prefix == "!" or "::=" in source or (quoted and "'" in source)):
            self.foreign("this form of ${...}")
        return Parameter(source, name, quoted, prefix, subscript, operator, operand)

    def _substitution(self, opener: Literal["$(", "<(", ">("], quoted: bool) -> Substitution:
        start = self.position
        self.position += 2
        body = self.substitution_body()
        return Substitution(self.since(start), opener, body, quoted)

    def _backquoted(self, quoted: bool, *, in_double_quotes: bool) -> Substitution:
        start = self.position
        self.position += 1
        text = self.take(_BACKQUOTED_BODY)
        if not self.accept("`"):
            raise Unfinished("a backquote is not closed")
        escapes = r'\\(?:\n|([$`\\"]))' if in_double_quotes else r"\\(?:\n|([$`\\]))"
        text = re.sub(escapes, r"\1", text)
        self.descend()
        try:
            body = self.commands_in(text)
        except Unfinished as error:
            raise ParseError(f"between backquotes, {error}") from None
        self.ascend()
        return Substitution(self.since(start), "`", body, quoted)

    def commands_in(self, text: str) -> Block:
        while True:
            try:
                return self.reader_of(text).program()
            except SplitToken as split:
                text = split.source
