"""Reading one word of fish, whose quotes, variables and substitutions are not bash's."""

import re

from conn.shell.errors import Unfinished
from conn.shell.nodes import Block, Parameter, Part, Substitution, Text, Word
from conn.shell.quoting import CONTROL_ESCAPES, make_word
from conn.shell.scanner import Scanner

_UNQUOTED_RUN = re.compile(r"""[^ \t\n|&;()<>'"\\$\[\]{}]+""")
_QUOTED_RUN = re.compile(r'[^"\\$]+')
_SINGLE_QUOTED_BODY = re.compile(r"(?s)(?:[^'\\]++|\\.)*+")
_NAME = re.compile(r"\w+")
_INDEX = re.compile(r"\[[\w .$-]+\]")
_BRACED_VARIABLE = re.compile(r"\{\$\w+\}")
_NUMERIC_ESCAPE = re.compile(r"[0-7cuUxX]")
_INNER_AMPERSAND = re.compile(r"&[^ \t\n|&;<>]")


class FishWordReader(Scanner):
    def substitution_body(self) -> Block:
        """The commands up to a closing parenthesis, and that parenthesis."""
        raise NotImplementedError

    def word(self) -> Word | None:
        start = self.position
        parts: list[Part] = []
        # The `{` and `[` that are open, each with the index of its part.
        opened: list[tuple[str, int]] = []
        while True:
            if run := self.take(_UNQUOTED_RUN):
                parts.append(Text(run, False))
            character = self.peek()
            if character == "'":
                parts.append(self._single_quoted())
            elif character == '"':
                parts += self._double_quoted()
            elif character == "\\":
                parts.append(self._escaped())
            elif character in ("$", "("):
                parts.append(self._expansion(quoted=False))
            elif braced := self.take(_BRACED_VARIABLE):
                parts.append(Parameter(braced, braced[2:-1], False))
            elif character and character in "[]{}":
                self._bracket(character, parts, opened, first=self.position == start)
            else:
                break
        if opened:
            self.foreign(f"a `{opened[-1][0]}` that does not close within its word")
        if parts and self.sees(_INNER_AMPERSAND):
            self.foreign("`&` inside a word")
        if self.since(start) == "%self":
            return Word("%self", (Parameter("%self", "fish_pid", False),), None)
        return make_word(self.since(start), parts, "fish") if parts else None

    def _bracket(
        self, bracket: str, parts: list[Part], opened: list[tuple[str, int]], first: bool
    ) -> None:
        self.position += 1
        if bracket == "{" or (bracket == "[" and not first):
            opened.append((bracket, len(parts)))
            self.descend()
        elif opened and opened[-1][0] + bracket in ("{}", "[]"):
            inside = parts[opened.pop()[1] + 1 :]
            self.ascend()
            has_comma = any(isinstance(p, Text) and not p.quoted and "," in p.value for p in inside)
            if bracket == "}" and not has_comma and not all(isinstance(p, Text) for p in inside):
                self.foreign("braces around an expansion")
        elif bracket == "}" or (bracket == "]" and opened):
            self.foreign(f"a `{bracket}` that closes nothing")
        # Square brackets are no wildcard in fish.
        parts.append(Text(bracket, bracket in "[]"))

    def _single_quoted(self) -> Text:
        self.position += 1
        body = self.take(_SINGLE_QUOTED_BODY)
        if not self.accept("'"):
            raise Unfinished("a single quote is not closed")
        return Text(re.sub(r"\\(['\\])", r"\1", body), True)

    def _double_quoted(self) -> list[Part]:
        self.position += 1
        parts: list[Part] = [Text("", True)]
        while not self.accept('"'):
            if run := self.take(_QUOTED_RUN):
                parts.append(Text(run, True))
            elif self.at("$"):
                parts.append(self._expansion(quoted=True))
            elif self.at(('\\"', "\\$", "\\\\", "\\\n")):
                parts.append(Text(self.source[self.position + 1].strip("\n"), True))
                self.position += 2
            elif self.accept("\\"):
                parts.append(Text("\\", True))
            else:
                raise Unfinished("a double quote is not closed")
        return parts

    def _escaped(self) -> Text:
        self.position += 1
        character = self.peek()
        if not character:
            raise Unfinished("the line ends in a backslash")
        if self.sees(_NUMERIC_ESCAPE):
            self.foreign(f"the escape `\\{character}`")
        self.position += 1
        if self.at("#") and character in " \t\n|&;<>":
            # fish takes the rest of the line into the word, as if it were a comment.
            self.foreign("`#` after an escaped separator")
        return Text("" if character == "\n" else CONTROL_ESCAPES.get(character, character), True)

    def _expansion(self, *, quoted: bool) -> Part:
        start = self.position
        self.accept("$")
        if self.accept("("):
            body = self.substitution_body()
            if self.at("[") and not quoted:
                self.foreign("a slice of a command's output")
            return Substitution(self.since(start), "$(", body, quoted)
        name = self.take(_NAME) or self.foreign("`$` before anything but a name or `(`")
        if self.at("\\\n"):
            self.foreign("a continued line after a variable")
        subscript = None
        if self.at("["):
            subscript = (Text(self.take(_INDEX) or self.foreign("this index"), True),)
        return Parameter(self.since(start), "*" if name == "argv" else name, quoted, "", subscript)
