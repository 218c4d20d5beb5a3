"""`conn redo`: take the last undo back."""

import argparse
import sys

from conn.cli.undo import add_answers, here, records_here, take_back
from conn.undo.client import Undo
from conn.undo.wording import short


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_answers(parser)


def run(options: argparse.Namespace) -> int:
    undo = Undo(options.config_dir)
    for record in records_here(undo):
        if record.kind == "undo" and record.is_open(options.force):
            return take_back(undo, [record.id], options, "redo")
    sys.exit(f"There is no undo to take back in {short(here(), '/')}.")
