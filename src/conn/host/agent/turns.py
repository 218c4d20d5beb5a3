"""What every agent input starts with: waiting for its turn, and looking at the terminal."""

import time
from collections.abc import Collection
from typing import NamedTuple

from conn.control.access import Agent
from conn.control.control import Control
from conn.control.refusal import Refusal
from conn.control.requests import Place
from conn.host.changes import Changes
from conn.host.pane.asker import Asker
from conn.host.pane.foreground import Foreground, Sign
from conn.host.pane.input_line import HUMAN, InputLine, human_active
from conn.host.pane.runs import Runs
from conn.terminal.editor import Answer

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


class Turns:
    def __init__(
        self,
        control: Control,
        changes: Changes,
        foreground: Foreground,
        line: InputLine,
        runs: Runs,
        asker: Asker,
    ) -> None:
        self._control, self._changes = control, changes
        self._foreground, self._line, self._runs, self._asker = foreground, line, runs, asker

    async def take(self, agent: Agent, names: Collection[str] = ()) -> Sight:
        """Wait out the person's typing and another agent's short command. No lease is taken yet."""
        control = self._control
        control.access.require_writer(agent)

        def free() -> bool:
            lease = control.lease
            return not control.human_holds_for and (lease is None or lease.holder is agent)

        deadline = time.monotonic() + TURN_SECONDS
        while True:
            left = deadline - time.monotonic()
            await self._changes.until(lambda: free() or control.kept_by_human, left)
            control.require_turn(agent)
            sight = await self._look(names)
            if free() and sight.place.verified == (sight.answer is not None):
                control.require_turn(agent)
                return sight
            if left <= 0:
                raise Refusal("busy", "the terminal keeps changing; call again")

    async def glance(self, names: Collection[str]) -> Sight:
        """Where a line would go. The shell is asked only if that disturbs nobody."""
        control, foreground, answer = self._control, self._foreground, None
        if not (control.human_holds_for or control.queued or self._line.tracker.authors):
            _, answer = await self._look(names)
        place = foreground.place()
        # While a hooked shell is busy, the line is still meant for its next prompt.
        meant_for_shell = place.verified or not foreground.takes_a_line
        return Sight(place._replace(verified=meant_for_shell and bool(foreground.prompts)), answer)

    async def _look(self, names: Collection[str]) -> Sight:
        foreground, line = self._foreground, self._line

        def steady() -> bool:
            since = time.monotonic() - max(line.last_written, foreground.prompted_at)
            typed_ahead = (
                line.last_writer == HUMAN and line.last_written and since < _TYPE_AHEAD_SECONDS
            )
            return not (foreground.settling or typed_ahead)

        if not await self._changes.until(steady, PROMPT_SECONDS):
            foreground.saw(Sign.NO_PROMPT)
        answer = None
        if foreground.verified:
            # Asking redraws the line, so it is not done while the person's text is there.
            certain = line.tracker.exact or self._runs.typed_in_private
            if certain and line.tracker.text and HUMAN in line.tracker.typists:
                raise human_active()
            answer = await self._asker.ask(names)
        place = foreground.place()
        return Sight(place, answer if place.verified else None)
