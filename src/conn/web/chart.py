"""Prompts by label: which entries the chart counts, and how often each answer was given."""

from collections import Counter, defaultdict
from datetime import UTC, datetime, timedelta

from conn.audit.describe import describe, is_since
from conn.audit.entries import Entry, Joiner
from conn.audit.read import LogReader
from conn.protocol.messages import Message
from conn.web.rows import shown

_ANSWERS = {
    "approved": "approved",
    "refused": "refused",
    "withdrawn": "withdrawn",
    "expired": "unknown",
    "cancelled": "unknown",
    "asked": "unknown",
}


def start_of(days: int) -> datetime:
    return datetime.now(UTC) - timedelta(days=days)


def prompt_of(entry: Entry, start: datetime) -> tuple[str, str] | None:
    """For a line that the policy has put to the person since `start`, its label and answer."""
    record = entry.record
    if record.get("verdict") != "confirm" or not record.get("label"):
        return None
    # Nobody was asked about a line that a session allow let through, whatever became of it.
    if record.get("outcome") == "ran" and record.get("decided_by") != "human":
        return None
    answer = _ANSWERS.get(describe(entry).outcome)
    return (shown(record["label"]), answer) if answer and is_since(record, start) else None


def prompts(config_dir: str, days: int) -> Message:
    """How often each label asked in the last days. It blocks, so call it off the loop."""
    start, joiner = start_of(days), Joiner()
    answers: defaultdict[str, Counter[str]] = defaultdict(Counter)
    with LogReader(config_dir) as reader:
        for record in reader.newest_first(start, holding=rb'"confirm"|"exec_withdrawn"'):
            if (entry := joiner.older(record)) and (prompt := prompt_of(entry, start)):
                label, answer = prompt
                answers[label][answer] += 1
    ranked = sorted(answers.items(), key=lambda item: (-item[1].total(), item[0]))
    return {"labels": [{"label": label, "answers": counts} for label, counts in ranked]}
