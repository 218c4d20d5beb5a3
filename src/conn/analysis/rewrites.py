"""Editing a file by way of another: `jq . a > new && mv new a`, or a copy that is put back.

What returns to the file that it was made from is an edit, as `sed -i` is, and not an overwrite.
"""

import os
from collections.abc import Sequence

from conn.analysis.action import Impact
from conn.analysis.state import Outcome, State
from conn.shell import nodes
from conn.tools import registry
from conn.tools.arguments import UNKNOWN, Arg, literal


def is_made_from(state: State, copy: str, original: str) -> bool:
    return os.path.realpath(original) in state.made_from.get(os.path.realpath(copy), ())


def after_filters(
    outcome: Outcome, commands: Sequence[Sequence[Arg]], written: Sequence[Impact]
) -> Outcome:
    """Note the output's sources only on success, because a failed filter leaves an empty file."""
    filters = [argv for argv in commands if argv and registry.find(argv[0].value).rewrites]
    sources = [arg for argv in filters for arg in argv[1:]]
    ok, failed = _noting(outcome.ok, written, sources), _noting(outcome.failed, written, ())
    return Outcome(ok, failed, outcome.output)


def commands_in(node: nodes.Command) -> list[list[Arg]]:
    """The words, as far as they are literal, of the commands in `{ a; b; }`."""
    body = node.body if isinstance(node, nodes.Group) else node
    commands = body.commands if isinstance(body, nodes.Block) else ()
    simple = [command for command in commands if isinstance(command, nodes.Simple)]
    return [[literal(word.literal or UNKNOWN) for word in command.words] for command in simple]


def after_command(state: State, name: str, impacts: Sequence[Impact]) -> State:
    sources = impacts[-1].change.sources if registry.find(name).copies else ()
    is_one_file = len(sources) == 1 and sum(i.change.effect == "overwrite" for i in impacts) == 1
    return _noting(state, impacts, sources if is_one_file else ()) or state


def _noting(state: State | None, impacts: Sequence[Impact], sources: Sequence[Arg]) -> State | None:
    if state is None:
        return None
    paths = [os.path.join(state.cwds[0], arg.value) for arg in sources if len(state.cwds) == 1]
    replaced = [impact.path for impact in impacts if impact.change.effect == "overwrite"]
    replaced = [key for key in replaced if UNKNOWN not in key and (paths or key in state.made_from)]
    if not replaced:
        return state
    origins = tuple(os.path.realpath(path) for path in paths if _may_be_a_file(path))
    kept = state.bounded()
    return kept._replace(made_from={**kept.made_from, **dict.fromkeys(replaced, origins)})


def _may_be_a_file(path: str) -> bool:
    return path.isprintable() and os.path.isfile(path)
