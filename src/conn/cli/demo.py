"""`conn demo`: a real session in a throw-away home, with a scripted agent."""

import argparse
import contextlib
import os
import signal
import site
import sys
import sysconfig
import tempfile
import threading
from pathlib import Path

from conn.cli import terminal
from conn.host.spec import Spec, launch
from conn.protocol import sockets
from conn.protocol.messages import CallError

# macOS ships a bash that is too old for the hooks.
SHELL = "zsh" if sys.platform == "darwin" else "bash"
# All that the demo takes from the person's environment: the rest may point into their real home.
KEPT = ("PATH", "TERM", "COLORTERM", "NO_COLOR", "LANG", "LC_", "USER", "PYTHON", "CONN_MENU_KEY")
FAREWELL = """\
The demo has ended, and its folder is removed. To do this with your own agent:
  conn setup --hook   connect the agents that are installed
  conn                share a shell with them"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It takes a minute, needs no model or account, and leaves your files alone."
    terminal.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    try:
        terminal.require_outside(options.config_dir)
        terminal.require_terminal()
        for number in (signal.SIGHUP, signal.SIGTERM):
            signal.signal(number, lambda received, _: sys.exit(128 + received))
        with tempfile.TemporaryDirectory(prefix="conn-demo-") as folder:
            _play_in(Path(folder).resolve(), options)
    except CallError as error:
        return terminal.fail(error)
    print(FAREWELL)
    return 0


def _play_in(home: Path, options: argparse.Namespace) -> None:
    # Imported here because `--help` and completion need only the parser.
    from conn.agents.demo import FILES, ScriptedAgent

    config = home / ".conn"
    config.mkdir(0o700)
    for name, text in FILES.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text(text, encoding="utf-8")
    _move_into(home)
    name = launch(Spec(str(config), str(home), [SHELL], "demo", admit="all"))
    try:
        agent = ScriptedAgent(str(config), name, options.menu_key.replace("CTRL_", "Ctrl-"))
        threading.Thread(target=agent.play, daemon=True).start()
        terminal.lend(str(config), name, options)
    finally:
        _end_session(str(config), name)


def _move_into(home: Path) -> None:
    kept = {name: value for name, value in os.environ.items() if name.startswith(KEPT)}
    # Both keep this Conn within reach, however it was installed.
    kept["PYTHONUSERBASE"] = site.getuserbase()
    kept["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    os.environ.clear()
    os.environ.update(kept, HOME=str(home))


def _end_session(config_dir: str, name: str) -> None:
    """After a detach or a hang-up it would live on, in a folder that is about to go."""
    import psutil

    if pid := sockets.host_pid(config_dir, name):
        with contextlib.suppress(psutil.NoSuchProcess):
            host = psutil.Process(pid)
            host.terminate()
            for stuck in psutil.wait_procs([host], timeout=5)[1]:
                stuck.kill()
