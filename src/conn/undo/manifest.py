"""What was last seen at each path. Looking again reports every difference to one listener."""

import math
import os
import stat
import time
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from conn.undo import git
from conn.undo.answers import (
    BUILD,
    NO_PROJECT,
    NOT_YET,
    OTHER_DISK,
    PACKAGES,
    TOO_LARGE,
    UNREADABLE,
)
from conn.undo.database import span
from conn.undo.entry import Change, Entry, is_folder, pack, unpack
from conn.undo.places import is_reached_directly, is_too_wide, is_within, status_of
from conn.undo.skipping import is_environment, why_skipped
from conn.undo.store import Store
from conn.undo.watcher import Watcher

MOST_ENTRIES = 200_000
_QUICKLY_WALKED = 10_000
# The `turn` of a row that is not saved: files wait in this order, and the last two do not wait.
FIRST, GIT_ITSELF, IN_GIT, GIVEN_UP, OUTPUT = range(5)


class Look(NamedTuple):
    """A folder that is still to be listed."""

    folder: str
    # Its contents were not known, so what is found there is not news.
    quiet: bool


class Manifest:
    def __init__(self, store: Store, config_dir: str, use_inotify: bool) -> None:
        self._store, self._config_dir = store, config_dir
        self.root = store.root
        self.watcher = Watcher(self.root, use_inotify)
        self.on_change: Callable[[Change], None] = lambda change: None
        # Why the project is not followed as a whole.
        self.why = NO_PROJECT if is_too_wide(self.root) or is_within(self.root, config_dir) else ""
        self._entries, self.bytes_held = store.run(
            "SELECT count(*), coalesce(sum(held), 0) FROM files"
        ).fetchone()
        self._walk: list[Look] = []
        # A file with several names changes without an event for each.
        self._linked: set[str] = set()
        # Skipped virtual environments, which are followed once the person puts a file in them.
        self._environments: set[str] = set()
        # The folders for which this keeper has decided whether to skip them.
        self._decided: dict[str, str] = {}
        # A folder, and why it is not looked into. A line's targets tend to share one.
        self._last_asked: tuple[str, str] | None = None

    def get(self, path: str) -> Entry | None:
        found = self._store.one(
            "SELECT entry FROM files WHERE folder = ? AND name = ?", *_key(path)
        )
        return unpack(found) if found else None

    def rows(self, path: str, where: str = "1") -> Iterator[tuple[str, Entry]]:
        """The path and all that is beneath it."""
        select = f"SELECT folder || name, entry FROM files WHERE {where} AND"
        sql = f"{select} folder = ? AND name = ? UNION ALL {select} folder >= ? AND folder < ?"
        found = self._store.run(sql, *_key(path), *span(path)).fetchall()
        return ((each, unpack(entry)) for each, entry in found)

    def why_not_followed(self, path: str) -> str:
        """Empty if `sync` notices a change to the path."""
        if self.why or not is_within(path, self.root):
            return self.why or NO_PROJECT
        return "" if path == self.root else self._why_not_looked_into(os.path.dirname(path))

    def has_saved(self, path: str) -> bool:
        """Whether it is a file of the project, saved as it is now.

        It is looked at, because a file that is mapped into memory changes without an event.
        """
        entry = self.get(path)
        if not (entry and entry.is_file) or entry.why or self.why_not_followed(path):
            return False
        try:
            return entry.matches(os.lstat(path))
        except OSError:
            return False

    @property
    def is_walking(self) -> bool:
        return bool(self._walk)

    @property
    def syncs_quickly(self) -> bool:
        return self.watcher.is_on or self._entries <= _QUICKLY_WALKED

    def sync(self, deadline: float = math.inf) -> bool:
        """Bring the project's rows up to date. False if the deadline came first."""
        if self.why or not self.walk(deadline):
            return False
        hints, linked = self.watcher.take(), len(self._linked)
        root, known = status_of(self.root), self.get(self.root)
        if hints is None or not (root and known and root.st_ino == known.inode):
            self._check(self.root, self._walk)
        else:
            is_direct = cache(is_reached_directly)
            for path in sorted(hints | self._linked | self._environments):
                parent = self.get(os.path.dirname(path))
                if path == self.root or (parent and parent.is_folder and not parent.why):
                    self._check(path, self._walk, is_direct)
            if self.walk(deadline) and len(self._linked) > linked:
                self._check(self.root, self._walk)
        return self.walk(deadline)

    def walk(self, deadline: float) -> bool:
        """Go on with a walk that was begun. True when it is over."""
        while self._walk and time.monotonic() < deadline:
            self._list(self._walk.pop(), self._walk)
            if self._entries > MOST_ENTRIES:
                self.why = TOO_LARGE
                self._walk.clear()
                self.watcher.close()
        return not (self._walk or self.why)

    def look(self, path: str) -> None:
        """Bring the rows of one path and all beneath it up to date, in the project or not."""
        looks: list[Look] = []
        self._check(path, looks)
        while looks:
            self._list(looks.pop(), looks)

    def include(self, folder: str) -> None:
        """Follow a folder of build output after all, until `reconsider`."""
        self._decided[folder] = ""
        self.look(folder)

    def reconsider(self, folder: str) -> None:
        self._decided.pop(folder, None)
        self.look(folder)

    def forget(self, path: str) -> None:
        """Drop the rows of a path that `sync` does not follow."""
        inside = is_within(path, self.root) or bool(self.why)
        for each, entry in self.rows(path):
            if inside or not is_within(each, self.root):
                self.put(each, entry, None)

    def put(self, path: str, old: Entry | None, new: Entry | None) -> None:
        self._entries += (new is not None) - (old is not None)
        self.bytes_held += _held(new) - _held(old)
        if is_folder(old) or is_folder(new):
            self._last_asked = None
        if new is None:
            self._linked.discard(path)
            self._environments.discard(path)
            self._store.run("DELETE FROM files WHERE folder = ? AND name = ?", *_key(path))
        else:
            row = (*_key(path), pack(new), _held(new), _turn(path, new))
            self._store.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?)", *row)

    def put_last_what_git_has(self) -> None:
        for path, mtime in git.indexed(self.root):
            if (entry := self.get(path)) and entry.why == NOT_YET and entry.mtime == mtime:
                sql = "UPDATE files SET turn = ? WHERE folder = ? AND name = ?"
                self._store.run(sql, IN_GIT, *_key(path))
            self._store.pulse()

    def _why_not_looked_into(self, folder: str) -> str:
        if self._last_asked and self._last_asked[0] == folder:
            return self._last_asked[1]
        path = folder
        while not (why := _why_closed(self.get(path))) and path != self.root:
            path = os.path.dirname(path)
        self._last_asked = folder, why
        return why

    def _check(
        self, path: str, looks: list[Look], is_direct: Callable[[str], bool] = is_reached_directly
    ) -> None:
        try:
            status = status_of(path, is_direct)
        except OSError:
            return
        self._compare(path, self.get(path), status, looks, quiet=False)

    def _list(self, look: Look, looks: list[Look]) -> None:
        self._store.pulse()
        if not self.why and is_within(look.folder, self.root):
            self.watcher.watch(look.folder)
        prefix = look.folder + "/"
        try:
            names = os.listdir(look.folder)
        except OSError:
            # It changed since it was seen, or the disk fails. Neither shows that files are gone.
            return
        known = dict(self._store.run("SELECT name, entry FROM files WHERE folder = ?", prefix))
        for name in names:
            old = unpack(known.pop(name)) if name in known else None
            try:
                status = os.lstat(prefix + name)
            except FileNotFoundError:
                status = None
            except OSError:
                continue
            self._compare(prefix + name, old, status, looks, look.quiet)
        for name, packed in known.items():
            self._compare(prefix + name, unpack(packed), None, looks, look.quiet)

    def _compare(
        self,
        path: str,
        old: Entry | None,
        status: os.stat_result | None,
        looks: list[Look],
        quiet: bool,
    ) -> None:
        linked = status and status.st_nlink > 1 and stat.S_ISREG(status.st_mode)
        if linked and not git.git_dir_of(path) and not self.why_not_followed(path):
            self._linked.add(path)
        if old and status and not old.is_folder and old.matches(status):
            if not old.racy:
                return
            again = self._store.save(path, old, keep=False)
            if again and again.content == old.content:
                self.put(path, old, again)
                return
        try:
            new = Entry.of(path, status) if status else None
        except OSError:
            new = None
        if new and new.is_folder:
            new = new.but(why=self._why_skipped(path, old, new))
            if not new.why:
                looks.append(Look(path, quiet or bool(old and old.is_folder and old.why)))
            elif old and not old.why and new.why != UNREADABLE:
                self._drop_beneath(path, quiet=True)
        elif is_folder(old):
            self._drop_beneath(path, quiet)
        if new != old:
            self._report(Change(path, old, new), quiet)

    def _drop_beneath(self, folder: str, quiet: bool) -> None:
        for path, entry in self.rows(folder):
            if path != folder:
                self._report(Change(path, entry, None), quiet)

    def _report(self, change: Change, quiet: bool) -> None:
        self.put(*change)
        self._store.pulse()
        if not quiet:
            self.on_change(change)

    def _why_skipped(self, folder: str, old: Entry | None, new: Entry) -> str:
        if not os.access(folder, os.R_OK | os.X_OK):
            return UNREADABLE
        if folder == self.root:
            return ""
        # A decision stands, or a command that removes `.git` would change what is followed.
        stands = old and old.is_folder and folder in self._decided
        if old and old.inode != new.inode and (old.why == OTHER_DISK or os.path.ismount(folder)):
            stands = False
        if not stands or (old and old.mtime != new.mtime and folder in self._environments):
            why = self._decided[folder] = why_skipped(folder, self._config_dir)
            self._environments.discard(folder)
            if why == PACKAGES and is_environment(folder):
                self._environments.add(folder)
        return self._decided[folder]


def _key(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder + "/", name


def _why_closed(entry: Entry | None) -> str:
    return entry.why if entry and entry.is_folder else ""


def _held(entry: Entry | None) -> int:
    return entry.size if entry and entry.is_file and not entry.why else 0


def _turn(path: str, entry: Entry) -> int | None:
    if entry.why == NOT_YET:
        return GIT_ITSELF if git.git_dir_of(path) else FIRST
    if entry.why == BUILD:
        return OUTPUT
    return GIVEN_UP if entry.why and (not entry.is_skipped or entry.why == OTHER_DISK) else None
