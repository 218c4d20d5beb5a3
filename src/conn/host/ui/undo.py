"""The menu's Undo: what taking back the last agent command would do, and doing it."""

import asyncio
import threading
from collections.abc import Callable, Sequence

from conn.audit.describe import actor_name
from conn.host.changes import Changes
from conn.host.notices import Notices
from conn.host.pane.foreground import Foreground
from conn.host.startup import Setup
from conn.host.ui.panel import CLOSING_KEYS, Panel
from conn.terminal.drawing import FRAME, Row, Span, box, key_hints, wrap
from conn.terminal.keys import Key
from conn.undo import wording
from conn.undo.answers import File, Outcome
from conn.undo.client import Undo

_STYLES = {"restore": "green", "remove": "red", "leave": "yellow"}
_MOST_FILES = 12
_NOTHING = "No agent command is left to undo here."


class UndoPanel(Panel):
    def __init__(
        self,
        setup: Setup,
        changes: Changes,
        notices: Notices,
        foreground: Foreground,
        own_commands: Sequence[str],
    ) -> None:
        """`own_commands` are this session's, which count wherever they ran."""
        self._undo, self._session = Undo(setup.spec.config_dir), setup.name
        self._changes, self._notices = changes, notices
        self._cwd, self._own_commands = foreground.cwd or setup.cwd, list(own_commands)
        self._force = False
        # None while it is being worked out. No key but Esc counts until it has been drawn.
        self._preview: Outcome | None = None
        self._drawn = False
        self._in_background(self._preview_of_last, self._show)

    def rows(self, width: int, height: int) -> list[Row]:
        preview, inner = self._preview, width - FRAME
        self._drawn = preview is not None
        if preview is None or not preview.records:
            said = (
                "Looking…"
                if preview is None
                else preview.error or " ".join(preview.cautions) or _NOTHING
            )
            body = [*wrap([Span(said)], inner), [], *key_hints([("Esc", "close")], inner)]
            return box("Undo", "", body, width, "cyan")
        record = preview.records[0]
        notes = [*preview.cautions, preview.error]
        ending = [
            row for note in filter(None, notes) for row in wrap([Span(note, "yellow")], inner)
        ]
        ending += [[], *key_hints([*self._keys(preview), ("Esc", "close")], inner)]
        room = min(max(height - len(ending) - 3, 2), _MOST_FILES)
        files = [*preview.left, *preview.taken]
        shown = files if len(files) <= room else files[: room - 1]
        body = [[Span(wording.subject(record), "bold")], *map(self._row, shown)]
        if more := len(files) - len(shown):
            body.append([Span(f"and {more:,} more, which `conn diff {record.id}` shows", "dim")])
        if not files:
            body.append([Span("All is already as it was before.")])
        corner = f"{actor_name(record.actor)} · {wording.ago(record.ended)}"
        return box("Undo", corner, body + ending, width, "cyan")

    def press(self, key: Key) -> Panel | None:
        preview = self._preview
        if key.name in (*CLOSING_KEYS, "n"):
            return None
        if not (preview and self._drawn and key.name in dict(self._keys(preview))):
            return self
        ids = [record.id for record in preview.records]
        if key.name == "f":
            self._force, self._preview, self._drawn = True, None, False
            self._in_background(lambda: self._undo.preview(ids, force=True), self._show)
            return self
        self._in_background(lambda: self._undo.undo(ids, self._force, self._session), self._tell)
        return None

    def _keys(self, preview: Outcome) -> list[tuple[str, str]]:
        can_undo = preview.records and not preview.error and (preview.taken or not preview.left)
        can_force = any(file.forceable for file in preview.left) and not self._force
        return [("y", "undo")] * bool(can_undo) + [("f", "include what changed since")] * can_force

    def _row(self, file: File) -> Row:
        why = [Span(f"  {file.why}", "yellow")] if file.why else []
        path = Span(wording.short(file.path, self._cwd))
        return [Span(f"{file.action:<9}", _STYLES[file.action]), path, *why]

    def _preview_of_last(self) -> Outcome:
        here, own = self._undo.history(self._cwd), self._undo.find(self._own_commands)
        commands = [r for r in here.records + own.records if r.kind == "command" and r.is_open()]
        last = max(commands, key=lambda record: record.ended, default=None)
        preview = self._undo.preview([last.id]) if last else Outcome(error=here.error)
        return preview._replace(cautions=(*preview.cautions, *wording.unfinished(here.records)))

    def _show(self, preview: Outcome) -> None:
        self._preview = preview
        self._changes.notify()

    def _tell(self, outcome: Outcome) -> None:
        way_back = " `conn redo` takes that back." * bool(outcome.taken and not outcome.error)
        self._notices.warn(wording.result(outcome, "Undone") + way_back)

    def _in_background(self, work: Callable[[], Outcome], then: Callable[[Outcome], None]) -> None:
        loop = asyncio.get_running_loop()
        threading.Thread(
            target=lambda: loop.call_soon_threadsafe(then, work()), daemon=True
        ).start()
