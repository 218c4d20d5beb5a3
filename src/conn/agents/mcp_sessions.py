"""Finding the session that an agent means, and keeping its one connection to each."""

import asyncio
import contextlib
import os
from typing import Any

from conn.protocol import sockets
from conn.protocol.async_client import AsyncClient
from conn.protocol.messages import CallError, Message

_ANSWER_SECONDS = 2
_NO_SESSION = "no terminal is shared. Ask the user to run `conn` in a terminal, then call again"


class Sessions:
    def __init__(self, config_dir: str) -> None:
        self._config_dir = config_dir
        self._where = {"pid": os.getpid(), "session": os.environ.get("CONN_SESSION")}
        self._clients: dict[str, AsyncClient] = {}
        self._connecting = asyncio.Lock()

    async def listing(self) -> Message:
        found = await self._describe_all()
        shared = [about["name"] for about in found if not about["inside"]]
        result: Message = {"sessions": [{"name": name} for name in shared]}
        if not shared or len(shared) < len(found):
            result["note"] = _why_not(found)
        return result

    async def call(self, agent: str, session: str | None, op: str, /, **args: Any) -> Message:
        async with self._connecting:
            client = await self._connection(await self._choose(session), agent)
        return await client.call(op, **args)

    async def _choose(self, wanted: str | None) -> str:
        names = sockets.session_names(self._config_dir)
        if wanted is None and len(names) == 1:
            wanted = names[0] if self._is_connected(names[0]) else None
        if wanted and self._is_connected(wanted):
            return wanted
        found = await self._describe_all()
        shared: list[str] = [about["name"] for about in found if not about["inside"]]
        if wanted and any(about["name"] == wanted for about in found):
            return wanted
        if not shared:
            raise CallError("no_session", _why_not(found))
        if wanted:
            raise CallError("no_session", f"none is named {wanted!r}; use: {', '.join(shared)}")
        if len(shared) > 1:
            raise CallError("several_sessions", f"pass `session`, one of: {', '.join(shared)}")
        return shared[0]

    def _is_connected(self, name: str) -> bool:
        return name in self._clients and not self._clients[name].closed

    async def _connection(self, name: str, agent: str) -> AsyncClient:
        if not self._is_connected(name):
            client = await AsyncClient.open(self._config_dir, name, "agent")
            try:
                await client.call("hello", name=agent, **self._where)
            except BaseException:
                client.close()
                raise
            self._clients[name] = client
        return self._clients[name]

    async def _describe_all(self) -> list[Message]:
        found = await asyncio.gather(*map(self._describe, sockets.session_names(self._config_dir)))
        return [about for about in found if about and about["shared"]]

    async def _describe(self, name: str) -> Message | None:
        with contextlib.suppress(TimeoutError):
            try:
                client = await AsyncClient.open(self._config_dir, name, "agent")
                with contextlib.closing(client):
                    async with asyncio.timeout(_ANSWER_SECONDS):
                        return await client.call("describe", **self._where)
            except CallError as error:
                # Choosing it will tell the agent that the versions differ.
                if error.code == "bad_version":
                    return {"name": name, "shared": True, "inside": False}
        return None


def _why_not(found: list[Message]) -> str:
    inside = [about["name"] for about in found if about["inside"]]
    if not inside:
        return _NO_SESSION
    return (
        f"you run inside session {inside[0]}, where you would be typing into yourself."
        " Ask the user to run `conn` in another terminal"
    )
