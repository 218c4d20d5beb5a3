"""Waiting for the session to reach a state."""

import asyncio
import math
from collections.abc import Callable

# Some conditions change with no event: time passes, or a program switches the terminal's mode.
POLL_SECONDS = 0.025


class Changes:
    def __init__(self) -> None:
        self._watchers: list[Callable[[], None]] = []
        self._loop = asyncio.get_running_loop()
        self._waiters: set[asyncio.Future[None]] = set()

    def on_change(self, watcher: Callable[[], None]) -> None:
        self._watchers.append(watcher)

    def notify(self) -> None:
        """Something changed that the person may need to see."""
        for watcher in self._watchers:
            watcher()
        self.wake()

    def wake(self) -> None:
        """Something changed that only `until` needs to know."""
        for waiter in self._waiters:
            _release(waiter)

    async def until(
        self, condition: Callable[[], object], seconds: float = math.inf, poll: float = POLL_SECONDS
    ) -> bool:
        """Whether the condition came to hold in time."""
        deadline = self._loop.time() + seconds
        while not condition():
            left = deadline - self._loop.time()
            if left <= 0:
                return False
            waiter = self._loop.create_future()
            timer = self._loop.call_later(max(min(left, poll), 0.001), _release, waiter)
            self._waiters.add(waiter)
            try:
                await waiter
            finally:
                timer.cancel()
                self._waiters.remove(waiter)
        return True


def _release(waiter: asyncio.Future[None]) -> None:
    if not waiter.done():
        waiter.set_result(None)
