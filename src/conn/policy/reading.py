"""From a line to its segments, whether a shell or another program will read it."""

import re
from typing import NamedTuple

from conn.commands.arguments import UNKNOWN
from conn.commands.databases import typed_statements
from conn.commands.interpreters import language_of
from conn.policy.action import Action, Step
from conn.policy.context import Context
from conn.policy.disk import Disk
from conn.policy.effects import Effects
from conn.policy.names import Names
from conn.policy.state import ELSEWHERE, Frame, State
from conn.policy.walk import Walker
from conn.shell.errors import TooDeep
from conn.shell.history import has_history_expansion
from conn.shell.parser import parse

# Besides interpreters and database clients.
_NOT_SHELLS = frozenset(
    ["irb", "pry", "deno", "R", "julia", "ghci", "iex", "erl", "bpython", "ptpython", "jshell",
     "gdb", "lldb", "bc", "vi", "vim", "nvim", "nano", "emacs", "less", "more", "man"]
)  # fmt: skip
# How those programs hand a line to a shell.
_SHELL_ESCAPE = r"\s*(?:\\!|:?!|\.shell |\.system |system |shell )((?s:.+))"
# Behind ssh there may be a database client that we cannot see.
_LOOKS_LIKE_SQL = r"(?i)\s*(drop \w|delete from |truncate [^-]|update \S+ set |alter table )"


class Reading(NamedTuple):
    steps: list[Step]
    defines_function: bool = False
    # The live shell did not say what the line's names mean.
    unanswered: bool = False


def read(
    line: str, context: Context, disk: Disk, effects: Effects, look_inside: bool, comments: bool
) -> Reading:
    """Raises `ParseError`."""
    program = None if context.verified else context.program
    statements = typed_statements(program, line) if program else None
    if program and (statements is not None or program in _NOT_SHELLS or language_of(program)):
        actions = [Action(line), *_as_actions(statements or [], line)]
        if escape := re.match(_SHELL_ESCAPE, line):
            inner = _as_shell(escape[1], context, disk, effects, look_inside, comments)
            actions += [action for step in inner.steps for action in step.actions]
        return Reading([Step(line, actions)])
    if not context.verified and re.match(_LOOKS_LIKE_SQL, line):
        reading = _as_shell(line, context, disk, effects, look_inside, comments)
        reading.steps[0].actions.extend(_as_actions(typed_statements("psql", line) or [], line))
        return reading
    return _as_shell(line, context, disk, effects, look_inside, comments)


def _as_actions(statements: list[tuple[str, str]], line: str) -> list[Action]:
    return [
        Action(line, language, (statement,), has_text=False, passes_on=True)
        for language, statement in statements
    ]


def _as_shell(
    line: str, context: Context, disk: Disk, effects: Effects, look_inside: bool, comments: bool
) -> Reading:
    names = Names(context)
    walker = Walker(names, disk, effects, look_inside)
    cwd = context.cwd if context.cwd.startswith("/") else UNKNOWN
    state = State((cwd,)) if context.verified else ELSEWHERE
    frame = Frame(context.syntax, remote=not context.verified, interactive=context.verified)
    try:
        walker.run(parse(line, syntax=context.syntax, comments=comments), state, frame)
    except RecursionError:
        raise TooDeep from None
    steps = walker.steps
    if context.history_expansion and has_history_expansion(line, context.syntax):
        steps = steps or [Step(line, [])]
        step = next((s for s in steps if has_history_expansion(s.text, context.syntax)), steps[0])
        step.actions.append(Action(step.text, construct="history expansion", unseen="is not known"))
    return Reading(steps, walker.defines_function, names.silent)
