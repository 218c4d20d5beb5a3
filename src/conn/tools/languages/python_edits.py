"""The writes in a piece of Python that put back what it read from the same file, as `sed -i` does.

`open(p, "w").write(open(p).read())` is not one: the file is emptied before it is read.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from conn.tools.languages.python_paths import argument

_READS = ("read_text", "read_bytes")
_WRITES = ("write_text", "write_bytes")


def edits(tree: ast.Module) -> set[ast.Call]:
    """The calls that open or write a file in order to edit it."""
    flow = _Flow()
    for targets, value in _steps(tree.body):
        flow.take(targets, value)
    return flow.edits


def _steps(body: Sequence[ast.AST]) -> Iterator[tuple[Sequence[ast.AST], ast.AST]]:
    """What each statement binds and what it works out, in the order of the text."""
    for node in body:
        match node:
            case ast.Assign(targets, value):
                yield targets, value
            case ast.AnnAssign(target, _, ast.expr() as value):
                yield [target], value
            case ast.AugAssign(target, operator, value):
                yield [target], ast.BinOp(target, operator, value)
            case ast.withitem(value, target):
                yield [target] if target else [], value
            case ast.For(target, items, block):
                yield [target], ast.Starred(items)
                yield from _steps(block)
            case ast.arg(name):
                yield [ast.Name(name)], node
            case ast.expr():
                yield [], node
            case _:
                yield from _steps(list(ast.iter_child_nodes(node)))


class _Flow:
    """A file is a number, which is the same for expressions that have the same value."""

    def __init__(self) -> None:
        self.edits: set[ast.Call] = set()
        self._numbers: dict[Hashable, int] = {}
        self._stands_for: dict[str, int] = {}
        # The files whose content is in a variable.
        self._holds: dict[str, frozenset[int]] = defaultdict(frozenset)
        # A variable that is a file opened for writing after it was read: the call and the file.
        self._handles: dict[str, tuple[ast.Call, int]] = {}
        # The variables that are a file opened for reading, whose content has yet to be read.
        self._readers: dict[str, set[int]] = {}
        self._read: set[int] = set()

    def take(self, targets: Sequence[ast.AST], value: ast.AST) -> None:
        calls = [node for node in ast.walk(value) if isinstance(node, ast.Call)]
        names = _names(value)
        held = frozenset().union(*(self._holds[name] for name in names))
        read = {file for call in calls if (file := self._opened(call, "r")) is not None}
        read.update(*(self._readers.get(name, ()) for name in names))
        opened = [(call, self._opened(call, "w")) for call in calls]
        for reader in self._readers.values() if opened else ():
            reader.difference_update(file for _, file in opened)
        opened += [self._handles[name] for name in names if name in self._handles]
        self.edits.update(call for call, file in opened if file in held)
        match value:
            case ast.Call(ast.Attribute(path, method)) if method in _WRITES:
                self.edits.update([value] if self._file(path) in held | read else [])
            case ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update")):
                self._holds[name] |= held | read
        file = self._opened(value, "w") if isinstance(value, ast.Call) else None
        waiting = read if _is_lazy(value) else set()
        read = read - waiting
        for target in targets:
            self._bind(target, value, held | read)
            if isinstance(target, ast.Name) and waiting:
                self._readers[target.id] = set(waiting)
            if isinstance(target, ast.Name) and isinstance(value, ast.Call) and file in self._read:
                self._handles[target.id] = (value, file)
        self._read |= read

    def _bind(self, target: ast.AST, value: ast.AST, content: frozenset[int]) -> None:
        if isinstance(target, ast.Subscript | ast.Attribute):
            return
        number = self._file(value)
        for name in _names(target):
            self._handles.pop(name, None)
            self._readers.pop(name, None)
            self._holds[name] = content
            is_whole = isinstance(target, ast.Name) and not isinstance(value, ast.Starred | ast.arg)
            self._stands_for[name] = number if is_whole else self._number((target, name))

    def _opened(self, call: ast.Call, wanted: str) -> int | None:
        """The file that the call opens in the mode "r" or "w"."""
        match call.func:
            case ast.Attribute(receiver, method) if method in _READS:
                return self._file(receiver) if wanted == "r" else None
            case ast.Name("open") | ast.Attribute(ast.Name("io" | "codecs"), "open"):
                path, mode = argument(call, 0, "file"), argument(call, 1, "mode")
            case ast.Attribute(receiver, "open"):
                path, mode = receiver, argument(call, 0, "mode")
            case _:
                return None
        letters = "r" if mode is None else getattr(mode, "value", None)
        return self._file(path) if path and isinstance(letters, str) and wanted in letters else None

    def _file(self, node: ast.AST) -> int:
        match node:
            case ast.Name(name) if name in self._stands_for:
                return self._stands_for[name]
            case ast.Call(ast.Name("Path" | "str") | ast.Attribute(attr="Path"), [path], []):
                return self._file(path)
        return self._number(tuple(map(self._part, ast.walk(node))))

    def _part(self, node: ast.AST) -> Hashable:
        match node:
            case ast.Name(name):
                return self._stands_for.get(name, name)
            case ast.Constant(value):
                return (value,)
        return type(node).__name__, getattr(node, "attr", None)

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))


def _is_lazy(value: ast.AST) -> bool:
    match value:
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return name in ("open", "reader", "DictReader", "map", "filter", "enumerate")
    return isinstance(value, ast.GeneratorExp)


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
