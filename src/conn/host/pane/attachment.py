"""The person's own terminal, lent to the host by `conn` or `conn attach`."""

import asyncio
import contextlib
import fcntl
import os
import struct
import termios
import tty
from typing import NamedTuple

from conn.protocol.messages import Message


class Preferences(NamedTuple):
    status: bool
    colour: bool
    menu_key: str

    @property
    def menu_key_name(self) -> str:
        return self.menu_key.replace("CTRL_", "Ctrl-")


class Attachment:
    def __init__(self, lent: int, preferences: Preferences) -> None:
        self.preferences = preferences
        self.settings = termios.tcgetattr(lent)
        try:
            # Opened anew, so that O_NONBLOCK does not reach the shell that ran `conn`.
            self.fd = os.open(os.ttyname(lent), os.O_RDWR | os.O_NOCTTY)
        except OSError:
            # After `su` the device still belongs to the first user.
            self.fd = os.dup(lent)
        os.set_blocking(self.fd, False)
        tty.setraw(self.fd, termios.TCSANOW)
        self._raw = termios.tcgetattr(self.fd)
        # What the client is told when the attachment ends.
        self.ended: asyncio.Future[Message] = asyncio.get_running_loop().create_future()

    def size(self) -> tuple[int, int, int, int]:
        """Columns and rows, then the width and height of a cell in pixels."""
        try:
            rows, columns, width, height = struct.unpack(
                "4H", fcntl.ioctl(self.fd, termios.TIOCGWINSZ, bytes(8))
            )
        except OSError:
            rows = columns = width = height = 0
        columns, rows = columns or 80, rows or 24
        return columns, rows, width // columns, height // rows

    def read(self) -> bytes | None:
        """What was typed, or None once the terminal has hung up."""
        try:
            return os.read(self.fd, 4096) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None

    def close(self, outcome: Message) -> None:
        with contextlib.suppress(OSError, termios.error):
            os.set_blocking(self.fd, True)
            # If the client was killed, its shell may have set the terminal up for itself already.
            if termios.tcgetattr(self.fd) == self._raw:
                termios.tcsetattr(self.fd, termios.TCSANOW, self.settings)
        os.close(self.fd)
        if not self.ended.done():
            self.ended.set_result(outcome)
