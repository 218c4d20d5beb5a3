"""Starting the user's shell as a session would, to see whether its hooks announce a prompt."""

import asyncio
import os
import pwd
import shutil
import signal
import tempfile
import termios
from collections.abc import Iterator

from conn.doctor.finding import Finding
from conn.terminal import hooks
from conn.terminal.marks import Mark, MarkScanner
from conn.terminal.pty import Pty
from conn.terminal.screen import Screen

PROMPT_SECONDS = 10
REVIEWED = "so every agent command would need your approval"
FIX = "use bash 4.4+, zsh or fish, and let its rc files neither wait for a key nor exec or exit"


def shell() -> Iterator[Finding]:
    program = os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
    if not shutil.which(program):
        yield Finding("problem", f"$SHELL is {program}, which is not a program", "conn -- bash")
        return
    with tempfile.TemporaryDirectory(prefix="conn-doctor-") as folder:
        nonce = hooks.prepare(folder)
        # An rc file that starts Conn unless it is in a session must not start one now.
        start = hooks.hooked([program], {**os.environ, "CONN_SESSION": "doctor"}, folder)
        if not start:
            fix = "start one that has them: conn -- bash (or zsh, or fish)"
            yield Finding("problem", f"Conn has no hooks for {program}, {REVIEWED}", fix)
            return
        screen = asyncio.run(_screen_unless_announced(*start, nonce))
    if screen is None:
        yield Finding("ok", f"{program} starts with your rc files, and its hooks work")
        return
    last = next((f" (it shows {row!r})" for row in reversed(screen) if row), "")
    yield Finding("problem", f"{program} announced no prompt{last}, {REVIEWED}", FIX)


async def _screen_unless_announced(
    command: list[str], env: dict[str, str], nonce: str
) -> list[str] | None:
    pty, screen, scanner = Pty(), Screen(80, 24), MarkScanner(nonce)
    announced = asyncio.Event()

    def read() -> None:
        for piece in scanner.scan(pty.read()):
            if not isinstance(piece, Mark):
                screen.feed(piece)
            elif piece.kind == "prompt":
                announced.set()

    screen.answer_queries(pty.write)
    pty.resize(80, 24)
    process = pty.spawn(command, os.path.expanduser("~"), env, termios.tcgetattr(pty.fd))
    asyncio.get_running_loop().add_reader(pty.fd, read)
    ended = asyncio.create_task(asyncio.to_thread(process.wait))
    try:
        either = [ended, asyncio.create_task(announced.wait())]
        await asyncio.wait(either, timeout=PROMPT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
    finally:
        process.send_signal(signal.SIGHUP)
        await asyncio.wait([ended], timeout=1)
        process.kill()
    return None if announced.is_set() else screen.text()
