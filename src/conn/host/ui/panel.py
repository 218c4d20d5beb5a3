"""What the menu and the dialogs have in common."""

from abc import ABC, abstractmethod

from conn.terminal.drawing import Row, Span
from conn.terminal.keys import Key

CLOSING_KEYS = ("ESC", "CTRL_C", "CTRL_G")


class Panel(ABC):
    """Takes every key while it is open."""

    @abstractmethod
    def rows(self, width: int, height: int) -> list[Row]: ...

    @abstractmethod
    def press(self, key: Key) -> "Panel | None":
        """Act on a key. Return the panel to show next: this one, another, or none."""


def step(index: int, key: str, count: int) -> int:
    """Move a selection with the arrow keys."""
    return max(min(index + (key == "DOWN") - (key == "UP"), count - 1), 0)


def choices(texts: list[str], chosen: int, room: int) -> list[Row]:
    """A list with one item selected, scrolled so that it shows."""
    first = max(chosen - max(room, 1) + 1, 0)
    return [
        [Span(f"▸ {text}", "bold cyan") if index == chosen else Span(f"  {text}")]
        for index, text in enumerate(texts[first : first + max(room, 1)], first)
    ]
