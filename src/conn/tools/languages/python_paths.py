"""The paths that an expression in a piece of Python may stand for."""

import ast
import posixpath
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product

from conn.tools.arguments import UNTOLD

JOINERS = ("pathlib.Path", "pathlib.PosixPath", "Path", "os.path.join", "str")
_COLLECTORS = ("sorted", "list", "tuple", "set")
_MAX_VALUES = 64
_MAX_PATH = 4096
_MAX_DEPTH = 16
# For all the expressions of one program.
_MAX_STEPS = 20_000


class Paths:
    """A name may have any value that the code gives it, as a variable or as a parameter."""

    def __init__(self, tree: ast.Module, name_of: Callable[[ast.expr], str]) -> None:
        self._name_of = name_of
        self._steps_left = _MAX_STEPS
        # By the node that binds a name: a value, and whether the name takes the items of it.
        self._given: dict[ast.AST, list[tuple[ast.expr, bool]]] = {}
        self._binders: dict[str, list[ast.AST]] = defaultdict(list)
        self._calls: dict[str, list[ast.Call]] = defaultdict(list)
        self._uses: dict[str, int] = defaultdict(int)
        nodes = list(ast.walk(tree))
        for node in nodes:
            self._read(node)
        for node in nodes:
            if isinstance(node, ast.FunctionDef):
                self._read_parameters(node)
        # What runs once and in order, so that only the latest assignment counts.
        self._in_order = {
            node
            for statement in tree.body
            if isinstance(statement, ast.Assign | ast.Expr | ast.With)
            for node in _at_once(statement)
        }

    def _read(self, node: ast.AST) -> None:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                self._binders[name].append(node)
            case ast.Name(name):
                self._uses[name] += 1
            case ast.Call(ast.Name(name)):
                self._calls[name].append(node)
            case ast.Assign([target], value):
                self._given[target] = [(value, False)]
            case ast.For(ast.Tuple(targets), ast.List(rows) | ast.Tuple(rows)):
                cells = [row.elts for row in rows if isinstance(row, ast.Tuple | ast.List)]
                if len(cells) == len(rows) and all(len(row) == len(targets) for row in cells):
                    for at, target in enumerate(targets):
                        self._given[target] = [(row[at], False) for row in cells]
            case ast.For(ast.Tuple([key, _]), ast.Call(ast.Attribute(table, "items"), [])):
                self._given[key] = [(table, True)]
            case ast.For(target, items) | ast.comprehension(target, items):
                self._given[target] = [(items, True)]

    def _read_parameters(self, function: ast.FunctionDef) -> None:
        calls = self._calls[function.name]
        # A function that is handed on, or never named, is called with who knows what.
        is_followed = 0 < len(calls) == self._uses[function.name] <= _MAX_VALUES
        if not is_followed or function.args.posonlyargs:
            return
        for at, parameter in enumerate(function.args.args[:_MAX_DEPTH]):
            values = [argument(call, at, parameter.arg) for call in calls]
            if all(values) and not any(map(unpacks, calls)):
                self._given[parameter] = [(value, False) for value in values if value]

    def of(self, node: ast.expr, items: bool = False, depth: int = 0) -> list[str] | None:
        """Each path that `node`, or an item of it, may be. None if that cannot be told."""
        self._steps_left -= 1
        if self._steps_left < 0 or depth > _MAX_DEPTH:
            return None
        if isinstance(node, ast.Name):
            return self._of_name(node, items, depth + 1)
        return self._of_items(node, depth + 1) if items else self._of_value(node, depth + 1)

    def _of_name(self, node: ast.Name, items: bool, depth: int) -> list[str] | None:
        binders = self._binders[node.id]
        self._steps_left -= len(binders) // 10
        if node in self._in_order and self._in_order.issuperset(binders):
            earlier = [binder for binder in binders if _place(binder) < _place(node)]
            binders = sorted(earlier, key=_place)[-1:]
        # A list that is named more than once may have grown.
        if not all(b in self._given for b in binders) or (items and self._uses[node.id] > 1):
            return None
        given = [pair for binder in binders for pair in self._given[binder]]
        if items and any(takes_items for _, takes_items in given):
            return None
        return _any_of([self.of(value, items or takes, depth) for value, takes in given])

    def _of_items(self, node: ast.expr, depth: int) -> list[str] | None:
        match node:
            case ast.List(values) | ast.Tuple(values) | ast.Set(values):
                return _any_of([self.of(value, False, depth) for value in values])
            case ast.Dict(keys):
                return _any_of([self.of(key, False, depth) if key else None for key in keys])
            case ast.Call(ast.Name(name), [values]) if name in _COLLECTORS:
                return self.of(values, True, depth)
            case ast.Call(function, [pattern]) if self._name_of(function) == "glob.glob":
                return _matches(self.of(pattern, False, depth))
            case ast.Call(ast.Attribute(folder, "glob" | "rglob" as method), [pattern]):
                below = [ast.Constant("**")] if method == "rglob" else []
                return _matches(self._joined([folder, *below, pattern], True, depth))
        return None

    def _of_value(self, node: ast.expr, depth: int) -> list[str] | None:
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.BinOp(left, ast.Div() | ast.Add() as operator, right):
                return self._joined([left, right], isinstance(operator, ast.Div), depth)
            case ast.Call(function, [_, *_] as pieces, []) if self._name_of(function) in JOINERS:
                return self._joined(pieces, True, depth)
            case ast.JoinedStr(pieces):
                return self._joined(pieces, False, depth)
            case ast.FormattedValue(value, -1, None):
                return self.of(value, False, depth) or [UNTOLD]
        return None

    def _joined(self, pieces: Sequence[ast.expr], as_path: bool, depth: int) -> list[str] | None:
        found = [""]
        for piece in pieces:
            pairs = product(found, self.of(piece, False, depth) or ())
            found = [posixpath.join(*pair) if as_path else "".join(pair) for pair in pairs]
            if not 0 < len(found) <= _MAX_VALUES or max(map(len, found)) > _MAX_PATH:
                return None
        return found


def unpacks(call: ast.Call) -> bool:
    starred = any(isinstance(given, ast.Starred) for given in call.args)
    return starred or any(keyword.arg is None for keyword in call.keywords)


def argument(call: ast.Call, position: int, *keywords: str) -> ast.expr | None:
    if position < len(call.args):
        return call.args[position]
    return next((given.value for given in call.keywords if given.arg in keywords), None)


def _at_once(statement: ast.stmt) -> list[ast.AST]:
    """The statement's nodes, unless some of them may run later, again or not at all."""
    nodes = list(ast.walk(statement))
    straight = ast.Assign | ast.Expr | ast.With
    defers = any(
        isinstance(node, ast.Lambda | ast.GeneratorExp | ast.stmt)
        and not isinstance(node, straight)
        for node in nodes
    )
    return [] if defers else nodes


def _place(node: ast.AST) -> tuple[int, int]:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def _any_of(choices: list[list[str] | None]) -> list[str] | None:
    found = list(dict.fromkeys(path for paths in choices for path in paths or ()))
    return found if found and all(choices) and len(found) <= _MAX_VALUES else None


def _matches(patterns: list[str] | None) -> list[str] | None:
    """Known as far as the first wildcard."""
    if patterns is None or any(".." in pattern for pattern in patterns):
        return None
    starts = [pattern.replace("?", "*").replace("[", "*").partition("*") for pattern in patterns]
    return [f"{start or './'}{UNTOLD if wildcard else ''}" for start, wildcard, _ in starts]
