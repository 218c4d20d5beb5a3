"""`conn ls`: the live sessions, and what waits in them."""

import argparse

from conn.cli.colour import paint
from conn.protocol.client import survey
from conn.protocol.records import Status
from conn.text import visible

_HEADINGS = ("SESSION", "STATE", "MODE", "CONTROL", "AGENTS", "IN FRONT", "WAITING")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has no options of its own."""


def run(options: argparse.Namespace) -> int:
    statuses, silent = survey(options.config_dir)
    rows = sorted([*map(_row, statuses), *((name, "not answering", *"-----") for name in silent)])
    if not rows:
        print("No session is running. Start one with: conn")
        return 0
    widths = [max(map(len, column)) for column in zip(_HEADINGS, *rows, strict=True)]

    def start_of(row: tuple[str, ...]) -> str:
        return "".join(cell.ljust(width + 2) for cell, width in zip(row[:-1], widths, strict=False))

    print(paint(start_of(_HEADINGS) + _HEADINGS[-1], "dim"))
    for row in rows:
        print(start_of(row) + paint(row[-1], None if row[-1] == "-" else "yellow"))
    for error in silent.values():
        print(paint(visible(error.message[0].upper() + error.message[1:]), "red"))
    return 0


def _row(status: Status) -> tuple[str, ...]:
    admitted = [p.agent for p in status.participants if p.standing == "admitted"]
    closed = "private" if status.private else None if status.sharing else "not shared"
    return (
        status.name,
        "attached" if status.attached else "detached",
        closed or status.mode,
        status.controller.agent if status.controller else "you",
        ", ".join(admitted) or "-",
        "-" if status.private else status.program,
        ", ".join(status.waiting) or "-",
    )
