"""Asking the line editor, but only at a verified prompt and while nobody is typing."""

from collections.abc import Collection
from dataclasses import replace

from conn.control.control import Control
from conn.host.pane.foreground import Foreground, Sign
from conn.terminal.editor import Answer, Editor
from conn.terminal.pty import Pty


class Asker:
    def __init__(self, control: Control, pty: Pty, editor: Editor, foreground: Foreground) -> None:
        self._control, self._pty, self._editor, self._foreground = control, pty, editor, foreground

    async def ask(
        self, names: Collection[str] = (), insert: str = "", *, manners: str = ""
    ) -> Answer | None:
        control, foreground = self._control, self._foreground
        asked_at: int | None = None

        def may_ask() -> bool:
            nonlocal asked_at
            if foreground.verified and not control.human_holds_for:
                asked_at = foreground.prompts
            return asked_at is not None

        answer = await self._editor.ask(may_ask, names, insert, manners=manners)
        real = await foreground.real_folder(answer.cwd) if answer else ""
        if answer and real != answer.cwd:
            # The folder was renamed, and `cd ..` and $PWD would still go by the old name.
            asked_at = None
            answer = await self._editor.ask(may_ask, names, folder=real)
        if answer:
            foreground.is_in(real)
            return replace(answer, cwd=real)
        if asked_at == foreground.prompts and not (control.human_holds_for or self._pty.unread):
            foreground.saw(Sign.SILENCE)
        return None

    def clear_line(self) -> None:
        self._editor.clear()
