"""Whether an interactive shell would rewrite a line from its history before it parses it."""

import re

from conn.shell.nodes import Syntax

_EVENT = {
    "bash": r"(?<!\$)(?<!\$\{)!(?=[^ \t\n=;&|)<>])",
    "zsh": r"(?<!\$)!(?=[^ \t\n=(;}'`])",
}
_HERE_DOCUMENT = (
    r"""(?<!<)<<(?P<dash>-?)[ \t]*+(?P<delimiter>(?:[\w.-]|\\.|'[^'\n!]*'|"[^"\n!]*")++)"""
)
_IN_COMMANDS = (
    r"""(?P<hidden>\\.|\$\$|\$'(?:[^'\\]|\\.)*+'|'[^']*+')|(?<![^ \t\n;&|(])(?P<comment>\#[^\n]*)"""
    rf"""|{_HERE_DOCUMENT}|\(\(|["()\n]"""
)
_IN_QUOTES = r"""(?P<hidden>\\.|!(?="))|\$\(\(?|\""""
_NEGATED_SET = r"(?<=\[)![^\]\n\[]*+\]"


def has_history_expansion(line: str, syntax: Syntax = "bash") -> bool:
    """True for `!!`, `!$`, `"hi!there"` and `^a^b`, and where shells or their options differ."""
    if syntax == "fish" or not ("!" in line or "^" in line):
        return False
    if line.startswith("^"):
        return True
    event = f"(?P<event>{_EVENT[syntax]})"
    if syntax == "bash":
        event = f"(?P<set>{_NEGATED_SET})|{event}"
    in_commands = re.compile(f"(?s){_IN_COMMANDS}|{event}")
    in_quotes = re.compile(f"(?s){_IN_QUOTES}|{event}")
    opened: list[str] = []
    awaited: list[re.Match[str]] = []
    position = 0
    while found := (in_quotes if opened[-1:] == ['"'] else in_commands).search(line, position):
        token, position = found[0], found.end()
        match found.lastgroup:
            case "event":
                return True
            case "set" if "!" in token[1:] or not set(token).isdisjoint("'\"\\()"):
                position = found.start() + 1
            case "comment" if syntax == "zsh":
                position = found.start() + 1  # Comments are off unless the user turns them on.
            case "delimiter" if opened[-1:] != ["(("]:
                awaited.append(found)
            case None if token == "\n":
                for document in awaited:
                    start, position = position, _end_of(document, line, position)
                    expands = syntax == "zsh" and set(document[0]).isdisjoint("'\"\\")
                    if expands and re.search(rf"(?<!\\){event}", line[start:position]):
                        return True
                awaited.clear()
                if line.startswith("^", position):
                    return True
            case None if opened and (token == ")" or token == opened[-1] == '"'):
                opened.pop()
            case None if token != ")":
                opened += [token.lstrip("$")] * max(1, token.count("("))
    return False


def _end_of(document: re.Match[str], line: str, start: int) -> int:
    """The position after the delimiter that closes a here-document."""
    delimiter = re.sub(r"""['"\\]""", "", document["delimiter"])
    while (end := line.find("\n", start)) >= 0:
        text = line[start:end].lstrip("\t") if document["dash"] else line[start:end]
        if text == delimiter or text.startswith(delimiter + ")"):
            return start + line[start:end].index(delimiter) + len(delimiter)
        start = end + 1
    return start
