"""What is said of undo, in the terminal, the console and the hook. All of it is safe to draw."""

import os
import re
import time
from collections.abc import Iterator
from itertools import takewhile

from conn.text import visible
from conn.undo.answers import UNFINISHED, Changed, Outcome, Paths, Record
from conn.undo.places import is_within

_LONGEST_LINE = 70
_UNFINISHED_SHOWN = 3


def short(path: str, cwd: str) -> str:
    """As one would type it in `cwd`."""
    home = os.path.expanduser("~").rstrip("/")
    if is_within(path, cwd) and cwd != "/":
        return visible(path[len(cwd) + 1 :] or "./")
    return visible("~" + path[len(home) :] if home and is_within(path, home) else path)


def subject(record: Record) -> str:
    """A record's line, or for an undo the ids that it took back."""
    if record.kind != "command":
        return visible(f"{record.kind} of {', '.join(record.took_back)}")
    first, more, _ = record.line.strip().partition("\n")
    return visible(first[:_LONGEST_LINE]) + "…" * bool(more or len(first) > _LONGEST_LINE)


def ago(moment: float) -> str:
    seconds = time.time() - moment
    for unit, length in (("d", 86400), ("h", 3600), ("min", 60)):
        if seconds >= length:
            return f"{seconds // length:.0f} {unit} ago"
    return "just now"


def loss(changed: Changed, cwd: str, way_back: str) -> str | None:
    """The line for a command that nobody was asked about, if it destroyed an only copy."""
    said = []
    if changed.only_here.total:
        them = "it" if changed.only_here.total == 1 else "them"
        named = _some(changed.only_here, cwd)
        said.append(f"{named} lost, and git cannot restore {them}. {way_back} brings {them} back.")
    if changed.unsaved.total and changed.deleted.total:
        named, why = _some(changed.unsaved, cwd), visible(changed.why)
        said.append(f"{named} not saved ({why}) and cannot be brought back.")
    return " ".join(said) or None


def result(outcome: Outcome, deed: str) -> str:
    """`deed` is "Undone" or "Redone"."""
    if outcome.error:
        return visible(outcome.error)
    actions = [file.action for file in outcome.files]
    told = {"restore": "restored", "remove": "removed", "leave": "left alone"}
    counts = ", ".join(f"{n:,} {word}" for each, word in told.items() if (n := actions.count(each)))
    if outcome.taken:
        return f"{deed}: {counts}."
    return f"Nothing was changed{f': {counts}' if counts else ''}."


def unfinished(records: list[Record]) -> Iterator[str]:
    """Of those since the last finished command, for one of them may be what the person means."""
    for record in takewhile(lambda each: each.state == UNFINISHED, records[:_UNFINISHED_SHOWN]):
        yield (
            f"{record.id} ({subject(record)}, {ago(record.began)}) has not reported its end."
            f" To take back what has changed since it began: conn undo {record.id}"
        )


def diff_rows(diff: list[str]) -> Iterator[tuple[str, str]]:
    """Each row with its kind. A removed "-- comment" is no file's heading."""
    old = new = 0
    for row in diff:
        if old > 0 or new > 0:
            old, new = old - (row[0] in " -"), new - (row[0] in " +")
            yield {"+": "added", "-": "removed"}.get(row[0], ""), row
        elif hunk := re.fullmatch(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@", row):
            old, new = map(int, hunk.groups("1"))
            yield "hunk", row
        else:
            yield "" if row.startswith("\\") else "file", row


def _some(found: Paths, cwd: str) -> str:
    first = short(found.first[0], cwd)
    return f"{first} was" if found.total == 1 else f"{first} and {found.total - 1:,} more were"
