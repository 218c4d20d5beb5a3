"""An entry of the log as a row of the Timeline: what the page draws, and what a search reads."""

from collections.abc import Iterable

from conn.audit.describe import actor_name, describe, has_failed, time_of
from conn.audit.entries import Entry
from conn.protocol.messages import Message
from conn.text import visible

_LONGEST_TEXT = 4000
_OWN_NAMES = {"human": "you", "conn": "Conn"}


def row(entry: Entry) -> Message:
    record, description = entry.record, describe(entry)
    written = time_of(record)
    return {part: shown(words) for part, words in description._asdict().items()} | {
        "text": "\n".join(map(visible, _clipped(description.text).split("\n"))),
        "position": entry.position,
        "id": shown(record.get("id")),
        "time": written and written.timestamp() * 1000,
        "session": shown(record.get("session")),
        "who": shown(_who(record.get("actor"))),
        "by_human": record.get("actor") == "human",
        "cwd": shown(record.get("cwd")),
        "failed": has_failed(entry),
    }


def searched_text(entry: Entry, with_clock: bool) -> str:
    """Every word of the row, uncut and in lower case. The time of day is slow to work out."""
    record, description = entry.record, describe(entry)
    words = (
        *description,
        description.label and f"{description.verdict}:",
        _who(record.get("actor")),
        str(record.get("session") or ""),
        str(record.get("cwd") or ""),
        f"{written:%H:%M:%S}" if with_clock and (written := time_of(record)) else "",
    )
    return visible(" ".join(words).replace("\n", " ")).casefold()


def choices(sessions: Iterable[object], actors: Iterable[object]) -> Message:
    """What the filters offer, each as its value and its name."""
    agents = (actor for actor in actors if str(actor).startswith("agent:"))
    return {
        "sessions": {shown(name): shown(name) for name in sessions if name},
        "agents": {shown(actor): shown(_who(actor)) for actor in agents},
    }


def shown(value: object) -> str:
    return visible(_clipped(str(value or "")))


def _who(actor: object) -> str:
    return _OWN_NAMES.get(str(actor)) or actor_name(str(actor or ""))


def _clipped(text: str) -> str:
    over = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}… {over:,} more characters in conn log" if over > 0 else text
