"""The audit log for the page, read from its end and only as far as the page looks."""

import asyncio
import re
import time
from typing import NamedTuple

from conn.audit.entries import Entry, Joiner
from conn.audit.names import names
from conn.audit.read import LogReader
from conn.protocol.messages import Message
from conn.web.chart import prompt_of, start_of
from conn.web.rows import choices, row, searched_text, shown

PAGE_ENTRIES = 60
_SEARCH_SECONDS = 0.2
_FOLLOW_SECONDS = 0.25
# Records read between two turns of the loop, on which cards are waiting too.
_SLICE = 200


class Filter(NamedTuple):
    session: str = ""
    # "human", "conn", "agent" for any of them, or "agent:NAME".
    actor: str = ""
    verdict: str = ""
    search: str = ""
    # A bar of the chart: the prompts with this label in the last `days`.
    label: str = ""
    days: int = 7


class Timeline:
    def __init__(self, config_dir: str, wanted: Filter) -> None:
        self._wanted = wanted
        # An exit code is one term, and a whole one: "1" alone is in almost every row.
        terms = re.findall(r"(exit) +(\d+)(?!\S)|(\S+)", wanted.search.casefold())
        self._words = [word or f"{exit} {code} " for exit, code, word in terms]
        self._start = start_of(wanted.days)
        # Two, since following a rotation closes the file that the past is being read from.
        self._present, self._past = LogReader(config_dir), LogReader(config_dir)
        self._records = self._past.newest_first(self._start if wanted.label else None)
        self._joiner = Joiner()
        # A change to a row must not reach the page before the row itself does.
        self._turn = asyncio.Lock()

    def close(self) -> None:
        self._present.close()
        self._past.close()

    async def older(self) -> Message:
        """The next rows, newest first. A long search returns early, and `more` goes on."""
        rows: list[Message] = []
        deadline = time.monotonic() + _SEARCH_SECONDS
        async with self._turn:
            for count, record in enumerate(self._records, start=1):
                if (entry := self._joiner.older(record)) and self._passes(entry):
                    rows.append(row(entry))
                if len(rows) == PAGE_ENTRIES or time.monotonic() > deadline:
                    return {"rows": rows, "more": True}
                if count % _SLICE == 0:
                    await asyncio.sleep(0)
        return {"rows": rows, "more": False}

    async def newer(self) -> Message:
        """Once more is written: the rows that are new or changed, and those that match no more."""
        while not (added := self._present.added()):
            await asyncio.sleep(_FOLLOW_SECONDS)
        async with self._turn:
            changes = self._joiner.newer(added)
        passing = {after.position: after for _, after in changes if self._passes(after)}
        return {
            "rows": [row(entry) for entry in passing.values()],
            "gone": [old.position for old, _ in changes if old and old.position not in passing],
            "choices": choices((r.get("session") for r in added), (r.get("actor") for r in added)),
            "chart_changed": any(
                r.get("verdict") == "confirm" or r["action"] == "exec_withdrawn" for r in added
            ),
        }

    def _passes(self, entry: Entry) -> bool:
        wanted, record = self._wanted, entry.record
        if wanted.session and wanted.session != shown(record.get("session")):
            return False
        if wanted.verdict and wanted.verdict != record.get("verdict"):
            return False
        if wanted.actor:
            actor = shown(record.get("actor"))
            if wanted.actor not in (actor, actor.partition(":")[0]):
                return False
        if wanted.label:
            prompt = prompt_of(entry, self._start)
            if not prompt or prompt[0] != wanted.label:
                return False
        if not self._words:
            return True
        text = searched_text(entry, with_clock=":" in wanted.search) + " "
        return all(word in text for word in self._words)


def filter_choices(config_dir: str) -> Message:
    """Every session and agent in the log. It blocks, so call it off the loop."""
    found = names(config_dir)
    return choices(found["session"], found["actor"])
