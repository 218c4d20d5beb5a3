"""The audit log for the page, read from its end and only as far as the page looks."""

import asyncio
import time
from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from conn.audit.describe import COMMAND_ACTIONS, actor_name, describe, time_of
from conn.audit.read import LogReader, Record
from conn.protocol.messages import Message
from conn.text import visible

PAGE_ENTRIES = 60
# The chart looks no further back than this, and says so.
CHART_RECORDS = 200_000
_SEARCH_SECONDS = 0.2
_FOLLOW_SECONDS = 0.25
# Records read between two turns of the loop, on which cards are waiting too.
_SLICE = 200
_LONGEST_TEXT = 4000
_SEARCHED = ("cmd", "intent", "label", "cwd", "actor", "session", "outcome")


class Filter(NamedTuple):
    session: str = ""
    # "agent", "human" or "conn".
    actor: str = ""
    verdict: str = ""
    label: str = ""
    search: str = ""

    def passes(self, record: Record) -> bool:
        for field in ("session", "verdict", "label"):
            if (wanted := getattr(self, field)) and wanted != visible(str(record.get(field))):
                return False
        if self.actor and self.actor != str(record.get("actor")).partition(":")[0]:
            return False
        if not self.search:
            return True
        outcome, text, _ = describe(record)
        fields = (outcome, text, *(str(record.get(field) or "") for field in _SEARCHED))
        held = "\n".join(fields).casefold()
        return all(word in held for word in self.search.casefold().split())


class Timeline:
    def __init__(self, config_dir: str, wanted: Filter) -> None:
        self._wanted = wanted
        # Two, since following a rotation closes the file that the past is being read from.
        self._present, self._past = LogReader(config_dir), LogReader(config_dir)
        self._records = self._past.newest_first()
        self._ends: dict[str, Record] = {}

    def close(self) -> None:
        self._present.close()
        self._past.close()

    async def older(self) -> Message:
        """The next entries, newest first. A long search returns early, and `more` goes on."""
        entries: list[Message] = []
        deadline = time.monotonic() + _SEARCH_SECONDS
        for count, record in enumerate(self._records, start=1):
            if record["action"] == "exec_end":
                self._ends[_key(record)] = record
            else:
                is_command = record["action"] in COMMAND_ACTIONS
                end = self._ends.pop(_key(record), None) if is_command else None
                if self._wanted.passes(record):
                    entries.append(_entry(record, end))
            if len(entries) == PAGE_ENTRIES or time.monotonic() > deadline:
                return {"entries": entries, "more": True}
            if count % _SLICE == 0:
                await asyncio.sleep(0)
        return {"entries": entries, "more": False}

    async def newer(self) -> Message:
        """What has been written since, oldest first, once there is any."""
        while not (added := self._present.added()):
            await asyncio.sleep(_FOLLOW_SECONDS)
        ends = [record for record in added if record["action"] == "exec_end"]
        others = [record for record in added if record["action"] != "exec_end"]
        return {
            "entries": [_entry(record, None) for record in others if self._wanted.passes(record)],
            "ends": {_key(record): _ending(record) for record in ends},
            "prompted": any(map(_answer, others)),
        }


async def prompts(config_dir: str, days: int) -> Message:
    """How often each label asked in the last days, and what the answers were."""
    start = datetime.now(UTC) - timedelta(days=days)
    answers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    count = 0
    with LogReader(config_dir) as reader:
        for count, record in enumerate(islice(reader.newest_first(), CHART_RECORDS), start=1):
            if (written := time_of(record)) and written < start:
                break
            if answer := _answer(record):
                answers[_shown(record.get("label"))][answer] += 1
            if count % _SLICE == 0:
                await asyncio.sleep(0)
    ranked = sorted(answers.items(), key=lambda item: (-item[1].total(), item[0]))
    return {
        "labels": [{"label": label, "answers": counts} for label, counts in ranked],
        "only_last": CHART_RECORDS if count == CHART_RECORDS else None,
    }


def _answer(record: Record) -> str | None:
    """For a line that the policy put to the person, how that ended."""
    if record.get("verdict") != "confirm" or not record.get("label"):
        return None
    match record["action"], record.get("outcome"), record.get("decided_by"):
        case "exec", "ran", "human":
            return "approved"
        case "exec", "refused", _:
            return "refused"
        case ("exec", "expired" | "cancelled", _) | ("hook", "asked", _):
            return "unknown"
    return None


def _entry(record: Record, end: Record | None) -> Message:
    outcome, text, _ = describe(record)
    written = time_of(record)
    entry = {
        "time": written and written.timestamp() * 1000,
        "session": _shown(record.get("session")),
        "actor": _shown(actor_name(record)),
        "by_human": record.get("actor") == "human",
        "outcome": _shown(outcome),
        "text": "\n".join(map(visible, _clipped(text).split("\n"))),
    }
    if record["action"] not in COMMAND_ACTIONS:
        return entry
    fields = ("intent", "verdict", "label", "decided_by", "cwd")
    return entry | {
        **{field: _shown(record.get(field)) for field in fields},
        "key": _key(record),
        "hook": record["action"] == "hook",
        "end": end and _ending(end),
    }


def _ending(end: Record) -> Message:
    code, seconds = end.get("exit_code"), end.get("duration")
    return {
        "exit_code": code if isinstance(code, int) else None,
        "seconds": seconds if isinstance(seconds, int | float) and 0 <= seconds < 1e9 else 0,
    }


def _key(record: Record) -> str:
    return f"{record.get('session')}/{record.get('id')}"


def _shown(value: object) -> str:
    return visible(_clipped(str(value or "")))


def _clipped(text: str) -> str:
    over = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}… {over:,} more characters in conn log" if over > 0 else text
