"""One session: its parts wired together, from the first attach to the shell's end."""

import asyncio
import os
import secrets
import threading
import time
from collections.abc import Callable, Collection
from functools import partial

from conn.audit.log import AuditError, AuditLog
from conn.control.access import Agent, Mode
from conn.control.control import Control
from conn.control.owner import Owner
from conn.control.reduction import End
from conn.control.requests import Kind, Request, State
from conn.host.agent_keys import AgentKeys
from conn.host.attachment import Attachment
from conn.host.changes import Changes
from conn.host.foreground import Foreground
from conn.host.gate import Gate
from conn.host.input_line import InputLine
from conn.host.interface import Interface
from conn.host.jobs import Jobs
from conn.host.judging import Judging
from conn.host.keyboard import Keyboard
from conn.host.lineup import Lineup
from conn.host.relay import Relay
from conn.host.results import has_news
from conn.host.startup import Plan
from conn.host.strays import Strays
from conn.policy.rules.document import PolicyError
from conn.protocol import sockets
from conn.protocol.messages import Message
from conn.settings import Settings, load_settings
from conn.terminal import hooks, processes
from conn.terminal.editor import Answer, Editor
from conn.terminal.line import LineTracker
from conn.terminal.marks import Mark
from conn.terminal.pty import Pty

TICK_SECONDS = 0.8
# While a banner counts the seconds down.
_QUICK_TICK_SECONDS = 0.25
FIRST_PROMPT_SECONDS = 4
_RESIZE_SECONDS = 0.02
_REVIEWED = "so each line from an agent will ask for your approval"


class Session:
    def __init__(self, plan: Plan, clock: Callable[[], float]) -> None:
        self.loop = asyncio.get_running_loop()
        self._plan = plan
        self.id, self.name, self.config_dir = secrets.token_hex(4), plan.name, plan.spec.config_dir
        self.folder = sockets.session_dir(self.config_dir, self.name)
        self.cwd = plan.cwd
        self.env = plan.env | {"CONN_SESSION": self.id, "CONN_HOOKS": self.folder}
        self.dialect, self.admits_all = plan.dialect, plan.spec.admit == "all"
        self.policy, self.audit = plan.policy, AuditLog(self.config_dir)
        self.control = Control(Mode(plan.spec.mode), clock, self)
        self.owner = Owner(self.control)

        self.pty, tracker = Pty(), LineTracker()
        self.relay = Relay(self.pty, hooks.prepare(self.folder), self._output, self._mark)
        self.editor = Editor(self.folder, self.pty)
        self.foreground = Foreground(self.pty, self.relay.screen, tracker)
        self.line = InputLine(self.pty, self.relay.screen, tracker, self.foreground)
        self.strays = Strays(self.folder, self.pty, self.relay, self.foreground)
        self.jobs, self.judging = Jobs(self), Judging(self)
        self.gate, self.keys = Gate(self), AgentKeys(self)
        self.ui = Interface(self)
        self.changes = Changes(self.ui.changed)
        self.lineup = Lineup(self.control, self.changes, partial(has_news, self))

        self.exit_code: asyncio.Future[int] = self.loop.create_future()
        self.foreground.prompt_due = True
        self.prompted_at = 0.0
        self._resizing = self._log_failing = False
        self._settings_error = ""
        self.loop.call_later(TICK_SECONDS, self._tick)

    # The person's terminal

    def attach(self, attachment: Attachment) -> None:
        self.detach({"detached": "another terminal attached"})
        self.ui.preferences = attachment.preferences
        self.relay.attach(attachment, self.ui.status(attachment.size()[0]))
        if not self.pty.pid:
            self._spawn(attachment)
        keyboard = Keyboard(self)

        def read_keys() -> None:
            data = attachment.read()
            self.detach() if data is None else keyboard.receive(data)

        self.loop.add_reader(attachment.fd, read_keys)
        self.changes.notify()

    def detach(self, outcome: Message | None = None) -> None:
        self.relay.detach(outcome or {"detached": ""})
        self.ui.reset()
        self.changes.notify()

    def resize_soon(self) -> None:
        def resize() -> None:
            self._resizing = False
            self.relay.resize()
            self.ui.draw_status()
            self.ui.draw()

        if not self._resizing:
            self._resizing = True
            self.loop.call_later(_RESIZE_SECONDS, resize)

    def set_privacy(self, on: bool, clear: bool | None = None) -> None:
        if on == self.control.access.private:
            return
        self.ui.dismiss_notice()
        if not on:
            # What was printed before this moment must not be taken for public.
            self.relay.drain()
            self.relay.veil()
            if clear:
                self.relay.wipe()
            elif clear is None:
                self.ui.offer_to_clear()
        self.owner.set_privacy(on)
        self.relay.version += 1

    # What the parts tell each other

    def note(self, actor: str, action: str, **fields: object) -> None:
        """Write to the log. A failure costs the person one warning, never their shell."""
        try:
            self.audit.write(self.name, actor, action, **fields)
            self._log_failing = False
        except AuditError as error:
            if not self._log_failing:
                self.ui.notify_of(f"{error}; agents' commands are refused")
            self._log_failing = True
        self.changes.notify()

    def moved(self, request: Request) -> None:
        ran = request.state is State.CARRIED_OUT
        if request.kind is Kind.COMMAND and not (request.open or ran):
            self.gate.closed(request)
        elif request.kind is Kind.HANDOVER and ran and request.line:
            self.jobs.hand_over(request.agent, request.line.place.program)
            self.note("human", "handover", connection=request.agent.id)
        self.changes.notify()

    def agent_left(self, agent: Agent) -> None:
        self.control.disconnect(agent)
        self.jobs.forget(agent)

    async def ask(
        self, names: Collection[str] = (), insert: str = "", *, manners: str = ""
    ) -> Answer | None:
        """Ask the line editor, if it is at a verified prompt and nobody is typing."""
        asked_at: int | None = None

        def may_ask() -> bool:
            nonlocal asked_at
            if self.foreground.verified and not self.control.human_holds_for:
                asked_at = self.foreground.prompts
            return asked_at is not None

        answer = await self.editor.ask(may_ask, names, insert, manners=manners)
        real = await self.foreground.real_folder(answer.cwd) if answer else ""
        if answer and real != answer.cwd:
            # Or `cd ..` and $PWD would still go by the old name.
            asked_at = None
            answer = await self.editor.ask(may_ask, names, folder=real)
        if answer:
            self.foreground.cwd = answer.cwd = real
        elif asked_at == self.foreground.prompts and not (
            self.control.human_holds_for or self.pty.unread
        ):
            self.foreground.went_silent()
        return answer

    def settings(self) -> Settings:
        """As the file has them now. While it is broken, the last good ones."""
        try:
            self._plan.settings, self._settings_error = load_settings(self.config_dir), ""
        except PolicyError as error:
            if str(error) != self._settings_error:
                self._settings_error = str(error)
                self.ui.notify_of(f"{error}. The last good settings stay in force.")
        return self._plan.settings

    def reload_policy(self) -> None:
        change = self.policy.poll()
        if change == "reloaded":
            self.note("conn", "policy_reloaded")
        elif change == "failed":
            self.note("conn", "policy_reload_failed", error=self.policy.error)
            self.ui.warn(f"{self.policy.error}. The last good policy stays in force.")
        if change != "unchanged":
            self.control.end_reduction(End.POLICY_CHANGED)
        if self._plan.profile_changed():
            self.control.end_reduction(End.PROFILE_CHANGED)

    def _output(self, data: bytes) -> None:
        if self.jobs.capturing:
            self.jobs.output(data)
        if self.foreground.at_prompt and not self.foreground.prompt_drawn:
            self.foreground.prompt_drawn = True
            self.changes.wake()

    def _mark(self, mark: Mark) -> None:
        prompts = self.foreground.prompts
        self.jobs.mark(mark)
        if self.foreground.prompts != prompts:
            self.prompted_at = time.monotonic()
        self.changes.notify()

    def _tick(self) -> None:
        period = _QUICK_TICK_SECONDS if self.control.reduction else TICK_SECONDS
        self.loop.call_later(period, self._tick)
        self.control.tick()
        self.reload_policy()
        if self.jobs.sent and self.jobs.sent.output.received and self.relay.quiet_for > period:
            self.jobs.close_if_prompt_is_back()
        if not self.foreground.prompt_due:
            self.judging.load()
        if (reduction := self.control.reduction) and not processes.is_alive(reduction.transport):
            self.control.end_reduction(End.TRANSPORT_CHANGED)
        if (queued := self.control.queued) and queued.line:
            place = queued.line.place
            if not (place.verified or processes.is_alive(place.program)):
                self.control.cancel(queued, f"{place.name} has ended, so nothing was sent")
        if self.relay.display:
            self.relay.display.check_stall()
            self.ui.draw_status()
            self.ui.draw()

    # The shell's life

    def _spawn(self, attachment: Attachment) -> None:
        command = self._plan.command
        if self._plan.warning:
            self.ui.warn(self._plan.warning)
        hooked = hooks.hooked(command, self.env, self.folder)
        if hooked:
            self.loop.call_later(FIRST_PROMPT_SECONDS, self._expect_first_prompt)
        else:
            self.foreground.prompt_due = False
            self.ui.warn(f"{os.path.basename(command[0])} is not a hooked shell, {_REVIEWED}.")
        try:
            command, env = hooked or (command, self.env)
            process = self.pty.spawn(command, self.cwd, env, attachment.settings)
        except OSError as error:
            self.ui.warn(f"cannot start {command[0]}: {error.strerror}")
            self.exit_code.set_result(126)
            return
        self.note("conn", "session_started", id=self.id, mode=self.control.access.mode.value)

        def wait() -> None:
            code = process.wait()
            status = code if code >= 0 else 128 - code
            self.loop.call_soon_threadsafe(self.exit_code.set_result, status)

        threading.Thread(target=wait, daemon=True).start()

    def _expect_first_prompt(self) -> None:
        if not self.foreground.prompts:
            self.foreground.prompt_due = False
            self.ui.warn(
                f"the shell has not announced a prompt, {_REVIEWED} until it does."
                " If your rc file starts another shell, see `conn shell-init --help`."
            )

    async def finish(self, code: int) -> None:
        """Close what is open, and give the terminal back."""
        self.relay.drain()
        self.control.end_reduction(End.SESSION_ENDED)
        for request in list(self.control.requests.values()):
            self.control.cancel(request, "the session ended")
        self.jobs.ended(self.foreground.shell, code)
        self.jobs.close_all()
        self.note("conn", "session_ended", exit_code=code)
        await self.changes.until(
            lambda: not (self.relay.display and self.relay.display.congested), 5
        )
        self.detach({"exit_code": code})
