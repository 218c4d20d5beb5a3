"""Compare Conn's shell parser with `bash -n` and shfmt. Lines are parsed and never run.

    python scripts/compare_parser.py FILE...

A .json file holds a list of lines; any other file has one line per line. Bash says which lines are
valid. shfmt says what they mean: both trees are reduced to the same outline, which has the nesting
of commands, every assignment, word and redirection after quote removal, and every substitution.
Where the outlines differ, bash prints the line as it understood it, and shfmt reads that instead.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from conn.shell import nodes
from conn.shell.errors import ParseError
from conn.shell.parser import parse

AGREED = "same outline as shfmt"
REJECTED = "invalid, and refused"
UNPARSED = "valid, but refused"
UNCHECKED = "valid and parsed, but shfmt cannot read it"
LENIENT = "INVALID, BUT PARSED"
MISPARSED = "MISPARSED"
CRASHED = "CRASHED"
FAULTS = (LENIENT, MISPARSED, CRASHED)
MAX_UNPARSED = 0.002

SHFMT = shutil.which("shfmt", path=Path(sys.executable).parent) or "shfmt"
# shfmt takes a carriage return for a blank; to bash it is a letter like any other.
CR_STAND_IN = "\ue000"
EXPANSION = "\0"

Outline = list[Any]
Node = dict[str, Any]


def _run(command: list[str], line: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=line.encode(), capture_output=True, check=False)


def bash_accepts(line: str) -> bool:
    result = _run(["bash", "-n", "-O", "extglob"], line + "\n")
    # An error inside [[ ]] leaves the status at 0, and an open here-document is only a warning.
    return result.returncode == 0 and not result.stderr and "\0" not in line


def bash_reprint(line: str) -> str:
    result = _run(["bash", "--pretty-print", "-n", "-O", "extglob", "/dev/stdin"], line + "\n")
    return result.stdout.decode(errors="replace")


def _text(value: str, quoted: bool) -> str:
    """Text in which it still shows whether the characters that could expand were quoted."""
    value = value.replace("\r", CR_STAND_IN)
    return re.sub(r"[*?\[{~]", "\1\\g<0>", value) if quoted else value


def _sequence(commands: list[Outline]) -> Outline:
    return commands[0] if len(commands) == 1 else ["list", *commands]


class Ours:
    """The outline of Conn's tree."""

    def command(self, node: nodes.Command) -> Outline:
        match node:
            case nodes.Simple():
                assignments = [
                    [a.name, self.inner(a.subscript or ()), self.word(a.value)]
                    for a in node.assignments
                ]
                simple = ["simple", assignments, *self.arguments(node.words)]
                return self.redirected(simple, node.redirects)
            case nodes.Redirected():
                return self.redirected(self.command(node.command), node.redirects)
            case nodes.Block():
                return _sequence(self.under(node))
            case nodes.Pipeline():
                stages = self.under(node)
                pipeline = ["|", *stages] if stages[1:] else _sequence(stages)
                return ["!", pipeline] if node.negated else pipeline
            case nodes.AndOr():
                outline, *rest = self.under(node)
                for operator, right in zip(node.operators, rest, strict=True):
                    outline = [operator, outline, right]
                return outline
            case nodes.Group():
                return ["(" if node.subshell else "{", *self.under(node)]
            case nodes.For():
                return ["For", node.name, [*map(self.word, node.words or ())], *self.under(node)]
            case nodes.Case():
                arms = [[[*map(self.word, words)], self.command(body)] for words, body in node.arms]
                return ["Case", self.word(node.word), *arms]
            case nodes.Test():
                return ["Test", self.inner(tuple(p for word in node.words for p in word.parts))]
            case nodes.Function():
                return ["Function", node.name, *self.under(node)]
            case _:
                return [type(node).__name__, *self.under(node)]

    def under(self, node: nodes.Command) -> list[Outline]:
        return [self.command(child) for child in nodes.children(node)]

    def arguments(self, words: tuple[nodes.Word, ...]) -> Outline:
        if words and words[0].text == "let":
            return ["let", self.inner(tuple(part for word in words for part in word.parts))]
        return [self.word(word) for word in words]

    def redirected(self, command: Outline, redirects: tuple[nodes.Redirect, ...]) -> Outline:
        for r in redirects:
            target = self.inner(r.here.body.parts) if r.here else self.word(r.target)
            command = _redirected(command, r.descriptor, r.operator, target)
        return command

    def word(self, word: nodes.Word) -> Outline:
        texts = (_text(*part) if isinstance(part, nodes.Text) else EXPANSION for part in word.parts)
        return ["".join(texts), *self.inner(word.parts)]

    def inner(self, parts: tuple[nodes.Part, ...]) -> Outline:
        found = nodes.nested_parts(parts)
        return [self.command(part.body) for part in found if isinstance(part, nodes.Substitution)]


def _redirected(command: Outline, descriptor: str, operator: str, target: Outline) -> Outline:
    return ["redirect", command, descriptor or ("0" if "<" in operator else "1"), operator, target]


class Theirs:
    """The outline of shfmt's tree. It shares no reading of text with Conn's parser."""

    def block(self, statements: list[Node] | None) -> Outline:
        return _sequence([self.statement(statement) for statement in statements or []])

    def statement(self, node: Node) -> Outline:
        outline = self.command(node.get("Cmd", {"Type": "CallExpr"}))
        for r in node.get("Redirs", []):
            is_here = r["Op"] in ("<<", "<<-")
            target = self.inner(r.get("Hdoc")) if is_here else self.word(r["Word"])
            outline = _redirected(outline, r.get("N", {}).get("Value", ""), r["Op"], target)
        if node.get("Negated"):
            outline = outline[1] if outline[0] == "!" else ["!", outline]
        return ["Background", outline] if node.get("Background") else outline

    def command(self, node: Node) -> Outline:
        match node["Type"]:
            case "CallExpr":
                assignments = [
                    [a["Name"]["Value"], self.inner(a.get("Index")), self.value(a)]
                    for a in node.get("Assigns", [])
                ]
                return ["simple", assignments, *map(self.word, node.get("Args", []))]
            case "DeclClause":
                arguments = map(self.declared, node.get("Args", []))
                return ["simple", [], [node["Variant"]["Value"]], *arguments]
            case "LetClause":
                return ["simple", [], "let", self.inner(node)]
            case "BinaryCmd":
                left, right = self.statement(node["X"]), self.statement(node["Y"])
                if node["Op"] in ("&&", "||"):
                    return [node["Op"], left, right]
                return [*left, right] if left[0] == "|" else ["|", left, right]
            case "Block" | "Subshell":
                return ["{" if node["Type"] == "Block" else "(", self.block(node.get("Stmts"))]
            case "IfClause":
                outline: Outline = ["If"]
                while node:
                    outline += [self.block(node[key]) for key in ("Cond", "Then") if key in node]
                    node = node.get("Else", {})
                return outline
            case "WhileClause":
                test = self.block(node["Cond"])
                return ["While", ["!", test] if node.get("Until") else test, self.block(node["Do"])]
            case "ForClause" if "Name" in (loop := node["Loop"]):
                words = [*map(self.word, loop.get("Items", []))]
                return ["For", loop["Name"]["Value"], words, self.block(node["Do"])]
            case "ForClause":
                return ["While", ["Test", self.inner(node["Loop"])], self.block(node["Do"])]
            case "CaseClause":
                arms = [
                    [[*map(self.word, arm["Patterns"])], self.block(arm.get("Stmts"))]
                    for arm in node.get("Items", [])
                ]
                return ["Case", self.word(node["Word"]), *arms]
            case "TestClause" | "ArithmCmd":
                return ["Test", self.inner(node)]
            case "FuncDecl":
                return ["Function", node["Name"]["Value"], self.statement(node["Body"])]
            case "CoprocClause":
                return ["Background", self.statement(node["Stmt"])]
            case "TimeClause":
                return self.block([node["Stmt"]] if "Stmt" in node else [])
        return [node["Type"]]

    def value(self, assignment: Node) -> Outline:
        if "Array" in assignment:
            return [EXPANSION, *self.inner(assignment["Array"])]
        return self.word(assignment.get("Value", {}))

    def declared(self, node: Node) -> Outline:
        text, *inner = self.value(node)
        operator = "" if node.get("Naked") else "+=" if node.get("Append") else "="
        return [node.get("Name", {}).get("Value", "") + operator + text, *inner]

    def word(self, node: Node) -> Outline:
        return ["".join(self.texts(node, quoted=False)), *self.inner(node)]

    def texts(self, node: Node, quoted: bool) -> Iterator[str]:
        for part in node.get("Parts", []):
            value = part.get("Value", "")
            match part["Type"]:
                case "Lit":
                    escape = r'\\([$`"\\])' if quoted else r"(?s)\\(.)"
                    for index, piece in enumerate(re.split(escape, value)):
                        yield _text(piece, quoted or index % 2 == 1)
                case "SglQuoted":
                    yield _text(_ansi_c(value) if part.get("Dollar") else value, True)
                case "DblQuoted":
                    yield from self.texts(part, quoted=True)
                case "ExtGlob":
                    yield f"{part['Op']}{part['Pattern']['Value']})"
                case _:
                    yield EXPANSION

    def inner(self, node: Any, quoted: bool = False) -> Outline:
        match node:
            case {"Type": "CmdSubst" | "ProcSubst"}:
                return [self.block(node.get("Stmts"))]
            case {"Type": "DblQuoted"}:
                quoted = True
            case {"Type": "SglQuoted", "Value": value} if quoted:
                # In "${a:-'$(b)'}" bash runs b, and shfmt sees none.
                return self.inner(_shfmt_tree(f'"{value}"'))
            case {"Op": str(operator)} if operator[0] in "#%^,":
                quoted = False
            case {"Orig": _}:
                quoted = False
        below = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
        return [outline for child in below for outline in self.inner(child, quoted)]


def _ansi_c(body: str) -> str:
    """Bash's own decoding of $'body'. The text is only ever data to printf."""
    as_format = body.replace("%", "%%")
    output = _run(["bash", "-c", 'printf -- "$1"', "bash", as_format], "").stdout
    return output.partition(b"\0")[0].decode(errors="replace")


def _shfmt_tree(line: str) -> Node | None:
    result = _run([SHFMT, "--to-json", "-ln", "bash"], line.replace("\r", CR_STAND_IN) + "\n")
    return None if result.returncode else json.loads(result.stdout)


def shfmt_outline(line: str) -> Outline | None:
    tree = _shfmt_tree(line)
    return None if tree is None else Theirs().block(tree.get("Stmts"))


def compare(line: str) -> str:
    """One of the outcomes named at the top."""
    valid = bash_accepts(line)
    try:
        ours = Ours().command(parse(line))
    except ParseError:
        return UNPARSED if valid else REJECTED
    except Exception:
        return CRASHED
    if not valid:
        return LENIENT
    if (direct := shfmt_outline(line)) == ours:
        return AGREED
    if (reprinted := shfmt_outline(bash_reprint(line))) == ours:
        return AGREED
    return UNCHECKED if direct is None and reprinted is None else MISPARSED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    failed = False
    for path in parser.parse_args().files:
        text = path.read_text(encoding="utf-8")
        lines = json.loads(text) if path.suffix == ".json" else text.removesuffix("\n").split("\n")
        with ThreadPoolExecutor(2) as pool:
            outcomes = list(pool.map(compare, lines))
        for line, outcome in zip(lines, outcomes, strict=True):
            if outcome not in (AGREED, REJECTED):
                print(f"{outcome}: {line!r}")
        counts = Counter(outcomes)
        share = counts[UNPARSED] / max(1, len(lines) - counts[REJECTED] - counts[LENIENT])
        print(f"{path.name}: {len(lines)} lines, {share:.2%} of the valid ones refused")
        for outcome in (AGREED, REJECTED, UNPARSED, UNCHECKED, *FAULTS):
            print(f"{counts[outcome]:7}  {outcome}")
        failed |= share > MAX_UNPARSED or any(counts[fault] for fault in FAULTS)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
