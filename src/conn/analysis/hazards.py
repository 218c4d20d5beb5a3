"""What a line could do to the shell that reads it, and so how it must be run there."""

import re
from collections.abc import Sequence

from conn.analysis.handling import Handling
from conn.analysis.names import Names
from conn.analysis.state import Frame
from conn.analysis.words import Words
from conn.shell import nodes
from conn.tools.arguments import Arg

_EXITS = ("exit", "logout", "bye")
_LETTERS = {"e": "errexit", "u": "nounset", "t": "onecmd", "n": "noexec"}
_STRICT = {"errexit": "set -e", "errreturn": "set -e", "nounset": "set -u"}
_FATAL_OPTIONS = ("onecmd", "singlecommand", "noexec", "nozle", "posix", "restricted")
# The first logs an idle shell out, and the others hold Conn's hooks.
_SHELLS_OWN = ("TMOUT", "PROMPT_COMMAND", "precmd_functions", "preexec_functions")
_LASTING_TRAPS = ("EXIT", "0", "ERR", "ZERR")
_THE_SHELL = ("$$", "${$}", "$fish_pid", "%self")
_SETS_ERREXIT = r"(?m)^[ \t]*set(?: [-+]?\w+)* (?:-\w*e|errexit)"
_HARMLESS_SIGNAL = re.compile(r"-?(?:SIG)?(?:0|2|l|INT|WINCH|CHLD|CONT)", re.I)


def is_bare_exit(line: nodes.Block) -> bool:
    match line.commands:
        case (nodes.Simple(words=(first, *_)),):
            return first.literal in _EXITS
    return False


def stops_the_shell(name: str, args: Sequence[Arg]) -> bool:
    """Whether the command is aimed at the shell's process, which no subshell would shield."""
    if name != "kill":
        return name == "suspend"
    aimed = any(arg.text in _THE_SHELL for arg in args)
    return aimed and not any(_HARMLESS_SIGNAL.fullmatch(arg.value) for arg in args)


def guessed(text: str) -> Handling:
    """Guess from its words how to run a line that could not be followed."""
    start = r"(?:^|[;&|{(]|\b(?:then|do|else|and|or)\b)\s*"
    found = re.search(rf"(?m){start}(exit|exec|trap|ulimit|set -[eu]|setopt err)(?![\w.-]*=)", text)
    return Handling(found[1] if found else None, watched=True)


class Hazards:
    """Collects the hazards of each command that runs in the line's own shell."""

    def __init__(self, names: Names) -> None:
        self._names = names
        # The first thing found that calls for a subshell.
        self.cause: str | None = None
        # Code runs that may turn strict mode on, or replace the prompt hooks.
        self.watched = False
        # The strict options that a sourced file turned on.
        self._strict: set[str] = set()
        self._relaxed = False

    @property
    def strict(self) -> bool:
        return "errexit" in self._strict

    def command(self, name: str, args: Sequence[Arg], frame: Frame) -> None:
        if not frame.own_shell:
            return
        words = [arg.value for arg in args]
        operands = [word for word in words if not word.startswith("-")]
        fish = frame.syntax == "fish"
        if name in _EXITS:
            # In fish, `exit` in a sourced file only leaves that file.
            if not (fish and _is_sourced(frame)):
                self._found(name)
        elif name == "exec" or (name in ("ulimit", "limit", "unlimit") and operands):
            self._found(name)
        elif name == "trap" and len(operands) > 1 and words[0] not in ("-", "-p", "-l"):
            # Rc files and functions set other traps on purpose.
            signals = {word.upper().removeprefix("SIG") for word in operands[1:]}
            if frame.body is None or not signals.isdisjoint(_LASTING_TRAPS):
                self._found(name)
        elif name in ("source", ".", "eval"):
            self.watched = True
        elif name in ("unset", "export", "declare", "typeset", "readonly"):
            self.assigned([word.partition("=")[0].removesuffix("+") for word in words], frame)
        elif name == "emulate" and operands and not frame.body and "-c" not in words:
            self._found(name)
        elif not fish:
            self._options(name, words, frame)

    def assigned(self, names: Sequence[str], frame: Frame) -> None:
        if frame.own_shell and frame.body is None and frame.syntax != "fish":
            for name in filter(_SHELLS_OWN.__contains__, names):
                self._found(name)

    def expanded(self, node: nodes.Command, words: Words, frame: Frame) -> None:
        """A sourced file must stop at a failed expansion, which in bash only a subshell does."""
        # Functions are skipped: their variables are mostly local, or in branches not taken.
        in_a_file = frame.entered and frame.entered[-1].startswith("/")
        if not (frame.own_shell and self.strict and in_a_file):
            return
        for part in nodes.expansions(node):
            if isinstance(part, nodes.Parameter) and self._may_fail(part, words):
                self._found("set -u" if "nounset" in self._strict else "set -e")

    def unread(self, frame: Frame) -> None:
        """Code that is missing, or that could not be followed, runs here."""
        self.watched |= frame.own_shell

    def unparsed(self, text: str, frame: Frame) -> None:
        """bash runs what comes before a syntax error, and under `set -e` it ends there."""
        strict = frame.syntax != "fish" and re.search(_SETS_ERREXIT, text)
        if frame.own_shell and strict:
            self._found("set -e")

    def _may_fail(self, parameter: nodes.Parameter, words: Words) -> bool:
        operator, name = parameter.operator.removeprefix(":"), parameter.name
        if operator in ("-", "=", "+") or name in ("@", "*", "#", "?", "$", "-", "0"):
            return False
        items = words.value(name) or self._names.variable(name)
        return not any(items or ()) if operator == "?" else not items and "nounset" in self._strict

    def _options(self, name: str, words: list[str], frame: Frame) -> None:
        for option, on in _switched(name, words):
            if option in _FATAL_OPTIONS and on:
                self._found(f"set -o {option}")
            elif option not in _STRICT:
                continue
            elif not on:
                self._relaxed = frame.body is not None
            elif _is_sourced(frame):
                # A subshell would lose the variables that the file is sourced for.
                self._strict.add(option)
            elif frame.body and self._relaxed:
                # Tools such as nvm turn strict mode off, and restore it only if it was on.
                self.watched = True
            else:
                self._found(_STRICT[option])

    def _found(self, cause: str) -> None:
        self.cause = self.cause or cause


def _is_sourced(frame: Frame) -> bool:
    return any(entry.startswith("/") for entry in frame.entered)


def _switched(name: str, words: list[str]) -> list[tuple[str, bool]]:
    """The options that the command turns on or off, by bash's long names."""
    switches: list[tuple[str, bool]] = []
    if name == "shopt":
        flags = "".join(word for word in words if word.startswith("-"))
        if "o" in flags and ("s" in flags or "u" in flags):
            switches = [(word, "s" in flags) for word in words]
    elif name in ("set", "setopt", "unsetopt", "emulate"):
        named = False
        for word in words:
            if word == "--" or (name == "set" and not named and word[:1] not in ("-", "+")):
                break
            if word[:1] in ("-", "+"):
                on, named = (word[0] == "-") != (name == "unsetopt"), word.endswith("o")
                switches += [(_LETTERS[letter], on) for letter in word if letter in _LETTERS]
            else:
                switches.append((word, on if named else name == "setopt"))
                named = False
    return [_normal(option, on) for option, on in switches]


def _normal(option: str, on: bool) -> tuple[str, bool]:
    """zsh ignores case and underscores, and lets the prefix `no` negate any option."""
    option = option.lower().replace("_", "")
    if option in ("unset", "exec", "zle"):
        return f"no{option}", not on
    return (option[2:], not on) if option in ("noerrexit", "noerrreturn") else (option, on)
