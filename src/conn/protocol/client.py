"""A blocking client of a session's socket, for the command line."""

import json
import socket
from collections.abc import Sequence
from typing import Any, Self

from conn.protocol import sockets
from conn.protocol.messages import CallError, Message, call_message, result_of, session_gone


class Client:
    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        self._lines = connection.makefile("rb")
        self._calls = 0

    @classmethod
    def open(cls, config_dir: str, name: str, role: sockets.Role, timeout: float = 60) -> Self:
        connection = sockets.connect(config_dir, name, role)
        if connection is None:
            raise CallError("no_session", f"there is no session named {name!r}")
        connection.settimeout(timeout)
        return cls(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._lines.close()
        self.socket.close()

    def send(self, op: str, args: Message, fds: Sequence[int] = ()) -> int:
        """Make a call without waiting for its reply."""
        self._calls += 1
        data = call_message(self._calls, op, args)
        try:
            sent = socket.send_fds(self.socket, [data], fds) if fds else 0
            if sent < len(data):
                self.socket.sendall(data[sent:])
        except OSError as error:
            raise session_gone() from error
        return self._calls

    def call(self, op: str, /, *, fds: Sequence[int] = (), **args: Any) -> Message:
        number = self.send(op, args, fds)
        while True:
            message = self._receive()
            if message["call"] in (number, None):
                return result_of(message)

    def _receive(self) -> Message:
        try:
            line = self._lines.readline()
        except TimeoutError as error:
            raise CallError("no_answer", "the session's host does not answer") from error
        except OSError as error:
            raise session_gone() from error
        if not line.endswith(b"\n"):
            raise session_gone()
        message: Message = json.loads(line)
        return message


def statuses(config_dir: str) -> list[Message]:
    """The read-only status of every live session."""
    found = []
    for name in sockets.session_names(config_dir):
        try:
            with Client.open(config_dir, name, "owner", timeout=2) as client:
                found.append(client.call("status"))
        except CallError:
            continue
    return found
