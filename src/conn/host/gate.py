"""An agent's line travels one way: extract, judge, ask, re-check, audit, ENTER."""

import asyncio
import re
import traceback
from typing import TYPE_CHECKING

from conn.audit.log import AuditError
from conn.control.access import Agent, Mode
from conn.control.refusal import Refusal
from conn.control.requests import Event, Kind, Line, Request, State
from conn.host.jobs import Command
from conn.host.judging import AskedShell, likely_names
from conn.host.manners import as_one_command, manners, unabbreviated, wrapped
from conn.host.server import drop_departed
from conn.host.turns import Sight, take_turn
from conn.terminal.editor import ACCEPT_KEYS
from conn.terminal.keys import PASTE_END, PASTE_START, Key
from conn.terminal.pty import CANONICAL_LIMIT
from conn.terminal.reading import continues_a_line, prompt_at_cursor, question_at_cursor

if TYPE_CHECKING:
    from conn.host.session import Session

MAX_INTENT = 1000
READ_SECONDS = 1.0
RESURVEY_SECONDS = 2
_ECHO_SECONDS = 0.1
_KEY_BYTES = {"ENTER": b"\r", "ESC": b"\x1b"}


class Gate:
    def __init__(self, session: "Session") -> None:
        self._session = session
        self._tasks: set[asyncio.Task[None]] = set()

    async def run(self, agent: Agent, text: str, intent: str) -> Command:
        """Submit a whole line. Nothing is typed until it may run."""
        session = self._session
        self._require_intent(agent, intent)
        if waiting := self._repeated(agent, text, "ENTER", typed=False):
            return waiting
        sight = await take_turn(session, agent, likely_names(text))
        if not sight.place.verified:
            sight = await self._require_reader(agent, text, sight)
        session.line.require_free(agent, sight.buffer, empty=not session.foreground.full_screen)
        line, screen = Line(text, sight.place), session.relay.screen
        if not sight.place.verified:
            in_doubt = continues_a_line(prompt_at_cursor(screen))
            line = line._replace(in_doubt=in_doubt, question=question_at_cursor(screen))
        return self._open(agent, line, intent, sight, typed=False)

    async def press(self, agent: Agent, key: str, intent: str) -> Command:
        """Submit what the agent has typed."""
        session = self._session
        self._require_intent(agent, intent)
        if waiting := self._repeated(agent, None, key, typed=True):
            return waiting
        await session.changes.until(lambda: session.relay.quiet_for > _ECHO_SECONDS, 1)
        sight = await take_turn(session, agent, likely_names(session.line.tracker.text))
        session.line.require_free(agent, sight.buffer, empty=False)
        return self._open(agent, self._typed_line(sight, key), intent, sight, typed=True)

    def on_a_card(self, agent: Agent, text: str) -> Command | None:
        """The agent's line with this very text, if it waits for the person."""
        command = self._repeated(agent, text, "ENTER", typed=False)
        return command if command and command.request.state is State.PENDING else None

    def closed(self, request: Request) -> None:
        """Record a line that will not run, and leave no doubt about what is on the prompt."""
        session = self._session
        session.note(request.agent.actor, "exec", **_record(request, request.state))
        command = session.jobs.commands.get(request.id)
        if command and command.inserted and session.foreground.at_prompt:
            session.editor.clear()
        elif command and command.typed and not session.line.tracker.empty:
            session.line.stranded = True

    def _require_intent(self, agent: Agent, intent: str) -> None:
        self._session.control.access.require_writer(agent)
        self._session.reload_policy()
        lines = intent.strip().splitlines()
        missing = not lines and self._session.policy.policy.require_intent
        if missing or len(lines) > 1 or len(intent) > MAX_INTENT:
            raise Refusal("intent_required", "say in one short line what this command is for")

    def _repeated(self, agent: Agent, text: str | None, key: str, *, typed: bool) -> Command | None:
        queued = self._session.control.queued
        command = self._session.jobs.commands.get(queued.id) if queued else None
        if command and command.request.agent is agent and command.typed == typed:
            return command if command.line.key == key and text in (None, command.given) else None
        return None

    async def _require_reader(self, agent: Agent, text: str, sight: Sight) -> Sight:
        """A line sent to a program that is not reading would run unseen at the next prompt."""
        session, foreground = self._session, self._session.foreground

        def ready() -> bool:
            if foreground.at_prompt or session.line.authors(None):
                return True
            return session.relay.quiet_for > _ECHO_SECONDS and foreground.takes_a_line

        if not await session.changes.until(ready, 1) and not foreground.takes_a_line:
            own = session.jobs.sent or session.jobs.current
            if own and own.request.agent is agent:
                advice = f"call terminal_wait with id {own.request.id}, or terminal_interrupt"
            else:
                advice = "call again when it has ended"
            raise Refusal("busy", f"{sight.place.name} is running and shows no prompt; {advice}")
        sight = await take_turn(session, agent, likely_names(text))
        if not sight.place.verified:
            self._keystrokes(text)
        return sight

    def _typed_line(self, sight: Sight, key: str) -> Line:
        if sight.answer:
            return Line(sight.answer.buffer, sight.place, key)
        return self._session.line.extract(sight.place, key)

    def _open(self, agent: Agent, line: Line, intent: str, sight: Sight, *, typed: bool) -> Command:
        session = self._session
        if (queued := session.control.queued) and queued.kind is Kind.HANDOVER:
            session.control.cancel(queued, "the agent sent a line instead")
        given = line.text
        if sight.answer:
            line = line._replace(text=unabbreviated(given, sight.answer))
        request = session.control.open_request(Kind.COMMAND, agent, line, intent.strip())
        command = Command(request, typed, given)
        session.jobs.add(command)
        shell = AskedShell(session, sight.answer) if sight.answer else None
        task = asyncio.create_task(self._carry(command, shell))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.remove)
        return command

    async def _carry(self, command: Command, shell: AskedShell | None) -> None:
        control, request = self._session.control, command.request
        try:
            await self._decide(command, shell)
            if request.state is State.APPROVED:
                await self._recheck_and_enter(command, shell)
        except Refusal as refusal:
            command.failure = refusal
            control.cancel(request, refusal.message)
        except Exception:
            traceback.print_exc()
            control.move(request, Event.DENY, "conn", "Conn failed on this line; it did not run")

    async def _decide(self, command: Command, shell: AskedShell | None) -> None:
        session, request = self._session, command.request
        judgement = await session.judging.judge(command.line, shell, request.allows)
        bare = judgement
        reviewed = judgement.verdict == "confirm" or session.control.access.mode is Mode.COPILOT
        if reviewed:
            judgement = await session.judging.with_facts(bare, command.line, shell)
        if shell:
            shell.closed = True
        if shell and judgement.verdict != "deny":
            request.wrapped = wrapped(command.line.text, judgement, session.foreground.syntax)
        session.control.judged(request, judgement)
        while request.state is State.PENDING:
            await session.changes.until(
                lambda: request.state is not State.PENDING, RESURVEY_SECONDS, poll=60
            )
            if reviewed and request.open:
                now = await session.judging.with_facts(bare, command.line, shell)
                session.control.surveyed(request, now)

    async def _recheck_and_enter(self, command: Command, earlier: AskedShell | None) -> None:
        session, request = self._session, command.request
        line, shell, judgement = command.line, None, request.judgement
        assert judgement
        if earlier and session.foreground.place() == line.place:
            text = as_one_command(request.text, judgement, session.foreground.syntax, earlier.first)
            command.inserted = not command.typed or text != command.given
            if command.inserted and command.typed:
                session.editor.clear()
            answer = await session.ask(
                earlier.answers,
                text if command.inserted else "",
                manners=manners(line.text, text, judgement, session.settings()),
            )
            if answer is None:
                session.control.cancel(request, "the shell did not answer, so nothing ran")
                return
            if answer.unreadable is not None:
                session.control.cancel(request, _syntax_error(answer.unreadable))
                return
            if answer.buffer != text:
                line = line._replace(text=answer.buffer)
            shell = AskedShell(session, answer)
        elif command.typed:
            line = session.line.extract(line.place, line.key)
        waited = request.decided_by != "policy"
        if waited or not (
            earlier and shell and session.judging.still_holds(judgement, earlier, shell)
        ):
            judgement = await session.judging.judge(line, shell, request.allows)
        if shell:
            shell.closed = True
        # Nothing is awaited from here to ENTER. Output first: it may tell that a program ended.
        if line.place.verified:
            session.relay.read()
        else:
            session.strays.expect()
            if not command.typed:
                line = line._replace(question=question_at_cursor(session.relay.screen))
        drop_departed()
        if session.control.may_enter(
            request, line._replace(place=session.foreground.place()), judgement
        ):
            self._enter(command)
            if not line.place.verified:
                await self._expect_reading(command)

    def _enter(self, command: Command) -> None:
        """The only place where an agent's ENTER is written."""
        session, request, line = self._session, command.request, command.line
        on_the_line = command.typed or command.inserted
        enter = ACCEPT_KEYS if line.place.verified else _KEY_BYTES[line.key]
        keys = (b"" if on_the_line else self._keystrokes(line.text)) + enter
        try:
            record = _record(request, State.CARRIED_OUT)
            session.audit.write(session.name, request.agent.actor, "exec", **record)
        except AuditError as error:
            raise Refusal("audit_failed", f"{error}; nothing ran, so tell the user") from error
        session.jobs.agent_entered(command)
        session.pty.write(keys)
        session.line.record(Key(keys, "key", line.key), request.agent.id)
        if line.key == "ESC":
            session.line.clear()
            session.keys.escaped()
        session.control.move(request, Event.CARRY_OUT)

    def _keystrokes(self, text: str) -> bytes:
        """How to give text to a program without hooks, so that it arrives as it is."""
        session, screen = self._session, self._session.relay.screen
        data = text.encode(errors="replace")
        if session.pty.canonical:
            if max(map(len, data.split(b"\n"))) > CANONICAL_LIMIT:
                raise Refusal(
                    "line_too_long",
                    f"this program would cut a line after {CANONICAL_LIMIT} bytes; split it up",
                )
            return data
        if screen.mode(2004) and not (screen.alternate and text.isprintable()):
            return PASTE_START + data + PASTE_END
        if "\t" in text:
            raise Refusal("invalid_text", "this program may take a tab for completion; use spaces")
        return data

    async def _expect_reading(self, command: Command) -> None:
        session = self._session
        # No input being unread just now proves nothing: the kernel may not have queued it yet.
        await session.changes.until(lambda: command.over, READ_SECONDS, poll=READ_SECONDS)
        if session.jobs.sent is command:
            session.jobs.take_back_if_unread()


def _syntax_error(said: str) -> str:
    # Further rows quote the text with its aliases replaced.
    cause = re.sub(r"^.*?line \d+: ", "", said.partition("\n")[0])
    return (
        f"bash cannot read the text, so none of it ran: {cause}. It is read as a whole, so mind"
        " that a function has no alias's name, and turn `extglob` on in a call of its own"
    )


def _record(request: Request, outcome: State) -> dict[str, object]:
    assert request.line
    judgement = request.judgement
    return {
        "id": request.id,
        "cmd": request.text,
        "intent": request.intent,
        "verdict": judgement and judgement.verdict,
        "label": judgement and judgement.label,
        "outcome": outcome.value,
        "decided_by": request.decided_by,
        "connection": request.agent.id,
        "cwd": request.line.place.cwd,
        "verified": request.line.place.verified,
    } | ({"reason": request.reason} if request.reason else {})
