"""Telling a decision from typing that happens to meet a card."""

import math
from collections.abc import Callable

SHOWN_SECONDS = 0.5
QUIET_SECONDS = 1.0
ALONE_SECONDS = 0.25
REPEAT_SECONDS = 0.5


class Arming:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._shown = math.inf
        self._typed = self._used_at = self._pressed = -math.inf
        self.used_key: str | None = None

    def card_shown(self) -> None:
        self._shown = self._clock()

    def typed(self) -> None:
        """A key went to the shell."""
        self._typed, self.used_key = self._clock(), None

    @property
    def quiet_for(self) -> float:
        return self._clock() - self._typed

    @property
    def armed_in(self) -> float:
        """Seconds until a key can decide; zero or less once it can."""
        return max(self._shown + SHOWN_SECONDS, self._typed + QUIET_SECONDS) - self._clock()

    def pressed(self) -> None:
        """A decision key came to an armed card. It counts only if it stays alone."""
        self._pressed = self._clock()

    @property
    def decides_in(self) -> float:
        return self._pressed + ALONE_SECONDS - self._clock()

    def used(self, key: str | None) -> None:
        """A card, menu or dialog took the key and went away."""
        self.used_key, self._used_at = key, self._clock()

    def repeats(self, key: str) -> bool:
        """Whether the key is only the used one, still held down."""
        if key != self.used_key or self._clock() - self._used_at > REPEAT_SECONDS:
            return False
        self.used(key)
        return True
