"""What a command prints, where its arguments tell."""

import posixpath
import re
from collections.abc import Sequence

from conn.tools.arguments import FRESH, UNKNOWN, Arg, Options, Stream, joined, literal
from conn.tools.find import read_fd, read_find

_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\"}
_DOWNLOADERS = ("curl", "wget", "fetch", "http", "https", "xh")
_MAX_PRINTED = 64 * 1024


def printed(name: str, args: Sequence[Arg], stdin: Stream | None, temp: str) -> Stream | None:
    """None when it is not known. `temp` is the temporary directory."""
    if name in _DOWNLOADERS:
        return Stream(Arg(UNKNOWN, f"$({name})"), downloaded=True)
    if name == "tee" or (name == "cat" and all(arg.value == "-" for arg in args)):
        return stdin and stdin._replace(file=None)
    if name in ("find", "fd", "fdfind"):
        search = read_find(args) if name == "find" else read_fd(args)
        plain = not search.commands and all(arg.value != "-printf" for arg in args)
        return Stream(Arg(UNKNOWN, f"$({name})"), paths=tuple(search.found)) if plain else None
    text = _text(name, args, temp)
    return None if text is None else Stream(text)


def _text(name: str, args: Sequence[Arg], temp: str) -> Arg | None:
    match name:
        case "echo":
            return _echo(args)
        case "printf" if args and not args[0].value.startswith("-"):
            return _printf(args[0], args[1:])
        case "mktemp":
            return _temporary(args, temp)
        case "seq" if 0 < len(args) < 3 and all(re.fullmatch(r"[0-9]{1,3}", a.value) for a in args):
            numbers = range(int(args[0].value) if args[1:] else 1, int(args[-1].value) + 1)
            return literal("\n".join(map(str, numbers)))
        case "date" | "uuidgen":
            return literal(FRESH)
        case "dirname" if len(args) == 1 and args[0].known:
            return _derived(posixpath.dirname(args[0].value.rstrip("/")) or ".", args)
        case "basename" if len(args) in (1, 2) and not args[0].value.startswith("-"):
            base = posixpath.basename(args[0].value.rstrip("/"))
            return _derived(base.removesuffix(args[1].value if args[1:] else ""), args)
        case "which" if len(args) == 1 and args[0].known:
            return _derived(f"/{UNKNOWN}/{args[-1].value}", args)
    return None


def _derived(value: str, args: Sequence[Arg]) -> Arg:
    return literal(value)._replace(written=joined(args).written)


def _unescaped(text: str) -> str:
    return re.sub(r"\\.", lambda escape: _ESCAPES.get(escape[0], UNKNOWN), text)


def _echo(args: Sequence[Arg]) -> Arg:
    count = 0
    while count < len(args) and re.fullmatch("-[neE]+", args[count].value):
        count += 1
    words = [arg._replace(value=UNKNOWN) if arg.pattern else arg for arg in args[count:]]
    text = joined(words)
    # Whether echo reads escapes depends on the shell, so they are taken at their worst.
    return _derived(_unescaped(text.value), args) if "\\" in text.value else text


def _printf(template: Arg, args: Sequence[Arg]) -> Arg | None:
    pieces = _unescaped(template.value).split("%s")
    slots = len(pieces) - 1
    if any("%" in piece for piece in pieces) or any(arg.pattern for arg in args):
        return None
    if len(template.value) * len(args) > _MAX_PRINTED:
        return None
    values = [arg.value for arg in args]
    text = ""
    for start in range(0, max(len(values), 1), slots) if slots else [0]:
        row = [*values[start : start + slots], *[""] * len(pieces)]
        text += "".join(piece + row[at] * (at < slots) for at, piece in enumerate(pieces))
    return _derived(text, [template, *args])


def _temporary(args: Sequence[Arg], temp: str) -> Arg:
    options = Options(args, "-p= --suffix=")
    folder = options.value("-p --tmpdir")
    if not options.operands:
        return _derived(f"{folder.value if folder else temp}/tmp.{FRESH}", args)
    name = options.operands[0].value.partition("XXX")[0] + FRESH
    if folder or options.has("-t --tmpdir"):
        name = f"{folder.value if folder else temp}/{name}"
    return _derived(name, args)
