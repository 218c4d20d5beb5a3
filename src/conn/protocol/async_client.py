"""A client of a session's socket that can have several calls under way."""

import asyncio
import contextlib
import json
from typing import Any, Self

from conn.protocol import sockets
from conn.protocol.messages import (
    VERSION,
    CallError,
    Message,
    call_message,
    encode,
    result_of,
    session_gone,
)

_LONGEST_REPLY = 64 * 1024 * 1024


class AsyncClient:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer
        self._calls = 0
        self._waiting: dict[int, asyncio.Future[Message | None]] = {}
        # Ends when the session or this client closes the connection.
        self.receiving = asyncio.create_task(self._receive())

    @classmethod
    async def open(cls, config_dir: str, name: str, role: sockets.Role) -> Self:
        connection = sockets.connect(config_dir, name, role)
        if connection is None:
            raise CallError("no_session", f"there is no session named {name!r}")
        return cls(*await asyncio.open_unix_connection(sock=connection, limit=_LONGEST_REPLY))

    @property
    def closed(self) -> bool:
        return self._writer.is_closing()

    def close(self) -> None:
        self._writer.close()
        self.receiving.cancel()
        self._abandon(None)

    async def call(self, op: str, /, **args: Any) -> Message:
        if self.closed:
            raise session_gone()
        number = self._calls = self._calls + 1
        self._writer.write(call_message(number, op, args))
        waiting = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            reply = await waiting
        except asyncio.CancelledError:
            if not self.closed:
                self._writer.write(encode({"v": VERSION, "cancel": number}))
            raise
        finally:
            del self._waiting[number]
        if reply is None:
            raise session_gone()
        return result_of(reply)

    async def _receive(self) -> None:
        # Why the session closed the connection, if it said.
        last_word = None
        with contextlib.suppress(OSError, asyncio.IncompleteReadError):
            while True:
                message = json.loads(await self._reader.readuntil())
                if message["call"] is None:
                    last_word = message
                elif (waiting := self._waiting.get(message["call"])) and not waiting.done():
                    waiting.set_result(message)
        self._writer.close()
        self._abandon(last_word)

    def _abandon(self, last_word: Message | None) -> None:
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_result(last_word)
