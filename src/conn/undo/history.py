"""Reading the records of all projects. This needs no keeper."""

import contextlib
import difflib
import io
import os
import sqlite3
import stat
from collections.abc import Callable, Iterator
from typing import TypeVar

from conn.text import visible
from conn.undo import git
from conn.undo.answers import History, Record
from conn.undo.database import span
from conn.undo.entry import Change, Entry, same_content
from conn.undo.places import (
    DATABASE,
    is_too_wide,
    is_within,
    project_of,
    store_dir,
    store_dirs,
    work_tree_of,
)
from conn.undo.store import CHUNK, DamagedContent, Store
from conn.undo.summary import files_of

T = TypeVar("T")


def in_each_store(config_dir: str, read: Callable[[Store], list[T]]) -> tuple[list[T], str]:
    """All that `read` finds, and a sentence if a store could not be read."""
    found, error = [], ""
    for folder in store_dirs(config_dir):
        if not os.path.exists(os.path.join(folder, DATABASE)):
            continue
        try:
            with contextlib.closing(Store(folder)) as store:
                if store.one("SELECT count(*) FROM sqlite_master"):
                    found += read(store)
        except (sqlite3.Error, ValueError, TypeError) as cause:
            error = f"The undo store {folder} is damaged or cannot be read ({cause})."
    return found, error


def records_here(config_dir: str, folder: str) -> History:
    here = project_of(folder)
    wide, in_git = is_too_wide(here), work_tree_of(here) == here

    def read(store: Store) -> list[Record]:
        root = store.root
        # A command may have removed the `.git` that joined this folder to its project.
        around = is_within(here, root) and not in_git and not is_too_wide(root)
        vanished = os.path.dirname(root) == here and not os.path.isdir(root)
        if root == here or around or vanished:
            return list(store.records().values())
        beneath = "number IN (SELECT number FROM changes WHERE path >= ? AND path < ?)"
        reaching = {} if wide else store.records(beneath, *span(here))
        records = store.records()
        ids = {
            record.id
            for number, record in records.items()
            if number in reaching
            or record.cwd == here
            or (not wide and is_within(record.cwd, here))
        }
        for record in reversed(records.values()):
            if not ids.isdisjoint(record.took_back):
                ids.add(record.id)
        return [record for record in records.values() if record.id in ids]

    found, error = in_each_store(config_dir, read)
    return History(merged(found), error)


def has_running(config_dir: str, root: str) -> bool:
    try:
        with contextlib.closing(Store(store_dir(config_dir, root))) as store:
            return bool(store.one("SELECT 1 FROM records WHERE running != ''"))
    except sqlite3.Error:
        return False


def merged(records: list[Record]) -> list[Record]:
    """A command that ran in several projects has a record in each."""
    by_id: dict[str, Record] = {}
    for record in sorted(records, key=lambda record: -record.ended):
        if other := by_id.get(record.id):
            record = other._replace(
                created=other.created + record.created,
                modified=other.modified + record.modified,
                deleted=other.deleted + record.deleted,
            )
        by_id[record.id] = record
    return list(by_id.values())


def changes_of(store: Store, id: str) -> list[Change]:
    return [change for number in store.named([id]) for change in store.changes(number)]


def diff_of(store: Store, id: str) -> list[str]:
    """Lines that are safe to draw, apart from their tabs."""
    rows, root, changes = [], store.root, changes_of(store, id)
    by_path = {change.path: change for change in changes}
    for file in files_of(changes):
        path = file.path.rstrip("/")
        name = os.path.relpath(path, root) if is_within(path, root) else path
        if file.path.endswith("/") or git.git_dir_of(path):
            rows.append(f"Folder {visible(name)}/ was {file.action}")
        if not git.git_dir_of(path):
            rows += _diff(store, visible(name), by_path[path])
    return rows


def _diff(store: Store, name: str, change: Change) -> Iterator[str]:
    _, before, after = change
    if before and after and before.mode != after.mode:
        yield f"Mode of {name} changed from {before.mode:06o} to {after.mode:06o}"
    before, after = (None if each and each.is_folder else each for each in (before, after))
    if same_content(before, after):
        return
    action = "modified" if before and after else "created" if after else "deleted"
    old, new = _lines(store, before), _lines(store, after)
    if isinstance(old, str) or isinstance(new, str):
        yield f"File {name} was {action} ({old if isinstance(old, str) else new})"
        return
    if not (old or new):
        yield f"File {name} was {action} (empty)"
    names = [
        os.path.join(side, name) if entry else os.devnull
        for side, entry in (("a", before), ("b", after))
    ]
    for row in difflib.unified_diff(old, new, names[0], names[1]):
        yield "\t".join(map(visible, row.removesuffix("\n").split("\t")))
        if not row.endswith("\n"):
            yield "\\ No newline at end of file"


def _lines(store: Store, entry: Entry | None) -> list[str] | str:
    """The content, or why it is not shown."""
    if entry is None:
        return []
    if entry.why:
        return f"not saved: {entry.why}"
    if stat.S_ISLNK(entry.mode):
        return [f"link to {os.fsdecode(entry.content)}\n"]
    if entry.size > CHUNK:
        return "too large to show"
    try:
        data = b"".join(store.read(entry))
    except DamagedContent:
        return "its saved copy is damaged"
    if b"\0" in data:
        return "binary"
    return [line.decode(errors="surrogateescape") for line in io.BytesIO(data)]
