"""Finding the subcommand among a tool's arguments."""

from collections.abc import Sequence
from typing import NamedTuple

from conn.tools.arguments import Arg, before, from_first_operand
from conn.tools.options import is_listed, read
from conn.tools.tool import Tool


class Route(NamedTuple):
    # The subcommand's record, or the tool's if no subcommand with a record is named.
    record: Tool
    # The subcommand's words, in full.
    path: Sequence[str]
    # The tool's options in front of the subcommand.
    leading: Sequence[Arg]
    # The arguments that `record` describes.
    rest: Sequence[Arg]


def route(tool: Tool, args: Sequence[Arg]) -> Route:
    if not tool.subcommands:
        return Route(tool, (), (), args)
    words = _from_subcommand(tool, args)
    leading = before(args, words)
    found = subcommand(tool, [word.text for word in words[:3]])
    if found is None:
        return Route(tool, (), leading, args)
    path = found.name.split()
    inner = route(found, words[len(path) :])
    return Route(inner.record, [*path, *inner.path], leading, inner.rest)


def subcommand(tool: Tool, words: list[str]) -> Tool | None:
    """The one that the words start with. Of "s3" and "s3 rm", the longer counts."""
    for length in range(len(words), 0, -1):
        name = " ".join(words[:length])
        for found in tool.subcommands:
            if name == found.name or (found.other_names and name in found.names):
                return found
    if not (tool.abbreviates and words and words[0]):
        return None
    longer = (s for s in tool.subcommands if any(name.startswith(words[0]) for name in s.names))
    return next(longer, None)


def without_global_options(tool: Tool, args: Sequence[Arg]) -> Sequence[Arg]:
    """The arguments from the subcommand on, or all of them if its options are not listed."""
    if tool.global_options is None:
        return args
    words = _from_subcommand(tool, args)
    group = subcommand(tool, [word.text for word in words[:1]])
    return [words[0], *without_global_options(group, words[1:])] if group else words


def _from_subcommand(tool: Tool, args: Sequence[Arg]) -> Sequence[Arg]:
    options = tool.global_options or tool.options
    words = _from_known_name(tool, args) if tool.more_options else from_first_operand(args, options)
    if not tool.anywhere:
        return words
    kept = (a for a in read([w.value for w in words], options) if not is_listed(a.option, options))
    return [word for argument in kept for word in words[argument.start : argument.end]]


def _from_known_name(tool: Tool, args: Sequence[Arg]) -> Sequence[Arg]:
    options, may_be_value = tool.global_options or "", False
    for option, value, start, _ in read([arg.value for arg in args], options):
        if option is None and (not may_be_value or subcommand(tool, [args[start].text])):
            return args[start:]
        may_be_value = value is None and not is_listed(option, options)
    return ()
