"""`conn attach`: return to a session."""

import argparse

from conn.cli import terminal
from conn.protocol.client import survey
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
    statuses, silent = survey(config_dir)
    names: list[str] = sorted([*(status.name for status in statuses), *silent])
    if not names:
        raise CallError("no_session", "no session is running; start one with `conn`")
    if wanted is None:
        attached = [status.name for status in statuses if status.attached]
        likely = [name for name in names if name not in attached] or names
        if len(likely) > 1:
            raise CallError("several_sessions", f"say which session: {', '.join(names)}")
        wanted = likely[0]
    if wanted not in names:
        raise CallError("no_session", f"no session is named {wanted}; there is {', '.join(names)}")
    if wanted in silent:
        raise silent[wanted]
    return wanted
