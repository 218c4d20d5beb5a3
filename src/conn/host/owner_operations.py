"""What the owner socket offers: to `conn`, `conn attach`, `conn ls` and the console."""

import asyncio
import base64
import hashlib
import os

from conn.control.access import Mode
from conn.control.owner import Decision
from conn.control.refusal import Refusal
from conn.control.requests import State
from conn.host import views
from conn.host.attachment import Attachment, Preferences
from conn.host.dialogs import MAX_REASON
from conn.host.gate import READ_SECONDS
from conn.host.results import NOT_READ
from conn.host.server import Caller, operation
from conn.protocol.messages import Message, encode
from conn.text import visible

LONG_POLL_SECONDS = 25
_FRAME_SECONDS = 0.1
# Large screens get fewer frames, so that reading them takes about a tenth of the host's time.
_CELLS_A_SECOND = 40_000


@operation()
async def attach(
    caller: Caller, status: bool = True, colour: bool = True, menu_key: str = "CTRL_]"
) -> Message:
    """Use the terminal that came with this call until it detaches or the shell ends."""
    if caller.lent_fd is None or not os.isatty(caller.lent_fd):
        raise Refusal("no_terminal", "pass a terminal's descriptor along with this call")
    attachment = Attachment(caller.lent_fd, Preferences(status, colour, menu_key))
    try:
        caller.session.attach(attachment)
        return await asyncio.shield(attachment.ended)
    finally:
        if not attachment.ended.done():
            caller.session.detach()


@operation()
def resize(caller: Caller) -> None:
    caller.session.resize_soon()


@operation()
def status(caller: Caller) -> Message:
    return views.status(caller.session)


@operation()
async def watch(caller: Caller, since: str = "") -> Message:
    """The status and the waiting cards, once they differ from those whose `version` is given."""
    session = caller.session

    def version() -> str:
        shown = [views.status(session), [(r.id, r.revision) for r in session.control.pending]]
        return hashlib.sha256(encode({"shown": shown})).hexdigest()[:16]

    await session.changes.until(lambda: version() != since, LONG_POLL_SECONDS, poll=0.5)
    cards = [views.card(session, request) for request in session.control.pending]
    return {"version": version(), "status": views.status(session), "cards": cards}


@operation()
async def screen(caller: Caller, since: int = -1) -> Message:
    """The screen in colour once it has changed, at most ten times a second."""
    session = caller.session
    if since >= 0:
        cells = session.relay.screen.rows * session.relay.screen.columns
        await asyncio.sleep(max(_FRAME_SECONDS, cells / _CELLS_A_SECOND))
    await session.changes.until(
        lambda: session.relay.version != since, LONG_POLL_SECONDS, _FRAME_SECONDS
    )
    return await views.styled_screen(session)


@operation()
def policy(caller: Caller) -> Message:
    """The last good policy file, which outlives a bad edit."""
    return {"content": base64.b64encode(caller.session.policy.content).decode()}


@operation()
async def decide(
    caller: Caller, id: str, decision: Decision, reason: str = "", revision: int | None = None
) -> Message:
    """Answer a card, and tell what came of it: an approved line is checked again before it runs."""
    session = caller.session
    request = session.owner.decide(id, decision, " ".join(reason.split())[:MAX_REASON], revision)
    command = session.jobs.commands.get(id)
    await session.changes.until(lambda: request.state is not State.APPROVED)
    if request.state is State.PENDING:
        return {"outcome": "asked_again", "reason": "its targets have changed"}
    if command and request.state is State.CARRIED_OUT and not command.line.place.verified:
        await session.changes.until(
            lambda: command.over or (command.output.received and not session.pty.unread),
            READ_SECONDS + 0.2,
        )
        if command.unread == "all":
            return {"outcome": "cancelled", "reason": NOT_READ}
    return {"outcome": request.state.value, "reason": request.reason and visible(request.reason)}


@operation()
def set_mode(caller: Caller, mode: Mode) -> None:
    caller.session.owner.set_mode(mode)


@operation()
def set_privacy(caller: Caller, on: bool, clear: bool | None = None) -> None:
    """When it ends with no word on `clear`, the terminal makes the offer."""
    caller.session.set_privacy(on, clear)


@operation()
def set_sharing(caller: Caller, on: bool) -> None:
    caller.session.owner.set_sharing(on)


@operation()
def admit(caller: Caller, connection: str) -> None:
    caller.session.owner.admit(connection)


@operation()
def remove_participant(caller: Caller, connection: str) -> None:
    caller.session.owner.remove(connection)


@operation()
def revoke_allow(caller: Caller, label: str) -> None:
    caller.session.owner.revoke_allow(label)


@operation()
def take_control(caller: Caller) -> None:
    caller.session.owner.take_control()


@operation()
def hand_back(caller: Caller) -> None:
    caller.session.owner.hand_back()


@operation()
def start_reduction(caller: Caller, connection: str, posix: bool, acknowledged: bool) -> None:
    caller.session.owner.start_reduction(connection, posix=posix, acknowledged=acknowledged)


@operation()
def stop_reduction(caller: Caller) -> None:
    caller.session.owner.stop_reduction()
