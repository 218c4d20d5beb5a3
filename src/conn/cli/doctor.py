"""`conn doctor`: what is wrong with the installation, and the fix for each problem."""

import argparse
import platform
import signal
import sys
from itertools import chain

from conn.cli.colour import paint
from conn.text import visible
from conn.version import __version__

COLOURS = {"ok": "green", "note": "yellow", "problem": "red"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Checks the policy, permissions, undo, sessions and clients, and runs a command\n"
        "in a throw-away session with your shell. "
        "Exits with 1 if it finds a problem."
    )


def run(options: argparse.Namespace) -> int:
    # Imported here because `--help` and completion need only the parser.
    from conn.doctor import clients, files, sessions, shell, undo

    # The trial session must be ended however this process is.
    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    config = options.config_dir
    parts = {
        "Policy": chain(files.policy(config), files.profiles(config), files.settings(config)),
        "Permissions": files.permissions(config),
        "Undo": undo.store(config),
        "Shell": shell.shell(),
        "Sessions": sessions.sessions(config),
        "Clients": clients.clients(config),
    }
    print(f"conn {__version__}, Python {platform.python_version()}, {platform.system()}\n")
    problems = 0
    for title, findings in parts.items():
        print(paint(title, "bold"), flush=True)
        for level, text, fix in findings:
            problems += level == "problem"
            print(f"  {paint(f'{level:<7}', COLOURS[level])}  {visible(text)}")
            if fix:
                print(f"  {'':<7}  {paint('fix:', 'bold')} {visible(fix)}")
    print(f"\n{problems or 'No'} problem{'' if problems == 1 else 's'} found.")
    return 1 if problems else 0
