"""Keeping what an agent sent to a program, and the program did not read, from the shell.

A flag is raised before such input is written. A hooked shell announces its prompt, and then waits
while the flag is up. So either the host sees the prompt in time and writes nothing, or the shell
sees the flag and the host drops the input before the line editor can read it.
"""

import contextlib
import os
import termios

from conn.host.pane.foreground import Foreground
from conn.host.pane.relay import Relay
from conn.terminal.pty import Pty


class Strays:
    def __init__(self, folder: str, pty: Pty, relay: Relay, foreground: Foreground) -> None:
        self._pty, self._relay, self._foreground = pty, relay, foreground
        self._flag = os.open(os.path.join(folder, "stray"), os.O_WRONLY)
        self.possible = False
        # Under `poetry shell` and the like the shell has its own terminal, where input waits too.
        self._shells_terminal = ""

    def shell_reads(self, terminal: str) -> None:
        self._shells_terminal = terminal

    def expect(self) -> None:
        """Call before the last look at what is in front."""
        prompts = None
        # A prompt that is seen meanwhile lowers the flag again.
        while prompts != self._foreground.prompts:
            prompts = self._foreground.prompts
            self.possible = True
            os.ftruncate(self._flag, 1)
            self._relay.drain()

    def drop(self) -> int:
        """Return how many bytes were dropped."""
        if not self.possible:
            return 0
        count = self._pty.unread
        self._pty.discard_unread()
        _flush(self._shells_terminal)
        self.possible = False
        os.ftruncate(self._flag, 0)
        return count


def _flush(terminal: str) -> None:
    with contextlib.suppress(OSError, termios.error):
        fd = os.open(terminal, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK)
        with open(fd, "rb", buffering=0):
            termios.tcflush(fd, termios.TCIFLUSH)
