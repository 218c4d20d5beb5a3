"""A command's normal forms: past its options, with subcommands and options spelled out.

Only rules that ask or deny see them, so a word that could be read in two ways is read in both.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from conn.tools.arguments import Arg
from conn.tools.options import is_listed, read, takes_value
from conn.tools.subcommands import route, subcommand
from conn.tools.tool import Tool

_MAX_READINGS = 32
_MAX_TARGETS = 200
# No tool that is known has options between more of its subcommand's words than these.
_MAX_DEPTH = 3


def normal_forms(tool: Tool, args: Sequence[Arg]) -> set[str]:
    if tool.takes_targets:
        return _for_each_target(tool, [arg.text for arg in args])
    # The operands of these are paths or commands, and no subcommand is among them.
    is_plain = tool.changes or tool.reads or tool.launches or tool.wrapper or tool.interpreter
    readings = _readings(tool, args, 1) if tool.subcommands or not is_plain else ()
    return {_spelled_out(tool, words) for words in [args, *islice(readings, _MAX_READINGS)]}


def _for_each_target(tool: Tool, words: list[str]) -> set[str]:
    """`make -j4 ENV=prod build deploy` is "build ENV=prod" and "deploy ENV=prod"."""
    operands = [words[a.start] for a in read(words, tool.options) if a.option is None]
    settings = [word for word in operands if "=" in word]
    targets = dict.fromkeys(word for word in operands if "=" not in word)
    return {
        " ".join([target, *setting])
        for target in islice(targets, _MAX_TARGETS)
        for setting in [(), *zip(settings[:_MAX_READINGS])]
    }


def _readings(tool: Tool, args: Sequence[Arg], depth: int) -> Iterator[Sequence[Arg]]:
    """The arguments without the options before and between the subcommand's words."""
    options = f"{tool.global_options or ''} {tool.options}"
    may_be_value = False
    for option, value, start, _ in read([arg.value for arg in args], options):
        if option is not None:
            may_be_value = value is None and option != "--" and not is_listed(option, options)
            continue
        word, rest = args[start], args[start + 1 :]
        known = subcommand(tool, [word.text]) if depth == 1 else None
        # This far in, `az vm show --name delete` is likelier than an option without a value.
        if not (may_be_value and depth == _MAX_DEPTH):
            yield args[start:]
            is_group = depth == 1 and (known.name if known else word.text) in tool.groups.split()
            if is_group or (tool.anywhere and depth < _MAX_DEPTH):
                yield from ([word, *tail] for tail in _readings(tool, rest, depth + 1))
        if not may_be_value:
            return
        may_be_value = False


def _spelled_out(tool: Tool, args: Sequence[Arg]) -> str:
    record, path, _, rest = route(tool, args)
    words = [arg.text for arg in rest]
    for option, _, start, _ in read(words.copy(), record.options):
        if option not in (None, "--"):
            words[start] = _in_full(record, words[start].removesuffix("=true"))
    return " ".join([*path, *words])


def _in_full(record: Tool, word: str) -> str:
    spellings = [entry.split(",") for entry in record.spellings.split()]
    full = {spelling: entry[-1] for entry in spellings for spelling in entry}
    name, equals, value = word.partition("=")
    if name in full:
        return full[name] + equals + value
    if name.startswith("--"):
        return next((full[long] for long in full if long.startswith(name)), name) + equals + value
    letters = [f"-{letter}" for letter in word[1:]]
    if full.keys().isdisjoint(letters) or any(takes_value(o, record.options) for o in letters[:-1]):
        return word
    return " ".join(full.get(letter, letter) for letter in letters)
