"""What an agent is told of its command, and when."""

import asyncio
from typing import TYPE_CHECKING

from conn.control.requests import State
from conn.host import views
from conn.host.jobs import Command
from conn.protocol.messages import Message

if TYPE_CHECKING:
    from conn.host.session import Session

HEAD_CHARACTERS, TAIL_CHARACTERS = 4_000, 8_000
PAGE_CHARACTERS = 30_000
# How long output must have stopped: at the prompt it started from, at anything else that
# seems to want input, and where there was no prompt to go by.
_AT_PROMPT, _AT_QUESTION, _WITHOUT_PROMPT = 0.05, 0.7, 1.2
_DECIDING = (State.CHECKING, State.APPROVED)
NOT_READ = "the program in front was not reading, so the line was taken back"
_WAIT = "call terminal_wait with this id"


async def wait_for(session: "Session", command: Command, seconds: float) -> Message:
    """The result once there is something to tell, or as it stands after `seconds`."""
    request, access = command.request, session.control.access

    await session.changes.until(lambda: has_news(session, command), seconds)
    await session.changes.until(lambda: request.state not in _DECIDING, 8)
    if command.failure:
        raise command.failure
    if request.state is State.CARRIED_OUT:
        access.require_reader(request.agent)
    result, foreground = _progress(session, command), session.foreground
    if command.cwd and command.cwd == foreground.cwd and foreground.at_prompt:
        command.cwd = await foreground.real_folder(command.cwd)
    output = await _text(command) if request.state is State.CARRIED_OUT else ""
    if result["status"] == "finished" and not (command.began or output):
        # For a comment or an empty line, the shell only repeats its last status.
        command.exit_code = 0
    return {
        "id": request.id,
        "label": request.judgement and request.judgement.label,
        "reason": None,
        "exit_code": command.exit_code,
        "output": _shortened(output),
        "cwd": command.cwd or command.line.place.cwd,
    } | result


def has_news(session: "Session", command: Command) -> bool:
    if command.request.state is not State.CARRIED_OUT:
        return not command.request.open
    return command.over or (not session.control.access.private and _stopped(session, command))


async def page(command: Command, start: int, count: int, search: str, column: int) -> Message:
    """Lines of the whole output, numbered from 1; with `search`, only those that hold it."""
    lines = (await _text(command)).split("\n")
    first = max(len(lines) + start, 0) if start < 0 else max(start - 1, 0)
    shown: list[str] = []
    room, wanted = PAGE_CHARACTERS, search.casefold()
    rest: Message = {"next_start": None}
    for index in range(first, len(lines)):
        if wanted not in lines[index].casefold():
            continue
        skipped = max(column, 0) if index == first else 0
        text = lines[index][skipped:]
        if len(shown) >= max(count, 1) or (shown and len(text) > room):
            rest = {"next_start": index + 1}
            break
        shown.append(f"{index + 1}: {text[:room]}" if search else text[:room])
        if len(text) > room:
            rest = {"next_start": index + 1, "next_column": skipped + room}
            break
        room -= len(text) + 1
    output = "\n".join(shown)
    return {"id": command.request.id, "output": output, "total_lines": len(lines), **rest}


def _stopped(session: "Session", command: Command) -> bool:
    """Whether a command that has not ended seems to have finished printing."""
    quiet, sent = session.relay.quiet_for, not command.line.place.verified
    if quiet < _AT_PROMPT or session.pty.unread:
        return False
    if sent and command.output.received and session.jobs.prompt_is_back(command):
        return True
    if command.reported == command.output.received or not command.output.received:
        return sent and not command.prompt.strip() and quiet > _WITHOUT_PROMPT
    if sent and not command.prompt.strip() and quiet > _WITHOUT_PROMPT:
        return True
    return quiet > _AT_QUESTION and _wants_input(session)


def _wants_input(session: "Session") -> bool:
    return session.relay.screen.alternate or session.foreground.shows_prompt


def _progress(session: "Session", command: Command) -> Message:
    request = command.request
    if request.open:
        place = command.line.place
        bound = "" if place.verified else f", as input for {place.name}, which is in front"
        return {"status": "pending", "reason": f"it waits for the user's decision{bound}; {_WAIT}"}
    if request.state is not State.CARRIED_OUT:
        return {"status": request.state.value, "reason": request.reason}
    if command.unread == "part":
        reason = "the program stopped reading in the middle of this text, so the rest was dropped"
        return {"status": "sent", "reason": reason}
    if command.unread == "all":
        return {"status": "cancelled", "reason": NOT_READ}
    if command.line.place.verified and command.over:
        if command.exit_code is not None:
            return {"status": "finished", "reason": _about_subshell(command)}
        if command.began:
            return {"status": "sent", "reason": "there is a new prompt, but no exit code was told"}
        return {"status": "finished", "reason": "the shell rejected the line without running it"}
    stopped = command.over or _stopped(session, command)
    command.reported = command.output.received if stopped else command.reported
    if not command.line.place.verified:
        return _sent(session, command, stopped)
    if not _wants_input(session):
        return {"status": "running", "reason": f"it has not ended; {_WAIT}"}
    if session.foreground.wants_more:
        advice = "the shell has not accepted the line: see `screen`, then call terminal_interrupt"
    elif session.pty.hides_input:
        advice = f"it seems to ask for a secret, which the user must type; {_WAIT}"
    else:
        advice = (
            "it seems to wait for input in a pager, at a question or at a prompt: see `screen`;"
            f" answer with terminal_type and terminal_send_key (q leaves a pager), or {_WAIT}"
        )
    return {"status": "running", "reason": advice, "screen": views.screen_text(session)}


def _about_subshell(command: Command) -> str | None:
    judgement = command.request.judgement
    if not (judgement and judgement.handling.subshell):
        return None
    return (
        f"because of `{judgement.handling.subshell}` it ran in a subshell, to spare the user's"
        " shell: the working directory lasts, but its variables and other settings did not, and"
        " `%1` names none of its jobs. To keep a variable, set it in a line without that"
    )


def _sent(session: "Session", command: Command, stopped: bool) -> Message:
    if stopped:
        session.control.command_ended(command.request.id)
    if session.relay.screen.alternate:
        reason = "a full-screen program is in front: trust `screen` over `output`"
        return {"status": "sent", "reason": reason, "screen": views.screen_text(session)}
    if command.over or session.jobs.prompt_is_back(command):
        return {"status": "sent", "reason": "there is no exit code outside a verified shell"}
    state = "the output has settled" if stopped else f"it may still be running; {_WAIT}"
    return {"status": "sent", "reason": state, "screen": views.screen_text(session)}


async def _text(command: Command) -> str:
    """The output without the echo before it and the prompt after it."""
    output = command.output
    text = output.text() if output.size < 65536 else await asyncio.to_thread(output.text)
    if command.began:
        return text.rstrip("\n")
    lines = _without_echo(text.split("\n"), command)
    prompt, last = command.prompt.strip(), lines.pop().rstrip() if lines else ""
    # Output that lacks a last newline runs into the prompt.
    if not prompt or last.endswith(prompt) or not last.endswith(prompt[-1]):
        lines.append(last.removesuffix(prompt))
    return "\n".join(lines).rstrip("\n")


def _without_echo(lines: list[str], command: Command) -> list[str]:
    if command.typed or command.inserted:
        return lines[1:] if len(lines) > 1 else lines
    for sent in command.line.text.split("\n"):
        # A line editor may break its echo where the screen wraps.
        wanted, echoed = "".join(sent.split()), ""
        for count, line in enumerate(lines, 1):
            echoed += "".join(line.split())
            if wanted in echoed:
                lines = lines[count:]
                break
            if len(echoed) > len(wanted) + len(command.prompt):
                break
    return lines


def _shortened(text: str) -> str:
    if len(text) <= HEAD_CHARACTERS + TAIL_CHARACTERS:
        return text
    head, tail = text[:HEAD_CHARACTERS], text[-TAIL_CHARACTERS:]
    head, tail = head.rpartition("\n")[0] or head, tail.partition("\n")[2] or tail
    first, last = head.count("\n") + 2, text.count("\n") - tail.count("\n")
    left_out = f"lines {first}-{last}" if first <= last else "part of a long line"
    return f"{head}\n[{left_out} left out: read or search with terminal_output]\n{tail}"
