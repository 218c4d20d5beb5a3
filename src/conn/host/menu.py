"""The control menu and the lists that it opens."""

import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from conn.control.access import Mode, Standing
from conn.host.drawing import FRAME, Row, Span, box, key_hints, wrap
from conn.host.panel import Panel, choices, step
from conn.host.status import MODE_NAMES
from conn.terminal.keys import Key

if TYPE_CHECKING:
    from conn.host.session import Session

_HELP = (
    ("Typing", "takes control at once, and cancels what an agent has queued."),
    ("Observe", "lets agents read the screen and nothing more."),
    ("Co-pilot", "shows each line as a proposal; it runs only when you commit it."),
    ("Autopilot", "lets the policy decide: run, ask on a card, or deny."),
    ("Privacy", "shuts agents out, and keeps what you do out of the log."),
    ("A card", "takes a key once its keys are lit. A key pressed earlier is typing."),
    ("Unverified", "means ssh, a REPL or another program is in front: each line asks."),
)


class _Item(NamedTuple):
    key: str
    name: str
    about: str
    action: Callable[[], "Panel | None"]


class Menu(Panel):
    def rows(self, width: int, height: int) -> list[Row]:
        menu_key = self.session.ui.preferences.menu_key_name
        body = [
            [Span(item.key, "bold"), Span(f"  {item.name:<18}"), Span(item.about, "dim")]
            for item in self._items()
        ]
        hints = key_hints([("Esc", "close"), (menu_key, f"send {menu_key}")], width - FRAME)
        return box("Conn", self.session.name, [*body, [], *hints], width, "cyan")

    def press(self, key: Key) -> Panel | None:
        chosen = [item for item in self._items() if key.kind == "key" and item.key == key.name]
        return chosen[0].action() if chosen else None

    def _items(self) -> list[_Item]:
        session = self.session
        control, owner, access = session.control, session.owner, session.control.access
        modes = list(Mode)
        following = modes[(modes.index(access.mode) + 1) % len(modes)]
        mode = f"{MODE_NAMES[access.mode]}; next is {MODE_NAMES[following]}"
        items = [
            _Item("m", "Mode", mode, lambda: owner.set_mode(following)),
            _Item("p", "End Privacy", "", lambda: session.set_privacy(False))
            if access.private
            else _Item("p", "Privacy", "shut agents out", lambda: session.set_privacy(True)),
            _Item("t", "Hand back control", "", owner.hand_back)
            if control.kept_by_human
            else _Item("t", "Take control", "and keep it", owner.take_control),
            _Item("a", "Participants", f"{len(access.agents)} connected", lambda: Agents(session)),
            _Item("x", "Stop sharing", "", lambda: owner.set_sharing(False))
            if access.sharing
            else _Item("x", "Resume sharing", "", lambda: owner.set_sharing(True)),
            _Item("l", "Session allows", f"{len(control.allows)} given", lambda: Allows(session)),
            _Item("w", "Console", "in the browser", lambda: _open_console(session)),
            _Item("d", "Detach", "the shell goes on", session.detach),
            _Item("?", "Help", "", lambda: Help(session)),
        ]
        if control.reduction:
            items.insert(0, _Item("s", "Stop", "restore environment checks", owner.stop_reduction))
        return items


class _Chooser(Panel):
    """A list in which Enter acts on the selected item."""

    title = empty = ""

    def __init__(self, session: "Session") -> None:
        super().__init__(session)
        self._index = 0
        # As last drawn, so that a key acts on what the person saw.
        self._shown = self.items()

    def items(self) -> list[tuple[str, str, Callable[[], None]]]:
        """Each item's text, what Enter does to it, and the deed."""
        return []

    def rows(self, width: int, height: int) -> list[Row]:
        items = self._shown = self.items()
        self._index = step(self._index, "", len(items))
        body = choices([text for text, _, _ in items], self._index, height - 4)
        keys = [("↑ ↓", "choose"), ("Enter", items[self._index][1])] if items else []
        hints = key_hints([*keys, ("Esc", "close")], width - FRAME)
        return box(self.title, "", [*(body or [[Span(self.empty)]]), [], *hints], width, "cyan")

    def press(self, key: Key) -> Panel | None:
        if key.name in ("UP", "DOWN"):
            self._index = step(self._index, key.name, len(self._shown))
            return self
        if key.name == "ENTER" and self._shown:
            self._shown[self._index][2]()
        return None


class Agents(_Chooser):
    title, empty = "Participants", "No agent is connected."

    def items(self) -> list[tuple[str, str, Callable[[], None]]]:
        owner = self.session.owner
        return [
            (
                f"{agent.id}  {agent.name:<24} {agent.standing.value}",
                "remove" if agent.standing is Standing.ADMITTED else "admit",
                partial(
                    owner.remove if agent.standing is Standing.ADMITTED else owner.admit, agent.id
                ),
            )
            for agent in self.session.control.access.agents.values()
        ]


class Allows(_Chooser):
    title, empty = "Session allows", "None. A on a card allows its label until the session ends."

    def items(self) -> list[tuple[str, str, Callable[[], None]]]:
        revoke, labels = self.session.owner.revoke_allow, sorted(self.session.control.allows)
        return [(label, "revoke", partial(revoke, label)) for label in labels]


class Help(Panel):
    def rows(self, width: int, height: int) -> list[Row]:
        body = [
            row
            for subject, rest in _HELP
            for row in wrap([Span(subject, "bold"), Span(f" {rest}")], width - FRAME)
        ]
        return box("Help", "", [*body, [], *key_hints([("Esc", "close")], width)], width, "cyan")

    def press(self, key: Key) -> None:
        return None


def _open_console(session: "Session") -> None:
    """Start `conn web` beside the session: the link must never cross this screen."""
    console = subprocess.Popen(
        [sys.executable, "-P", "-m", "conn", "web", "--config-dir", session.config_dir],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    session.ui.notify_of("Opening the console in your browser")

    def report_failure() -> None:
        if console.wait():
            advice = "No browser opened: run `conn web --no-open` in another terminal"
            session.loop.call_soon_threadsafe(session.ui.notify_of, advice)

    threading.Thread(target=report_failure, daemon=True).start()
