"""A real session with a throw-away configuration, and a terminal that nobody looks at."""

import contextlib
import os
import select
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from subprocess import Popen

import psutil

from conn.host.spec import Spec, name_of, spawn
from conn.paths import policy_file, settings_file
from conn.protocol import sockets
from conn.protocol.client import Client
from conn.protocol.messages import CallError
from conn.terminal.screen import Screen

POLICY = "default: allow\nopaque: allow\n"
ANSWER_SECONDS = 20
_LEAVE_SECONDS = 2


class Trial(contextlib.ExitStack):
    """Leaving it ends every process of the session, and removes its folder."""

    def __init__(self) -> None:
        super().__init__()
        self._config = self.enter_context(tempfile.TemporaryDirectory(prefix="conn-doctor-"))
        self._errors = Path(self._config, "errors.log")
        self._name = "doctor"
        self._screen, self._screen_lock = Screen(80, 24), threading.Lock()

    def start(self, program: str) -> None:
        """Raises `CallError`."""
        Path(policy_file(self._config)).write_text(POLICY)
        Path(settings_file(self._config)).write_text("undo: {enabled: false}\n")
        spec = Spec(self._config, os.path.expanduser("~"), [program], self._name, admit="all")
        terminal = self.enter_context(self._terminal())
        with self._errors.open("ab") as errors:
            host = spawn(spec, errors)
        self.callback(_end, host, self._config)
        assert host.stdout
        if not select.select([host.stdout], [], [], ANSWER_SECONDS)[0]:
            raise CallError("no_answer", "its host hangs as it starts")
        name_of(host)
        self.connect("owner").send("attach", {"status": False}, [terminal])

    def connect(self, role: sockets.Role) -> Client:
        return self.enter_context(Client.open(self._config, self._name, role, ANSWER_SECONDS))

    @property
    def fault(self) -> str:
        """The last line of what the host logged, which names the exception."""
        return self._errors.read_text(errors="replace").strip().rpartition("\n")[2]

    @property
    def last_row(self) -> str:
        with self._screen_lock:
            rows = self._screen.text()[: self._screen.cursor[1] + 1]
        return next(filter(None, reversed(rows)), "")

    @contextlib.contextmanager
    def _terminal(self) -> Iterator[int]:
        near, far = os.openpty()
        closed = threading.Event()

        def answer(data: bytes) -> None:
            os.write(near, data)

        def emulate() -> None:
            while not closed.is_set():
                if select.select([near], [], [], 0.05)[0]:
                    with self._screen_lock:
                        self._screen.feed(os.read(near, 1 << 16))

        # fish waits for answers before its first prompt.
        self._screen.answer_queries(answer)
        emulator = threading.Thread(target=emulate)
        emulator.start()
        try:
            yield far
        finally:
            closed.set()
            emulator.join()
            os.close(near)
            os.close(far)


def _end(host: Popen[bytes], config_dir: str) -> None:
    """Hang up, as closing a window does, and kill what is still there after that."""
    started = []
    if host.poll() is None:
        process = psutil.Process(host.pid)
        shells, started = process.children(), process.children(recursive=True)
        host.terminate()
        psutil.wait_procs(shells, _LEAVE_SECONDS)
        host.kill()
        host.wait()
    # A job that the rc files put in the background may have lost its parent, but not this variable.
    for other in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if other in started or other.environ().get("CONN_HOME") == config_dir:
                other.kill()
