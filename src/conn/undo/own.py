"""What agents' commands have made, and nobody has changed since. A hook reads this by itself."""

import os
import stat
import time
from typing import TYPE_CHECKING

from conn.undo.answers import Record
from conn.undo.database import Database

if TYPE_CHECKING:
    from conn.undo.entry import Change, Entry

# During a longer command the person may well have made files too.
LONGEST_SECONDS = 60


def claim(store: Database, number: int, record: Record, changes: list["Change"]) -> None:
    """A file that was moved here, or put back here, is not the agent's own."""
    if record.ended - record.began > LONGEST_SECONDS:
        return
    claimed = {path for path, old, _ in changes if old and is_claimed(store, path, old)}
    took = any(
        old and not new and path not in claimed and old.is_file for path, old, new in changes
    )
    for path, old, new in changes:
        if not new:
            store.run("DELETE FROM own WHERE path = ?", path)
            continue
        is_fresh = not (took or new.is_older_than(record.began))
        if old:
            is_theirs = path in claimed and (is_fresh or (old.inode == new.inode and not took))
        else:
            is_theirs = is_fresh and not _was_there_first(store, path)
        if is_theirs:
            stamp = _stamp(new.mode, new.inode, new.size, new.ctime)
            store.run("INSERT OR REPLACE INTO own VALUES (?, ?, ?)", path, stamp, number)


def is_claimed(store: Database, path: str, entry: "Entry") -> bool:
    return _claim_on(store, path) == _stamp(entry.mode, entry.inode, entry.size, entry.ctime)


def is_own(store: Database, path: str, deadline: float) -> bool:
    """Whether the path and all beneath it are as agents made them. May raise `OSError`."""
    paths = [path]
    while paths and time.monotonic() < deadline:
        status = os.lstat(each := paths.pop())
        stamp = _stamp(status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns)
        if _claim_on(store, each) != stamp:
            return False
        if stat.S_ISDIR(status.st_mode):
            paths += [f"{each}/{name}" for name in os.listdir(each) if name != "__pycache__"]
    return not paths


def _was_there_first(store: Database, path: str) -> bool:
    """Whether agents found something at the path before they ever made it, as with `git stash`."""
    from conn.undo.entry import unpack_or_none

    first = store.one("SELECT before FROM changes WHERE path = ? ORDER BY number", path)
    return bool(first and unpack_or_none(first))


def _claim_on(store: Database, path: str) -> object:
    return store.one("SELECT stamp FROM own WHERE path = ?", path)


def _stamp(mode: int, inode: int, size: int, ctime: int) -> str:
    return f"{inode}" if stat.S_ISDIR(mode) else f"{inode} {size} {ctime}"
