"""The session as plain data, for the terminal's panels, the console and agents."""

import asyncio
import math
import os
import time
from typing import TYPE_CHECKING

from conn.control.access import Agent, Mode
from conn.control.requests import REQUEST_SECONDS, Kind, Line, Request
from conn.policy.verdict import Segment, Target
from conn.protocol.messages import Message
from conn.terminal import picture
from conn.text import visible

if TYPE_CHECKING:
    from conn.host.session import Session

REDUCTION_WARNING = (
    "Conn cannot see which machine or program receives a line here, and a nested login can change"
    " that unnoticed. For 15 minutes this one connection may run simple read-only queries, such"
    " as ls, cat and grep, with no card. Everything else is still reviewed."
)
REDUCTION_ACKNOWLEDGEMENT = "I will check the execution target myself"
_QUESTION_SHOWN = 200


def status(session: "Session") -> Message:
    control, place = session.control, session.foreground.place()
    access, lease, reduction = control.access, control.lease, control.reduction
    return {
        "name": session.name,
        "id": session.id,
        "pid": session.pty.pid,
        "host_pid": os.getpid(),
        "hooked": bool(session.foreground.prompts),
        "attached": session.relay.display is not None,
        "mode": access.mode.value,
        "private": access.private,
        "sharing": access.sharing,
        "verified": place.verified,
        "program": visible(place.name),
        "cwd": visible(session.foreground.cwd or session.cwd),
        "dialect": session.dialect,
        "controller": lease and _participant(lease.holder),
        "kept_by_human": control.kept_by_human,
        "participants": [_participant(agent) for agent in access.agents.values()],
        "allows": sorted(control.allows),
        "waiting": [title(session, request) for request in control.pending],
        "reduction": reduction
        and {
            **_participant(reduction.agent),
            "seconds_left": max(math.ceil(reduction.expires - control.clock()), 0),
        },
        "policy_error": session.policy.error,
    }


def snapshot(session: "Session", reader: Agent) -> Message:
    control, screen = session.control, session.relay.shared_screen()
    holder = control.lease and control.lease.holder
    column, row = screen.cursor
    place = session.foreground.place()
    return {
        "session": session.name,
        "screen": screen_text(session),
        "cursor": {"row": row, "column": column},
        "size": {"rows": screen.rows, "columns": screen.columns},
        "mode": control.access.mode.value,
        "control": "you" if holder is reader else holder.actor if holder else "human",
        "verified": place.verified,
        "program": place.name,
        "cwd": place.cwd,
    }


def screen_text(session: "Session") -> list[str]:
    """The rows that an agent may read, down to the last with text or the cursor."""
    screen = session.relay.shared_screen()
    rows = screen.text()
    while len(rows) > screen.cursor[1] + 1 and not rows[-1]:
        rows.pop()
    return rows


async def styled_screen(session: "Session") -> Message:
    """The screen as agents may see it, in colour for the console, as rows of `[text, style]` runs.

    Keys and output pass between its rows. If that tears the picture, `version` is already old.
    """
    screen, version = session.relay.shared_screen(), session.relay.version
    access = session.control.access
    rows: list[list[list[object]]] = []
    while len(rows) < screen.rows and not access.private:
        rows.append(picture.row(screen, len(rows)))
        await asyncio.sleep(0)
    column, row = screen.cursor
    shown = not access.private
    return {
        "version": version,
        "private": access.private,
        "columns": screen.columns,
        "cursor": {"row": row, "column": column} if screen.mode(25) and shown else None,
        "rows": rows if shown else [],
    }


def title(session: "Session", request: Request) -> str:
    if request.line is None:
        return visible(f"{request.agent.name} asks to join")
    if request.kind is Kind.HANDOVER:
        return visible(f"hand over {request.line.place.name}")
    if request.judgement and request.judgement.verdict == "confirm":
        return visible(request.judgement.label or "needs approval")
    if request.reviews_environment:
        return "unverified environment"
    return "proposal" if session.control.access.mode is Mode.COPILOT else "needs approval"


def card(session: "Session", request: Request) -> Message:
    """Everything that a card shows. All of its text is safe to draw."""
    proposal = request.kind is Kind.COMMAND and session.control.access.mode is Mode.COPILOT
    segments = request.judgement.segments if request.judgement else ()
    command = request.line if request.kind is Kind.COMMAND else None
    unchecked = request.reviews_environment
    return {
        "id": request.id,
        "revision": request.revision,
        "opened": round(time.time() - (session.control.clock() - request.opened), 3),
        "kind": "proposal" if proposal else request.kind.value,
        "title": title(session, request),
        "risky": bool(request.judgement and request.judgement.verdict == "confirm"),
        **_participant(request.agent),
        "question": _question(session, request),
        "intent": visible(request.intent),
        "environment": _environment(command) if command and unchecked else None,
        "targets": [
            target_view(target, unchecked)
            for target in dict.fromkeys(t for segment in segments for t in segment.targets)
        ],
        "segments": [segment_view(segment) for segment in segments],
        "line": [visible(row) for row in request.text.split("\n")] if command else [],
        "cwd": visible(command.place.cwd) if command and command.place.cwd else None,
        "can_allow": request.allowable_label is not None,
        "can_reduce": unchecked and not session.control.reduction,
        "seconds_left": math.ceil(request.opened + REQUEST_SECONDS - session.control.clock()),
    }


def _participant(agent: Agent) -> Message:
    return {"agent": visible(agent.name), "connection": agent.id, "standing": agent.standing.value}


def _question(session: "Session", request: Request) -> str | None:
    if request.kind is Kind.COMMAND:
        return None
    if request.line is None:
        may = {
            Mode.OBSERVE: "read this terminal",
            Mode.COPILOT: "read this terminal and propose commands",
            Mode.AUTOPILOT: "read this terminal and run the commands that your policy allows",
        }[session.control.access.mode]
        return visible(f"A new connection calls itself {request.agent.name}. It could {may}.")
    line = request.line
    deed = "interrupt" if line.key == "CTRL_C" else "type into"
    first = f" It would start with: {line.text or line.key}" if line.key != "CTRL_C" else ""
    asks = f" The screen shows {_quoted(line.question)}." if line.question else ""
    return visible(
        f"{request.agent.name} wants to {deed} {line.place.name}, which it did not start.{asks}"
        f" You are asked once for this job; each ENTER is still reviewed.{first}"
    )


def _environment(line: Line) -> str:
    said = f"{line.place.name} is in front, so Conn cannot verify where this runs."
    if line.question:
        said += f" The line answers {_quoted(line.question)}."
    if line.key != "ENTER":
        said += f" The agent presses {line.key}, which can run a shell's line."
    if line.in_doubt:
        said += " The line may not be as shown: compare it with the screen."
    elif line.read_back:
        said += " The line was read from the screen."
    return visible(said)


def _quoted(question: str) -> str:
    """Its end says most."""
    return f"“{'…' * (len(question) > _QUESTION_SHOWN)}{question[-_QUESTION_SHOWN:].strip()}”"


def segment_view(segment: Segment) -> Message:
    return {
        "text": visible(segment.text),
        "verdict": segment.verdict,
        "label": segment.label and visible(segment.label),
        "notes": [visible(note) for note in segment.notes],
    }


def target_view(target: Target, unchecked: bool) -> Message:
    if unchecked or target.exists is None:
        facts = ["not checked"]
    else:
        facts = ["exists" if target.exists else "does not exist"]
    if target.git_repo:
        facts.append("git repository")
    if target.entries is not None:
        count = f"{target.entries:,}{'+' * target.entries_capped}"
        facts.append(f"{count} {'entry' if count == '1' else 'entries'}")
    return {
        "path": visible(target.path),
        "effect": target.effect,
        "facts": facts,
        "losses": [visible(loss) for loss in target.losses] + ["protected"] * target.protected,
    }
