"""`conn undo`: take back what agents' commands did to files."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NoReturn

from conn.audit.describe import actor_name, counts
from conn.cli.colour import paint
from conn.cli.log import moment
from conn.text import size_in_words, visible
from conn.undo import wording
from conn.undo.answers import UNFINISHED, File, Outcome, Record, Unavailable
from conn.undo.client import Undo
from conn.undo.limits import CurrentLimits

FILES_SHOWN = 40
# After more rows than these, the command's name may have scrolled away.
ROWS_IN_SIGHT = 15
COLOURS = {"restore": "green", "remove": "red", "leave": "yellow"}
EXAMPLES = """\
examples:
  conn undo               take back the last agent command that changed files here
  conn undo --list        see the commands that can be taken back
  conn undo --since 20m   take back all of the last twenty minutes
  conn redo               take an undo back

exit status: 0 done, 1 nothing was done or it was not finished, 2 bad usage
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EXAMPLES
    add = parser.add_argument
    add("id", nargs="?", metavar="ID", help="a command's id, from --list, a result or the log")
    add("--since", metavar="WHEN", type=moment, help="every command since 20m, 2h, or a local time")
    add_answers(parser)
    modes = parser.add_mutually_exclusive_group().add_argument
    modes("--list", action="store_true", help="list the commands that changed files here")
    modes("--forget", action="store_true", help="delete all that is saved, for every project")
    add("--json", action="store_true", help="with --list: print a JSON array")
    parser.set_defaults(misuse=parser.error)


def add_answers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-y", "--yes", action="store_true", help="do not ask")
    parser.add_argument("--force", action="store_true", help="also take paths that changed since")


def run(options: argparse.Namespace) -> int:
    if options.id and (options.since or options.list):
        options.misuse("an ID goes with neither --since nor --list")
    if options.forget and (options.id or options.since):
        options.misuse("--forget deletes all that is saved, and takes no ID or --since")
    if options.json and not options.list:
        options.misuse("--json goes with --list")
    undo = Undo(options.config_dir)
    if options.forget:
        return _forget(undo, options)
    if options.id:
        return take_back(undo, [options.id], options, "undo")
    records = records_here(undo)
    if options.since:
        records = [record for record in records if record.ended >= options.since.timestamp()]
    if options.list:
        return _list(records, options)
    ids = [r.id for r in records if r.kind == "command" and r.is_open(options.force)]
    mention_unfinished(records)
    if not ids:
        nothing_here(options, "is left to undo" if records else "has changed files")
    if options.since:
        return take_back(undo, ids, options, "undo")
    return take_back(undo, ids[:1], options, "undo", earlier=ids[1:2])


def here() -> str:
    """A command may have deleted the folder that the person stands in."""
    try:
        return os.getcwd()
    except OSError:
        return os.environ.get("PWD", "/")


def records_here(undo: Undo) -> list[Record]:
    records, error = undo.history(here())
    if error:
        print(f"conn: {visible(error)} `conn undo --forget` starts anew.", file=sys.stderr)
    return records


def nothing_here(options: argparse.Namespace, what: str) -> NoReturn:
    when = " in that time" if getattr(options, "since", None) else ""
    said = f"No agent command {what} in {wording.short(here(), '/')}{when}."
    try:
        CurrentLimits(options.config_dir).require_enabled()
    except Unavailable as cause:
        said += f" Nothing is being saved: {cause}."
    sys.exit(said)


def mention_unfinished(records: list[Record]) -> None:
    for said in wording.unfinished(records):
        print(said, file=sys.stderr)


def take_back(
    undo: Undo, ids: list[str], options: argparse.Namespace, verb: str, earlier: Sequence[str] = ()
) -> int:
    preview = undo.preview(ids, options.force)
    if not preview.records:
        sys.exit(f"{visible(preview.error)} See `conn undo --list`.")
    _show(preview)
    if preview.error:
        sys.exit(visible(preview.error))
    question = verb.capitalize()
    if len(preview.files) > ROWS_IN_SIGHT:
        count, newest = len(preview.records), wording.subject(preview.records[0])
        question += f" {count} commands" if count > 1 else f" `{newest}`"
    if preview.taken and not (options.yes or _agrees(f"{question}?")):
        return 1
    outcome = undo.undo(ids, options.force)
    _show_files([file for file in outcome.left if file not in preview.left])
    for caution in outcome.cautions:
        if caution not in preview.cautions:
            print(paint(visible(caution), "yellow"))
    said = wording.result(outcome, "Undone" if verb == "undo" else "Redone")
    if outcome.taken and not outcome.error:
        said += f" To take that back: conn {'redo' if verb == 'undo' else 'undo'}"
    print(said if outcome.files or outcome.error else "All is already as it was before.")
    if any(file.forceable for file in outcome.left):
        again = " ".join(ids) if len(ids) == 1 and verb == "undo" else ""
        command = f"conn undo {again} --force" if again else "Again with --force, it"
        print(f"{command} takes what changed since too, and can itself be taken back.")
    if earlier and outcome.left and not outcome.taken:
        print(f"For the command before it: conn undo {earlier[0]}")
    return 1 if outcome.error or (outcome.left and not outcome.taken) else 0


def _show(preview: Outcome) -> None:
    for record in preview.records:
        who = f"{_who(record)}, {wording.ago(record.ended)}"
        print(f"{paint(record.id, 'dim')}  {paint(wording.subject(record), 'bold')}  ({who})")
    _show_files(preview.taken)
    _show_files(preview.left)
    for caution in preview.cautions:
        print(paint(visible(caution), "yellow"))


def _show_files(files: list[File]) -> None:
    """What is left alone is always named in full."""
    cwd = here()
    shown = files if files and files[0].action == "leave" else files[:FILES_SHOWN]
    for path, action, why, _ in shown:
        cause = f"  ({visible(why)})" if why else ""
        print(f"  {paint(f'{action:<7}', COLOURS[action])}  {wording.short(path, cwd)}{cause}")
    if len(files) > len(shown):
        print(paint(f"  and {len(files) - len(shown):,} more, which `conn diff` shows", "dim"))


def _agrees(question: str) -> bool:
    try:
        agreed = input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        sys.exit("\nThere is nobody to ask, so nothing was changed. Add --yes to go ahead.")
    if not agreed:
        print("Nothing was changed.")
    return agreed


def _list(records: list[Record], options: argparse.Namespace) -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    finished = [record for record in records if record.state != UNFINISHED]
    if options.json:
        print(json.dumps([_as_json(record) for record in finished], indent=2))
        return 0
    width = max((len(_who(record)) for record in finished), default=0)
    for record in reversed(finished):
        start = f"{record.id}  {datetime.fromtimestamp(record.ended):%m-%d %H:%M}"
        print(f"{paint(start, 'dim')}  {_who(record):<{width}}  {wording.subject(record)}")
        state = paint(f" · {record.state}", "yellow") if record.state else ""
        print(f"{'':<{len(start) + width + 4}}{paint(_summary(record), 'dim')}{state}")
    if not finished:
        print(f"No agent command has changed files in {wording.short(here(), '/')}.")
    mention_unfinished([record for record in records if record.state == UNFINISHED])
    return 0


def _as_json(record: Record) -> dict[str, object]:
    ended = datetime.fromtimestamp(record.ended, UTC).isoformat(timespec="milliseconds")
    return {
        "id": record.id,
        "kind": record.kind,
        "ts": ended.replace("+00:00", "Z"),
        "session": record.session,
        "actor": record.actor,
        "cmd": record.line or None,
        "cwd": record.cwd or None,
        "created": record.created,
        "modified": record.modified,
        "deleted": record.deleted,
        "summary": _summary(record),
        "state": record.state or None,
        "of": record.took_back,
    }


def _summary(record: Record) -> str:
    return counts(record.created, record.modified, record.deleted)


def _who(record: Record) -> str:
    return "you" if record.actor == "human" else visible(actor_name(record.actor))


def _forget(undo: Undo, options: argparse.Namespace) -> int:
    size = size_in_words(undo.size())
    # Asked only on a terminal: the option says plainly enough what a script means.
    question = f"Delete all that undo has saved, for every project ({size})?"
    if sys.stdin.isatty() and not (options.yes or _agrees(question)):
        return 1
    try:
        undo.forget()
    except OSError as error:
        sys.exit(f"conn undo: cannot delete {visible(str(error.filename))}: {error.strerror}")
    print(f"The undo store is empty: {size} freed.")
    return 0
