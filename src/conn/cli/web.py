"""`conn web`: the console."""

import argparse
import os

from conn.cli import terminal
from conn.protocol.messages import CallError

EXAMPLES = """\
examples:
  conn web              open the console, as Ctrl-] w does from a session
  conn web --no-open    print its link, for another browser or a forwarded port
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    parser.add_argument(
        "--no-open", action="store_true", help="print a link that works once; open no browser"
    )


def run(options: argparse.Namespace) -> int:
    try:
        terminal.require_outside(
            options.config_dir, "Press Ctrl-] then w, or use a terminal that is not shared."
        )
        import asyncio

        from conn.web.launch import launch

        asyncio.run(launch(options.config_dir, browser=not options.no_open, attended=os.isatty(2)))
    except CallError as error:
        return terminal.fail(error)
    except OSError as error:
        return terminal.fail(CallError("cannot_serve", f"cannot start the console: {error}"))
    return 0
