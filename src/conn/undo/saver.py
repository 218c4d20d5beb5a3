"""Copying the contents that the manifest lists into the store."""

import os
import time
from collections.abc import Iterable

from conn.undo import git
from conn.undo.answers import BUILD, CACHE, NOT_YET, PACKAGES, SPECIAL, TOO_LARGE, UNREADABLE
from conn.undo.entry import Entry, pack, unpack
from conn.undo.manifest import GIVEN_UP, OUTPUT, Manifest
from conn.undo.places import is_too_wide
from conn.undo.skipping import why_skipped
from conn.undo.space import Space
from conn.undo.store import Store

# More files than this cannot be saved while a command waits.
MOST_NAMED_FILES = 20_000


class Saver:
    def __init__(self, store: Store, manifest: Manifest, space: Space, config_dir: str) -> None:
        self._store, self._manifest, self._space = store, manifest, space
        self._config_dir = config_dir
        # Why the last file found no room, if it did not.
        self.no_room = ""

    def save_waiting(self, deadline: float) -> str:
        """Work through the project's files. Says why some are not saved, if any are not."""
        select = "SELECT folder || name, entry FROM files WHERE turn < ? ORDER BY turn LIMIT 64"
        restless: set[str] = set()
        while rows := self._store.run(select, GIVEN_UP).fetchall():
            files = [(path, unpack(entry)) for path, entry in rows if path not in restless]
            if why := self.save(files, deadline) if files else NOT_YET:
                return why
            # A file that comes round again is being written to.
            restless = {path for path, _ in rows}
        return self.why_unsaved()

    def why_unsaved(self) -> str:
        found = self._store.one("SELECT entry FROM files WHERE turn < ? ORDER BY turn", OUTPUT)
        return self.explained(unpack(found).why if found else "")

    def explained(self, why: str) -> str:
        """Files also go on waiting when there is no room for them."""
        return self.no_room or why if why == NOT_YET else why

    def save(self, files: Iterable[tuple[str, Entry]], deadline: float, named: bool = False) -> str:
        """Says why it stopped early, if it did."""
        for path, entry in files:
            if time.monotonic() > deadline:
                return NOT_YET
            saved: Entry | None = entry.but(why=TOO_LARGE)
            if named or self._fits(path, entry):
                self.no_room = self._space.take(entry.size)
                if self.no_room:
                    return self.no_room
                saved = self._store.save(path, entry)
            if saved is None:
                self._manifest.look(path)
                if self._manifest.get(path) == entry:
                    self._manifest.put(path, entry, entry.but(why=UNREADABLE))
                continue
            self._manifest.put(path, entry, saved)
            sql = "UPDATE changes SET after = ? WHERE path = ? AND after = ?"
            self._store.run(sql, pack(saved), path, pack(entry))
        return ""

    def _fits(self, path: str, entry: Entry) -> bool:
        limits = self._space.limits
        # A repository is restored whole or not at all, so its packs count as named.
        largest = limits.largest_target if git.git_dir_of(path) else limits.max_file_size
        # Half of the store is kept for what commands replace, and for other projects.
        room = limits.max_total_size // 2 - self._manifest.bytes_held
        return entry.size <= min(largest, room)

    def save_target(self, target: str, deadline: float) -> str:
        """Save all that the manifest lists under a named target, or say why not."""
        unsaved = self._manifest.rows(target, "turn IS NOT NULL")
        files = [(path, entry) for path, entry in unsaved if entry.is_file]
        if why := self.save(files, deadline, named=True):
            return why
        if (entry := self._manifest.get(target)) and entry.why:
            return entry.why
        return next((e.why for _, e in self._manifest.rows(target, "turn IS NOT NULL")), "")

    def weigh(self, targets: Iterable[str], synced: bool) -> dict[str, str]:
        """For each target, why it could not be saved now. Together they share one allowance."""
        answers, room, count = {}, self._space.largest_target(), MOST_NAMED_FILES
        for target in targets:
            sizes, why = self._unsaved_sizes(target, synced, count)
            size = sum(sizes)
            if sizes and not why:
                too_large = len(sizes) > count or size > room
                why = self._space.why_no_disk(0 if too_large else size)
                why = why or (TOO_LARGE if too_large else "")
            if not why:
                room, count = room - size, count - len(sizes)
            answers[target] = why
        return answers

    def _unsaved_sizes(self, target: str, synced: bool, most: int) -> tuple[list[int], str]:
        if os.path.isdir(target) and is_too_wide(target):
            return [], TOO_LARGE
        sizes, paths = list[int](), [target]
        if synced and not self._manifest.why_not_followed(target):
            if (entry := self._manifest.get(target)) and entry.why in (CACHE, PACKAGES, SPECIAL):
                return [], entry.why
            paths = [path for path, _ in self._manifest.rows(target, "turn IS NOT NULL")]
        while paths and len(sizes) + len(paths) <= most:
            path = paths.pop()
            self._store.pulse()
            try:
                entry = Entry.of(path, os.lstat(path))
                why = why_skipped(path, self._config_dir) if entry.is_folder else entry.why
                if why in ("", BUILD, NOT_YET):
                    sizes.append(entry.size if entry.is_file else 0)
                    if entry.is_folder:
                        paths += [f"{path}/{name}" for name in os.listdir(path)]
                    elif entry.is_file and not os.access(path, os.R_OK):
                        return [], UNREADABLE
                elif path == target or why not in (CACHE, PACKAGES, SPECIAL):
                    return [], why
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return [], UNREADABLE
        return sizes, TOO_LARGE if paths else ""
