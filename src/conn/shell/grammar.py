"""Reading the commands of bash and zsh: lists, pipelines and compound commands."""

import re
from collections.abc import Callable

from conn.shell import zsh
from conn.shell.conditions import read_condition
from conn.shell.errors import ParseError, Unfinished
from conn.shell.nodes import (
    AndOr,
    Background,
    Block,
    Case,
    Command,
    For,
    Function,
    Group,
    If,
    Pipeline,
    Redirected,
    Simple,
    Test,
    While,
    Word,
)
from conn.shell.simple import SimpleReader

_KEYWORD = re.compile(
    r"(?:if|then|elif|else|fi|while|until|for|select|in|do|done|case|esac|function|coproc|time"
    r"|[{}!]|\[\[|\]\])(?=[ \t\n|&;()]|[<>](?!\()|\Z)"
)
_CLOSERS = frozenset(["then", "elif", "else", "fi", "do", "done", "esac", "}"])
_ARM_ENDS = (";;&", ";;", ";&")
_TIME = r"time(?:[ \t]+-p(?![^ \t\n;]))?+(?:[ \t]+--(?![^ \t\n;]))?+(?![ \t]+-)"
_COPROC_NAME = r"[A-Za-z_][A-Za-z0-9_]*[ \t]+"


class Parser(SimpleReader):
    def program(self) -> Block:
        block = self._block()
        if self.peek():
            self.unexpected("a command")
        if self.awaited:
            raise Unfinished(f"the here-document has no closing `{self.awaited[0].delimiter}` line")
        return block

    def substitution_body(self) -> Block:
        outside = self.awaited, self.in_substitution
        self.awaited, self.in_substitution = [], True
        self.descend()
        block = self._block()
        self.expect(")")
        self.ascend()
        if self.awaited:
            raise ParseError("a here-document must end inside the substitution that starts it")
        self.awaited, self.in_substitution = outside
        return block

    def _block(self) -> Block:
        """Commands up to the end of the source or whatever closes a construct."""
        commands: list[Command] = []
        while self.skip_lines() not in ("", ")", ";") and self.sees(_KEYWORD) not in _CLOSERS:
            command = self._and_or()
            separator = self.peek()
            if separator == "&":
                self.position += 2 if self.zsh and self.at(("&|", "&!")) else 1
                command = Background(command)
            commands.append(command)
            if separator == ";" and not self.at(_ARM_ENDS):
                self.position += 1
            elif separator not in ("&", "\n"):
                break
        return Block(tuple(commands))

    def _body(self) -> Block:
        block = self._block()
        if not block.commands:
            self.unexpected("a command")
        return block

    def _and_or(self) -> Command:
        commands, operators = [self._pipeline()], []
        while self.at(("&&", "||")):
            operators.append(self.peek() * 2)
            self.position += 2
            self.skip_lines()
            commands.append(self._pipeline())
        return AndOr(tuple(commands), tuple(operators)) if operators else commands[0]

    def _pipeline(self) -> Command:
        prefixed = negated = False
        while (keyword := self.sees(_KEYWORD)) in ("!", "time"):
            if self.accept("!"):
                negated = not negated
            elif not self.take(re.compile(_TIME)):
                break  # With other options it is the program, in the shells where it runs at all.
            prefixed = True
            if self.skip_blanks() in ("", "\n", ";"):
                return Pipeline((), negated)
        commands = [self._command(keyword)]
        while self.skip_blanks() == "|" and not self.at("||"):
            self.position += 2 if self.at("|&") else 1
            self.skip_lines()
            commands.append(self._command(self.sees(_KEYWORD)))
        return Pipeline(tuple(commands), negated) if prefixed or commands[1:] else commands[0]

    def _command(self, keyword: str) -> Command:
        if keyword == "function":
            self.accept(keyword)
            name = self.required_word("a function's name")
            self.skip_blanks()
            self.take(re.compile(r"\([ \t]*\)"))
            return self._function(name)
        if keyword == "coproc":
            return self._coprocess()
        if keyword not in ("", "time") or self.at("("):
            return self._compound() or self.unexpected("a command")
        command = self.simple()
        if not (self.at("(") and _is_lone_word(command)):
            return command
        self.position += 1
        self.skip_blanks()
        self.expect(")")
        return self._function(command.words[0])

    def _function(self, name: Word) -> Function:
        self.skip_lines()
        body = self._compound() or self.unexpected("a function's body")
        return Function(name.literal or name.text, body)

    def _coprocess(self) -> Background:
        self.accept("coproc")
        self.skip_blanks()
        start = self.position
        command = self._compound()
        if command is None and not self.zsh and self.take(re.compile(_COPROC_NAME)):
            command = self._compound()
        if command is None:
            self.rewind(start)
            if self.sees(_KEYWORD) not in ("", "time"):
                self.unexpected("a command")
            command = self.simple()
        return Background(command)

    def _compound(self) -> Command | None:
        """The compound command that starts here, if one does, with its redirections."""
        opener = "(" if self.at("(") else self.sees(_KEYWORD)
        read = _COMPOUNDS.get(opener)
        if read is None:
            return None
        if opener == "(" and (arithmetic := self._arithmetic_test()):
            command: Command = arithmetic
        else:
            self.descend()
            command = read(self)
            self.ascend()
        redirects = []
        while self.skip_blanks() and (redirect := self.redirect()):
            redirects.append(redirect)
        return Redirected(command, tuple(redirects)) if redirects else command

    def _accept_keyword(self, keyword: str) -> bool:
        return self.sees(_KEYWORD) == keyword and self.accept(keyword)

    def _expect_keyword(self, keyword: str) -> None:
        if not self._accept_keyword(keyword):
            self.unexpected(f"`{keyword}`")

    def _between(self, opener: str, closer: str) -> Block:
        self._expect_keyword(opener)
        body = self._body()
        self._expect_keyword(closer)
        return body

    def _arithmetic_test(self) -> Test | None:
        arithmetic = self.arithmetic("((") if self.at("((") else None
        if arithmetic is None:
            return None
        return Test(arithmetic.source, (Word(arithmetic.source, (arithmetic,), None),))

    def _subshell(self) -> Group:
        self.position += 1
        body = self._body()
        self.expect(")")
        return Group(body, subshell=True)

    def _group(self) -> Group:
        return Group(self._between("{", "}"), subshell=False)

    def _if(self) -> If:
        branches = [(self._between("if", "then"), self._body())]
        while self.sees(_KEYWORD) == "elif":
            branches.append((self._between("elif", "then"), self._body()))
        otherwise = self._body() if self._accept_keyword("else") else None
        self._expect_keyword("fi")
        return If(tuple(branches), otherwise)

    def _while(self) -> While:
        until = self.take(_KEYWORD) == "until"
        condition = self._body()
        if until:
            condition = Block((Pipeline((condition,), negated=True),))
        return While(condition, self._between("do", "done"))

    def _for(self) -> For | While:
        start = self.position
        keyword = self.take(_KEYWORD)
        self.skip_blanks()
        if keyword == "for" and (header := self._arithmetic_test()):
            return While(Block((header,)), self._loop_body())
        name = self.required_word("a variable's name")
        end = self.position
        words = None
        if self.skip_lines() == "i" and self._accept_keyword("in"):
            words, end = [], self.position
            while self.skip_blanks() not in (";", "\n"):
                words.append(self.required_word("`;` or a line break"))
                end = self.position
                if self.zsh:
                    zsh.check_word(words[-1], self)
        text = self.without_comments(start, end)
        return For(text, name.text, None if words is None else tuple(words), self._loop_body())

    def _loop_body(self) -> Block:
        self.skip_blanks()
        self.accept(";")
        if self.skip_lines() == "{":
            return self._between("{", "}")
        return self._between("do", "done")

    def _case(self) -> Case:
        start = self.position
        self.accept("case")
        word = self.required_word("a word")
        self.skip_lines()
        self._expect_keyword("in")
        text = self.without_comments(start, self.position)
        arms = []
        while self.skip_lines() and self.sees(_KEYWORD) != "esac":
            self.accept("(")
            patterns = [self.required_word("a pattern")]
            while self.skip_blanks() == "|":
                self.position += 1
                patterns.append(self.required_word("a pattern"))
            self.expect(")")
            arms.append((tuple(patterns), self._block()))
            if not any(self.accept(end) for end in _ARM_ENDS):
                break
        self._expect_keyword("esac")
        return Case(text, word, tuple(arms))


def _is_lone_word(command: Simple) -> bool:
    return len(command.words) == 1 and not command.assignments and not command.redirects


_COMPOUNDS: dict[str, Callable[[Parser], Command]] = {
    "(": Parser._subshell,
    "{": Parser._group,
    "if": Parser._if,
    "while": Parser._while,
    "until": Parser._while,
    "for": Parser._for,
    "select": Parser._for,
    "case": Parser._case,
    "[[": read_condition,
}
