"""Colour for what the commands print."""

import os
import sys

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def paint(text: str, style: str | None) -> str:
    """Plain unless the output is a terminal that shows colour and NO_COLOR is not set."""
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if style and wanted and sys.stdout.isatty():
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m"
    return text
