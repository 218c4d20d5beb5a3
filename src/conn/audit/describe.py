"""A record in words. Nothing here is safe to print yet: it holds what agents wrote."""

import json
from datetime import datetime
from typing import NamedTuple

from conn.audit.read import Record

COMMON_FIELDS = ("v", "ts", "session", "actor", "action")
# Identifiers join records for programs, and tell a person nothing.
_IDENTIFIERS = ("id", "connection", "grant", "context_revision")
COMMAND_ACTIONS = ("exec", "human_exec", "hook")

_DECIDERS = {
    "session_allow": "allowed for the session",
    "reduction": "environment checks reduced",
}


# Events whose names would mislead a person: the review is what stops when the first one starts.
_EVENTS = {
    "environment_review_started": "environment checks reduced",
    "environment_review_ended": "environment checks restored",
}


class Description(NamedTuple):
    # One word for a command ("ran", "denied"); empty for any other event.
    outcome: str
    text: str
    details: tuple[str, ...] = ()


def time_of(record: Record) -> datetime | None:
    try:
        return datetime.fromisoformat(str(record.get("ts"))).astimezone()
    except ValueError:
        return None


def actor_name(record: Record) -> str:
    actor = str(record.get("actor"))
    # The prefix stays where an agent has named itself after one of the other two actors.
    return actor if actor in ("agent:human", "agent:conn") else actor.removeprefix("agent:")


def describe(record: Record, end: Record | None = None) -> Description:
    """`end` is the command's `exec_end` record, if it has one."""
    action = record["action"]
    if action == "exec_end":
        return Description("ended", _ending(record))
    if action not in COMMAND_ACTIONS:
        fields = {k: v for k, v in record.items() if k not in COMMON_FIELDS + _IDENTIFIERS}
        listed = " ".join(f"{k}={_plain(v)}" for k, v in fields.items() if v is not None)
        event = _EVENTS.get(action) or action.replace("_", " ")
        return Description("", f"{event}: {listed}" if listed else event)
    outcome = str(record.get("outcome", "ran"))
    decider = str(record.get("decided_by"))
    details = (
        f'"{record["intent"]}"' if record.get("intent") else None,
        record.get("label"),
        _DECIDERS.get(decider),
        "its own shell tool" if action == "hook" else None,
        _ending(end) if end and _is_notable(end) else None,
    )
    return Description(
        "approved" if (outcome, decider) == ("ran", "human") else outcome,
        str(record.get("cmd") or "(line not known)"),
        tuple(str(detail) for detail in details if detail),
    )


def _is_notable(end: Record) -> bool:
    return end.get("exit_code") != 0 or _seconds(end) >= 1


def _seconds(end: Record) -> float:
    duration = end.get("duration")
    return duration if isinstance(duration, int | float) else 0


def _ending(end: Record) -> str:
    code = "exit code unknown" if end.get("exit_code") is None else f"exit {end['exit_code']}"
    return f"{code} after {_seconds(end):.1f} s" if _seconds(end) >= 1 else code


def _plain(value: object) -> str:
    if isinstance(value, str) and value and " " not in value:
        return value
    return json.dumps(value, ensure_ascii=False)
