"""What every agent input starts with: waiting for its turn, and looking at the terminal."""

import time
from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from conn.control.access import Agent
from conn.control.refusal import Refusal
from conn.control.requests import Place
from conn.host.input_line import HUMAN, human_active
from conn.terminal.editor import Answer

if TYPE_CHECKING:
    from conn.host.session import Session

TURN_SECONDS = 4.0
PROMPT_SECONDS = 5.0
# The shell may not have started yet on a line that the person typed ahead.
_TYPE_AHEAD_SECONDS = 0.15


class Sight(NamedTuple):
    place: Place
    # The line editor's answer, at a verified prompt.
    answer: Answer | None

    @property
    def buffer(self) -> str | None:
        return self.answer.buffer if self.answer else None


async def take_turn(session: "Session", agent: Agent, names: Collection[str] = ()) -> Sight:
    """Wait out the person's typing and another agent's short command. No lease is taken yet."""
    control = session.control
    control.access.require_writer(agent)

    def free() -> bool:
        lease = control.lease
        return not control.human_holds_for and (lease is None or lease.holder is agent)

    deadline = time.monotonic() + TURN_SECONDS
    while True:
        left = deadline - time.monotonic()
        await session.changes.until(lambda: free() or control.kept_by_human, left)
        control.require_turn(agent)
        sight = await look(session, names)
        if free() and sight.place.verified == (sight.answer is not None):
            control.require_turn(agent)
            return sight
        if left <= 0:
            raise Refusal("busy", "the terminal keeps changing; call again")


async def look(session: "Session", names: Collection[str] = ()) -> Sight:
    foreground, line = session.foreground, session.line

    def steady() -> bool:
        since = time.monotonic() - max(line.last_written, session.prompted_at)
        typed_ahead = (
            line.last_writer == HUMAN and line.last_written and since < _TYPE_AHEAD_SECONDS
        )
        return not (foreground.settling or typed_ahead)

    if not await session.changes.until(steady, PROMPT_SECONDS):
        foreground.prompt_due = False
    answer = None
    if foreground.verified:
        # Asking redraws the line, which the person's own text is spared.
        certain = line.tracker.exact or session.jobs.typed_in_private
        if certain and line.tracker.text and HUMAN in line.tracker.typists:
            raise human_active()
        answer = await session.ask(names)
    place = foreground.place()
    return Sight(place, answer if place.verified else None)
