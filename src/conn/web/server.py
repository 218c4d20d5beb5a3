"""The console's server: one for a configuration directory, on loopback."""

import asyncio
import contextlib
import json
import os
import shutil
import socket
import time
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import web

from conn.protocol import sockets
from conn.protocol.messages import MAX_MESSAGE, VERSION, Message, encode
from conn.web.door import Door, Link
from conn.web.page import Page
from conn.web.rules import Rules

# Its folder stands among the sessions', under a name that no session can have.
NAME = ".console"
ADDRESS = "127.0.0.1"
# A browser remembers leave to notify by port, so the same one is used whenever it is free.
USUAL_PORT = 7466
# Each page is a connection to every session, and must leave room for `conn attach`.
MAX_PAGES = 16

_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}


class Console:
    def __init__(self, config_dir: str, port: int) -> None:
        self._config_dir = config_dir
        self._door = Door(ADDRESS, port)
        self._rules = Rules(config_dir)
        # Read now, so that an upgrade cannot put new scripts in front of this server.
        self._files = {f.name: f.read_bytes() for f in _STATIC.iterdir() if f.suffix in _TYPES}
        self._pages: set[web.WebSocketResponse] = set()
        self._last_wanted = time.monotonic()
        self.links_given = 0

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._door.guard])
        application.on_response_prepare.append(self._door.add_headers)
        application.router.add_get(f"{self._door.path}socket", self._serve_page)
        application.router.add_get(f"{self._door.path}{{name:[^/]*}}", self._serve_file)
        return application

    async def until_unwanted(self, seconds: float) -> None:
        """Return once there has been no page and no new link for that long."""
        self._last_wanted = time.monotonic()
        while self._pages or time.monotonic() < self._last_wanted + seconds:
            await asyncio.sleep(min(seconds, 5))

    async def serve_command(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        """Answer a `conn web`: with a `link`, and then with word of its `arrival`."""
        link: Link | None = None
        with contextlib.closing(writer), contextlib.suppress(OSError, ValueError):
            async for line in reader:
                result: Message = {}
                match json.loads(line):
                    case {"v": version, "call": number, "op": "link"} if version == VERSION:
                        link, self._last_wanted = self._door.new_link(), time.monotonic()
                        self.links_given += 1
                        result = {"url": link.url}
                    case {"call": number, "op": "arrival"} if link:
                        await link.used.wait()
                    case _:
                        return
                writer.write(encode({"call": number, "result": result}))

    async def _serve_file(self, request: web.Request) -> web.Response:
        self._last_wanted = time.monotonic()
        name = request.match_info["name"] or "index.html"
        if name not in self._files:
            raise web.HTTPNotFound
        kind = _TYPES[os.path.splitext(name)[1]]
        return web.Response(body=self._files[name], content_type=kind, charset="utf-8")

    async def _serve_page(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._pages) >= MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"At most {MAX_PAGES} pages can be open.\n")
        connection = web.WebSocketResponse(max_msg_size=MAX_MESSAGE, compress=False)
        self._pages.add(connection)
        try:
            await connection.prepare(request)
            await Page(self._config_dir, self._rules, connection).serve()
        finally:
            self._pages.remove(connection)
            self._last_wanted = time.monotonic()
        return connection


@contextlib.asynccontextmanager
async def serving(config_dir: str) -> AsyncIterator[Console | None]:
    """Run the console, or give None if another process does."""
    if not sockets.claim(config_dir, NAME):
        yield None
        return
    folder = sockets.session_dir(config_dir, NAME)
    async with contextlib.AsyncExitStack() as stack:
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        try:
            listener = socket.create_server((ADDRESS, USUAL_PORT))
        except OSError:
            listener = socket.create_server((ADDRESS, 0))
        console = Console(config_dir, listener.getsockname()[1])
        runner = web.AppRunner(console.application(), access_log=None, shutdown_timeout=0.1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        await web.SockSite(runner, listener).start()
        commands = sockets.listen(folder, "owner")
        stack.callback(
            (await asyncio.start_unix_server(console.serve_command, sock=commands)).close
        )
        yield console
