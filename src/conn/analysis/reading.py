"""From a line to its segments, whether a shell or another program will read it."""

import contextlib
import re
from typing import NamedTuple

from conn.analysis.action import Action, Step
from conn.analysis.context import Context
from conn.analysis.disk import Disk
from conn.analysis.effects import Effects
from conn.analysis.handling import Handling
from conn.analysis.hazards import is_bare_exit
from conn.analysis.names import Names
from conn.analysis.state import ELSEWHERE, Frame, State
from conn.analysis.walk import Walker
from conn.shell.errors import ParseError, TooDeep
from conn.shell.history import has_history_expansion
from conn.shell.parser import parse
from conn.tools import registry
from conn.tools.arguments import UNKNOWN

# How a program with a prompt of its own hands a line to a shell.
_SHELL_ESCAPE = r"\s*(?:\\!|:?!|\.shell |\.system |system |shell )((?s:.+))"
_MAX_LATER_LINES = 1000
# Behind ssh there may be a database client that we cannot see.
_LOOKS_LIKE_SQL = r"(?i)\s*(drop \w|delete from |truncate [^-]|update \S+ set |alter table )"


class Reading(NamedTuple):
    steps: list[Step]
    defines_function: bool = False
    # The live shell did not say what the line's names mean.
    unanswered: bool = False
    handling: Handling = Handling()


def read(
    line: str, context: Context, disk: Disk, effects: Effects, look_inside: bool, comments: bool
) -> Reading:
    """Raises `ParseError`."""
    program = registry.find("" if context.verified else context.program or "")
    statements = program.typed_statements(line)
    if statements is not None or program.has_prompt:
        actions = [Action(line), *_as_actions(statements or [], line)]
        if escape := re.match(_SHELL_ESCAPE, line):
            inner = _as_shell(escape[1], context, disk, effects, look_inside, comments)
            actions += [action for step in inner.steps for action in step.actions]
        for later in line.split("\n")[1:_MAX_LATER_LINES]:
            # If the program ends before this line, the shell behind it may get it.
            with contextlib.suppress(ParseError):
                inner = _as_shell(later, context, disk, effects, look_inside, comments)
                actions += [a for s in inner.steps for a in s.actions if a.name and not a.construct]
        return Reading([Step(line, actions)])
    try:
        reading = _as_shell(line, context, disk, effects, look_inside, comments)
    except ParseError as error:
        if context.verified or isinstance(error, TooDeep):
            raise
        from conn.analysis.far_sql import shell_parts

        parts = shell_parts(line)
        if parts is None or len(parts) > _MAX_LATER_LINES:
            raise
        actions = [Action(line), *_as_actions(_as_sql(line), line)]
        for part in parts:
            inner = _as_shell(part, context, disk, effects, look_inside, comments)
            # The `*` of `count(*)` would count as a computed command.
            actions += [a for s in inner.steps for a in s.actions if a.name or a.impacts]
        return Reading([Step(line, actions)])
    if not context.verified and re.match(_LOOKS_LIKE_SQL, line):
        reading.steps[0].actions.extend(_as_actions(_as_sql(line), line))
    return reading


def _as_sql(line: str) -> list[tuple[str, str]]:
    return registry.find("psql").typed_statements(line) or []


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
    state = State((cwd,), guessed_cwd=context.guessed_cwd) if context.verified else ELSEWHERE
    hooked = context.verified and context.at_prompt
    frame = Frame(context.syntax, not context.verified, interactive=context.verified)
    frame = frame._replace(own_shell=hooked)
    try:
        tree = parse(line, syntax=context.syntax, comments=comments)
        walker.run(tree, state, frame)
        hazards = walker.hazards
        if hazards.watched and not look_inside:
            # Whatever the policy reads, the shell must survive what is in a sourced file.
            own_disk = Disk(context)
            reader = Walker(names, own_disk, Effects(own_disk), look_inside=True)
            reader.run(tree, state, frame)
            hazards = reader.hazards
    except RecursionError:
        raise TooDeep from None
    steps, subshell = walker.steps, hazards.cause
    if hooked and is_bare_exit(tree):
        steps[0].actions[:] = [a._replace(ends_shell=bool(a.name)) for a in steps[0].actions]
        subshell = None

    def expands(text: str) -> bool:
        return has_history_expansion(text, context.syntax, meant=hooked)

    if expands_history := context.history_expansion and expands(line):
        steps = steps or [Step(line, [])]
        step = next((step for step in steps if expands(step.text)), steps[0])
        step.actions.append(Action(step.text, construct="history expansion", unseen="is not known"))
    handling = Handling(subshell, hazards.watched, expands_history, hazards.strict)
    return Reading(steps, walker.defines_function, names.silent, handling)
