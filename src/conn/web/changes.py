"""What a command did to files, and taking it back, for the Timeline."""

import asyncio

from conn.protocol.messages import CallError, Message
from conn.text import visible
from conn.undo import wording
from conn.undo.answers import File, Outcome, Record
from conn.undo.client import Undo

MOST_FILES, MOST_ROWS, LONGEST_ROW = 200, 2000, 1000


class Changes:
    def __init__(self, config_dir: str) -> None:
        self._undo = Undo(config_dir)

    async def show(self, id: str) -> Message:
        return await asyncio.to_thread(self._show, str(id))

    async def take_back(self, id: str, force: bool, preview: bool) -> Message:
        """`id` is a command's, or for a redo that of its undo."""
        return await asyncio.to_thread(self._take_back, str(id), force is True, preview)

    def _show(self, id: str) -> Message:
        record, diff = self._record(id), self._undo.diff(id)
        undos = [r for r in self._undo.history(record.cwd).records if r.kind == "undo"]
        return {
            "state": record.state,
            "undone_by": next((r.id for r in undos if r.took_back == (id,) and r.is_open()), None),
            **_listed(self._undo.files(id), record.cwd),
            "diff": [(kind, _cut(row)) for kind, row in wording.diff_rows(diff[:MOST_ROWS])],
            "more_rows": max(len(diff) - MOST_ROWS, 0),
        }

    def _take_back(self, id: str, force: bool, preview: bool) -> Message:
        record = self._record(id)
        commands = self._undo.find(record.took_back).records or [record]
        outcome: Outcome = (self._undo.preview if preview else self._undo.undo)([id], force)
        return {
            **_listed([*outcome.left, *outcome.taken], commands[0].cwd),
            "taken": len(outcome.taken),
            "left": len(outcome.left),
            "forceable": any(file.forceable for file in outcome.left),
            "cautions": list(map(visible, outcome.cautions)),
            "error": visible(outcome.error),
            "said": wording.result(outcome, "Redone" if record.kind == "undo" else "Undone"),
        }

    def _record(self, id: str) -> Record:
        records, error = self._undo.find([id])
        if not records:
            raise CallError("not_saved", visible(error) or "These changes are no longer saved.")
        return records[0]


def _listed(files: list[File], cwd: str) -> Message:
    shown = [(f.action, wording.short(f.path, cwd), visible(f.why)) for f in files[:MOST_FILES]]
    return {"files": shown, "more_files": len(files) - len(shown)}


def _cut(row: str) -> str:
    return row[:LONGEST_ROW] + "…" * (len(row) > LONGEST_ROW)
