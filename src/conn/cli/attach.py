"""`conn attach`: return to a session."""

import argparse

from conn.cli import terminal
from conn.protocol.client import statuses
from conn.protocol.messages import CallError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="needed when several sessions are detached")
    terminal.add_arguments(parser)


def run(options: argparse.Namespace) -> int:
    try:
        terminal.require_outside(options.config_dir)
        name = _choose(options.config_dir, options.name)
        terminal.require_terminal()
        return terminal.lend(options.config_dir, name, options)
    except CallError as error:
        return terminal.fail(error)


def _choose(config_dir: str, wanted: str | None) -> str:
    sessions = statuses(config_dir)
    names: list[str] = [session["name"] for session in sessions]
    if not names:
        raise CallError("no_session", "no session is running; start one with `conn`")
    if wanted is None:
        likely: list[str] = [s["name"] for s in sessions if not s["attached"]] or names
        if len(likely) == 1:
            return likely[0]
        raise CallError("several_sessions", f"say which session: {', '.join(names)}")
    if wanted not in names:
        raise CallError("no_session", f"no session is named {wanted}; there is {', '.join(names)}")
    return wanted
