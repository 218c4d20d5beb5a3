"""The host process: one for each session."""

import asyncio
import contextlib
import gc
import json
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import NoReturn

import uvloop

from conn.host.session import Session
from conn.host.spec import Spec
from conn.host.startup import Setup, StartError, set_up

# On macOS it is CLOCK_MONOTONIC that goes on during sleep.
clock_with_suspend = partial(
    time.clock_gettime, getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)
)


def main(clock: Callable[[], float] = clock_with_suspend) -> NoReturn:
    """Serve the session that the first argument describes. How the start went goes to stdout."""
    _reset_signals()
    try:
        uvloop.run(_serve(set_up(Spec(**json.loads(sys.argv[1]))), clock))
    except StartError as error:
        _report(error=str(error))
    except OSError as error:
        _report(error=f"cannot set the session up: {error}")
    sys.exit(2)


async def _serve(setup: Setup, clock: Callable[[], float]) -> None:
    session = Session(setup, clock)
    _report(name=setup.name)
    _leave_terminal(setup.spec.config_dir)
    # A judging thread must never keep the relay waiting for long.
    sys.setswitchinterval(0.001)
    gc.freeze()
    gc.enable()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, session.hang_up)
    try:
        await session.run()
    finally:
        shutil.rmtree(setup.folder, ignore_errors=True)
        sys.stderr.flush()
    # A look-up that hangs on a dead mount must not keep the process.
    os._exit(0)


def _reset_signals() -> None:
    """What `conn` was started with must not reach the shell, where Ctrl-C would do nothing."""
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    # Python ignores these two for itself, and `subprocess` restores them in a child.
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)


def _report(**report: str) -> None:
    print(json.dumps(report), flush=True)


def _leave_terminal(config_dir: str) -> None:
    """From here on, errors go to a file: the terminal may be anyone's by then."""
    nowhere = errors = os.open(os.devnull, os.O_WRONLY)
    with contextlib.suppress(OSError):
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        errors = os.open(os.path.join(config_dir, "errors.log"), flags, 0o600)
    os.dup2(nowhere, 1)
    os.dup2(errors, 2)
