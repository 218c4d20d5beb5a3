"""How each client describes a shell command to its pre-tool hook, and how it is answered."""

import json
import os
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Event = dict[str, Any]
Decision = Literal["ask", "deny"]


class BadEvent(Exception):
    """The hook's input is not what the client is known to send."""


class Call(NamedTuple):
    line: str
    cwd: str


class Dialect(NamedTuple):
    event: str
    # The tools that run shell commands; none where the event is for such commands alone. The
    # first is the shell tool proper. The others also have uses that need no command.
    tools: tuple[str, ...]
    # The event's field that holds the tool's arguments; None where they stand in the event itself.
    arguments: str | None
    answer: Callable[[Decision, str], Event]
    can_ask: bool
    # Silence leaves the client's own permissions in force; an explicit "allow" would lift them.
    passing: Event | None = None
    # The argument with which the agent may choose another working directory.
    directory: str | None = None
    # Options with which the client runs headless and would wait for ever for an answer.
    headless: tuple[str, ...] = ()
    # Whether the agent is shown what a failing hook wrote to stderr.
    shows_errors: bool = True
    # False where the event names the session's folder, though the command may run in another.
    tells_folder: bool = True


def _flat(decision: Decision, reason: str) -> Event:
    return {"permissionDecision": decision, "permissionDecisionReason": reason}


def _nested(decision: Decision, reason: str) -> Event:
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **_flat(decision, reason)}}


def _gemini(decision: Decision, reason: str) -> Event:
    shown = {"systemMessage": reason} if decision == "ask" else {}
    return {"decision": decision, "reason": reason, **shown}


def _cursor(decision: Decision, reason: str) -> Event:
    return {"permission": decision, "user_message": reason, "agent_message": reason}


DIALECTS = {
    "claude": Dialect("PreToolUse", ("Bash", "Monitor"), "tool_input", _nested, can_ask=True),
    # Codex runs a command whose hook says "ask", and leaves a call's `workdir` out of the event.
    "codex": Dialect(
        "PreToolUse", ("Bash",), "tool_input", _nested, can_ask=False, tells_folder=False
    ),
    "gemini": Dialect(
        "BeforeTool",
        ("run_shell_command",),
        "tool_input",
        _gemini,
        can_ask=True,
        directory="dir_path",
        headless=("-p", "--prompt"),
    ),
    # Cursor does not ask in every mode, and takes silence for a failure.
    "cursor": Dialect(
        "beforeShellExecution", (), None, _cursor, can_ask=False, passing={"permission": "allow"}
    ),
    "copilot": Dialect(
        "preToolUse", ("bash",), "toolArgs", _flat, can_ask=True, shows_errors=False
    ),
}


def shell_call(dialect: Dialect, data: bytes) -> Call | None:
    """The command in an event, or None when the event is about something else."""
    event = _object(data, "the event")
    tool = _text(event, "tool_name") or _text(event, "toolName")
    if not _is_about_a_shell(dialect, event, tool):
        if any(_is_about_a_shell(other, event, tool) for other in DIALECTS.values()):
            raise BadEvent("it is another client's; mend the hook with `conn setup --hook`")
        return None
    arguments = event
    if dialect.arguments:
        arguments = _object(event.get(dialect.arguments), repr(dialect.arguments))
    if tool in dialect.tools[1:] and "command" not in arguments:
        return None
    if not isinstance(arguments.get("command"), str):
        raise BadEvent("the event has no 'command' text")
    cwd = _text(event, "cwd") or _workspace(event)
    if dialect.directory:
        cwd = os.path.join(cwd, _text(arguments, dialect.directory))
    return Call(arguments["command"], os.path.abspath(cwd))


def _is_about_a_shell(dialect: Dialect, event: Event, tool: str) -> bool:
    named = _text(event, "hook_event_name").lower()
    return named in ("", dialect.event.lower()) and (not tool or tool in dialect.tools)


def _object(value: object, what: str) -> Event:
    """A JSON object, given as itself or as its text."""
    if isinstance(value, str | bytes):
        try:
            value = json.loads(value)
        except ValueError as error:
            raise BadEvent(f"{what} is not JSON ({error})") from None
    if not isinstance(value, dict):
        raise BadEvent(f"{what} is missing or is not a JSON object")
    return value


def _text(fields: Event, name: str) -> str:
    value = fields.get(name)
    if not isinstance(value, str | None):
        raise BadEvent(f"{name!r} is not text")
    return value or ""


def _workspace(event: Event) -> str:
    """Cursor sends an empty `cwd` for the top of the project."""
    match event.get("workspace_roots"):
        case [str(root), *_]:
            return root
    return ""
