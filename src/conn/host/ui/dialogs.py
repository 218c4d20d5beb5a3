"""The panels that a card opens."""

from conn.control.access import Access, Agent, Standing
from conn.control.owner import Owner
from conn.control.refusal import Refusal
from conn.host.startup import Setup
from conn.host.ui.card import Card
from conn.host.ui.panel import CLOSING_KEYS, Panel, choices, step
from conn.host.ui.wording import MAX_REASON, REDUCTION_ACKNOWLEDGEMENT, REDUCTION_WARNING
from conn.protocol import records
from conn.terminal.drawing import FRAME, Row, Span, box, key_hints, wrap
from conn.terminal.keys import Key


class Reason(Panel):
    """Stays open even if the card goes, so that the rest of a sentence never reaches the shell."""

    def __init__(self, owner: Owner, view: records.Card) -> None:
        self._owner, self._view = owner, view
        self._text = ""

    def rows(self, width: int, height: int) -> list[Row]:
        entry = [Span("Reason   ", "dim"), Span(self._text), Span(" ", "inverse")]
        hints = key_hints([("Enter", "refuse and tell the agent"), ("Esc", "back")], width - FRAME)
        footer = wrap(entry, width - FRAME)[-3:] + hints
        return Card(self._view, width).rows(height, armed=True, footer=footer)

    def press(self, key: Key) -> Panel | None:
        if key.kind == "paste" or key.printable:
            self._text = (self._text + key.name.replace("\r", " ").replace("\n", " "))[:MAX_REASON]
        elif key.name in ("BACKSPACE", "CTRL_H", "CTRL_U"):
            self._text = "" if key.name == "CTRL_U" else self._text[:-1]
        elif key.name == "ENTER":
            self._owner.decide(self._view.id, "refuse", self._text.strip())
            return None
        return None if key.kind == "key" and key.name in CLOSING_KEYS else self


class WholeCard(Panel):
    def __init__(self, card: Card) -> None:
        self._card = card
        self._first = self._page = 0

    def rows(self, width: int, height: int) -> list[Row]:
        if width != self._card.width:
            self._card = Card(self._card.view, width)
        rows, self._first = self._card.whole(height, self._first)
        self._page = len(rows) - 3
        return rows

    def press(self, key: Key) -> Panel | None:
        page = self._page
        moves = {"UP": -1, "k": -1, "DOWN": 1, "j": 1, "PAGE_UP": -page, "b": -page}
        moves |= {"PAGE_DOWN": page, " ": page, "HOME": -self._first, "END": 1 << 30}
        self._first += moves.get(key.name, 0)
        return self if key.name in moves else None


class ReductionDialog(Panel):
    def __init__(self, setup: Setup, access: Access, owner: Owner, connection: str) -> None:
        self._name, self._access, self._owner = setup.name, access, owner
        self._connection = connection
        self._posix = setup.dialect == "posix"
        self._acknowledged = False
        self._problem = ""

    def rows(self, width: int, height: int) -> list[Row]:
        inner, agents = width - FRAME, self._agents()
        warning = wrap([Span(REDUCTION_WARNING)], inner)
        problem = wrap([Span(self._problem, "bold yellow")], inner)
        keys = [("↑ ↓", "connection"), ("t", "POSIX"), ("Space", "acknowledge")]
        hints = key_hints([*keys, ("Enter", "start"), ("Esc", "close")], inner)
        ticks = [
            _tick(self._posix, "The target is a POSIX shell"),
            _tick(self._acknowledged, REDUCTION_ACKNOWLEDGEMENT),
        ]
        room = height - len(warning + problem + hints + ticks) - 4
        listed = choices([f"{a.id}  {a.name}" for a in agents], self._index(agents), room)
        body = [*warning, [], *listed, [], *ticks, *problem, *hints]
        return box("Reduce environment checks", self._name, body, width, "yellow")

    def press(self, key: Key) -> Panel | None:
        name, agents = key.name if key.kind == "key" else "", self._agents()
        self._problem = ""
        if name in ("UP", "DOWN") and agents:
            self._connection = agents[step(self._index(agents), name, len(agents))].id
        self._posix ^= name == "t"
        self._acknowledged ^= name == " "
        if name == "ENTER":
            try:
                self._owner.start_reduction(
                    self._connection, posix=self._posix, acknowledged=self._acknowledged
                )
            except Refusal as refusal:
                self._problem = f"Nothing is reduced: {refusal.message}."
            else:
                return None
        return None if name in CLOSING_KEYS else self

    def _agents(self) -> list[Agent]:
        agents = self._access.agents.values()
        return [agent for agent in agents if agent.standing is Standing.ADMITTED]

    def _index(self, agents: list[Agent]) -> int:
        return next((at for at, agent in enumerate(agents) if agent.id == self._connection), -1)


def _tick(on: bool, text: str) -> Row:
    return [Span("[x] " if on else "[ ] ", "bold"), Span(text)]
