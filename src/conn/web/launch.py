"""`conn web`: get a link from the console, starting it if need be, and hand the link over."""

import asyncio
import contextlib
import os
import signal
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

from conn.protocol import sockets
from conn.protocol.async_client import AsyncClient
from conn.protocol.messages import CallError
from conn.web.door import LINK_SECONDS, forwarding_page
from conn.web.server import NAME, serving

ARRIVAL_SECONDS = 30
# Long enough for any link that was given out to be used.
UNWANTED_SECONDS = LINK_SECONDS
ANSWER_SECONDS = 10
_NO_BROWSER = "no browser opened the console; `conn web --no-open` prints its link"


async def launch(config_dir: str, *, browser: bool, attended: bool) -> None:
    """`attended` says that someone is there to end the console. Raises `CallError`."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) is not signal.SIG_IGN:
            loop.add_signal_handler(ending, task.cancel)
    with contextlib.suppress(asyncio.CancelledError):
        async with serving(config_dir) as console:
            client, url = await _get_link(config_dir)
            with contextlib.closing(client):
                if not browser:
                    print(url, flush=True)
                opened = browser and await _open_browser(url, config_dir, client)
            # A console that another `conn web` has joined meanwhile must stay.
            if browser and not opened and not (console and console.links_given > 1):
                raise CallError("no_browser", _NO_BROWSER)
            if attended:
                first = "The console is open in your browser." if opened else "The link works once."
                rest = "Ctrl-C ends the console." if console else "The console was already running."
                print(first, rest, file=sys.stderr)
            if console and (attended or not browser):
                await asyncio.Future()
            elif console:
                await console.until_unwanted(UNWANTED_SECONDS)


async def _get_link(config_dir: str) -> tuple[AsyncClient, str]:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(ANSWER_SECONDS):
            # Another process may have claimed the console and not be listening yet.
            while True:
                with contextlib.suppress(CallError):
                    client = await AsyncClient.open(config_dir, NAME, "owner")
                    return client, (await client.call("link"))["url"]
                await asyncio.sleep(0.05)
    raise CallError("no_answer", "another `conn web` does not answer; resume it (fg) or end it")


async def _open_browser(url: str, config_dir: str, client: AsyncClient) -> bool:
    """Through a private file, since any user can read a process's arguments."""
    loop, folder = asyncio.get_running_loop(), sockets.session_dir(config_dir, NAME)
    # Or `webbrowser` may choose a text browser, which would use up the link and show nothing.
    os.environ.pop("TERM", None)
    with tempfile.NamedTemporaryFile("w", dir=folder, prefix="open-", suffix=".html") as file:
        print(forwarding_page(url), file=file, flush=True)
        arrival = asyncio.create_task(client.call("arrival"))

        def start_browser() -> None:
            # This may last as long as the browser does.
            if not webbrowser.open(Path(file.name).as_uri()) and not arrival.done():
                loop.call_soon_threadsafe(arrival.cancel)

        threading.Thread(target=start_browser, daemon=True).start()
        await asyncio.wait([arrival], timeout=ARRIVAL_SECONDS)
    return arrival.done() and not arrival.cancelled() and not arrival.exception()
