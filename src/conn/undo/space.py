"""Keeping the stores of all projects within the limits, oldest first."""

import contextlib
import os
import shutil
import sqlite3
import time

from conn.undo.answers import DISK_FULL, STORE_FULL, Limits
from conn.undo.link import lock
from conn.undo.places import notes_dir, size_of, store_dirs, stores_dir
from conn.undo.store import Store

_MEASURE_EVERY = 4 * 2**20
_ENDED = "SELECT ended, number FROM records WHERE ended AND coalesce(running, '') = ''"


class Space:
    def __init__(self, store: Store, config_dir: str, limits: Limits) -> None:
        self._store, self._config_dir, self.limits = store, config_dir, limits
        # What may be written before the disk and the stores are measured again.
        self._credit = 0
        self._trimmed_in_vain = -60.0

    def renew(self, limits: Limits) -> None:
        self.limits, self._credit = limits, 0

    def free(self) -> int:
        return shutil.disk_usage(self._store.folder).free

    def largest_target(self) -> int:
        """A copy of something huge would take the very space that its deletion is to free."""
        return min(self.limits.largest_target, self.free() // 10)

    def why_no_disk(self, size: int) -> str:
        # A content is written twice: to the database's log, and then to its place.
        return DISK_FULL if self.free() - 2 * size < self.limits.min_free_space else ""

    def take(self, size: int) -> str:
        """Make room for a content, or say why there is none."""
        size += 256
        if size > self._credit:
            self._store.commit()
            credit = max(size, min(_MEASURE_EVERY, self.limits.max_total_size // 50))
            if why := self.why_no_disk(credit):
                return why
            wanted = 2 * credit
            if self._excess(wanted) > 0 and time.monotonic() - self._trimmed_in_vain > 60:
                self.trim(wanted + self.limits.max_total_size // 10)
                if self._excess(wanted) > 0:
                    self._trimmed_in_vain = time.monotonic()
            if self._excess(wanted) > 0:
                return STORE_FULL
            self._credit = credit
        self._credit -= size
        return ""

    def trim(self, room: int = 0) -> None:
        """Drop what is too old, and then the oldest until there is this much room."""
        expired = time.time() - self.limits.keep_days * 86400
        self._store.sweep()
        with contextlib.ExitStack() as opened:
            excess, unswept = self._excess(room), set[Store]()
            for when, folder, store, number in sorted(self._ages(opened), key=lambda age: age[0]):
                if when > expired and excess <= 0:
                    excess = self._sweep(unswept, room)
                    if excess <= 0:
                        break
                if store is None:
                    excess -= _remove_if_idle(folder)
                    continue
                with contextlib.suppress(sqlite3.Error):
                    # A guess from above, so that no more is dropped than the next sweep shows.
                    entries = (entry for change in store.changes(number) for entry in change[1:])
                    excess -= sum(entry.size + 256 for entry in entries if entry)
                    store.drop(number)
                    store.commit()
                    unswept.add(store)
            self._sweep(unswept, room)
        with contextlib.suppress(OSError):
            for note in list(os.scandir(notes_dir(self._config_dir))):
                if note.stat().st_mtime < expired:
                    os.unlink(note)

    def _ages(self, opened: contextlib.ExitStack) -> list[tuple[float, str, Store | None, int]]:
        """Each record, and each store as a whole, with the time of its last use."""
        ages: list[tuple[float, str, Store | None, int]] = []
        for folder in store_dirs(self._config_dir):
            used = 0.0
            with contextlib.suppress(OSError):
                used = os.stat(folder).st_mtime
            with contextlib.suppress(sqlite3.Error):
                store = self._store
                if folder != store.folder:
                    store = opened.enter_context(contextlib.closing(Store(folder)))
                for ended, number in store.run(_ENDED):
                    ages.append((ended, folder, store, number))
            with contextlib.suppress(OSError):
                used = os.stat(os.path.join(folder, "pid")).st_mtime
            ages.append((used, folder, None, 0))
        return ages

    def _sweep(self, stores: set[Store], room: int) -> int:
        while stores:
            with contextlib.suppress(sqlite3.Error):
                stores.pop().sweep()
        return self._excess(room)

    def _excess(self, room: int) -> int:
        return size_of(stores_dir(self._config_dir)) + room - self.limits.max_total_size


def _remove_if_idle(folder: str) -> int:
    """Remove a store that has no keeper, and return its size."""
    try:
        held = lock(folder)
    except OSError:
        return 0
    size = size_of(folder)
    shutil.rmtree(folder, ignore_errors=True)
    os.close(held)
    return size
