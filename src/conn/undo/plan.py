"""Working out what an undo may do. Nothing here changes the person's files.

Records are taken back on paper, newest first. A path moves to what it was before a command only
from what that command left, so it stops at any version that the person made in between.
"""

import os
import stat
from pathlib import PurePath

from conn.undo import git
from conn.undo.answers import CACHE, NOT_YET, SPECIAL, TOO_LARGE, UNREADABLE, File, Record
from conn.undo.entry import Change, Entry, is_folder, same, same_content, shown
from conn.undo.manifest import Manifest
from conn.undo.moves import identity, moved
from conn.undo.places import is_reached_directly, status_of
from conn.undo.space import Space
from conn.undo.store import Store

# What a restore writes before it renames it into place.
TEMPORARY = ".conn-undo-partial"
CHANGED_SINCE = "changed since"
# It goes with the folder that holds it.
BYTECODE = "__pycache__"


class Plan:
    def __init__(self, store: Store, manifest: Manifest, space: Space, force: bool) -> None:
        self._store, self._manifest, self._space, self._force = store, manifest, space, force
        self._given_up = 0
        self._room = space.largest_target()
        self._found: dict[str, Entry | None] = {}
        self._wanted: dict[str, Entry | None] = {}
        self.left: dict[str, File] = {}
        # Files to be removed that are older than the command that put them there.
        self.brought_in: list[str] = []
        # A restore that was cut short may have left these between two steps.
        self._interrupted = {
            path
            for (path,) in store.run(
                "SELECT path FROM changes WHERE number IN"
                " (SELECT number FROM records WHERE running = '')"
            )
        }

    def take_back(self, record: Record, changes: list[Change]) -> None:
        repositories: dict[str, list[Change]] = {}
        changes = self._move_back(changes)
        lost = [old for _, old, new in changes if old and old.why not in ("", CACHE) and not new]
        returning = {old.content for _, old, _ in changes if old and old.is_file and not old.why}
        for change in changes:
            self._store.pulse()
            path, before, after = change
            if folder := git.git_dir_of(path):
                repositories.setdefault(folder, []).append(change)
            elif same(self._now(path), before):
                continue
            elif why := self._why_impossible(path, before):
                if not (before and before.why in (CACHE, SPECIAL)):
                    self._leave(path, before or after, why)
            elif not (self._force or self._is_as_left(change)):
                self._leave(path, before or after, CHANGED_SINCE, forceable=True)
            elif not self._force and _may_hold(change, lost, record, returning):
                self._leave(path, after, "may hold what was not saved", forceable=True)
            else:
                self._wanted[path] = before
                if record.kind == "command" and _was_moved(change, record, returning):
                    self.brought_in.append(path)
        for folder, inside in repositories.items():
            self._take_back_repository(folder, inside)

    def steps(self) -> list[Change]:
        """From what is there to what is wanted, sorted so that a folder precedes its contents."""
        wanted, given_up = self._wanted, -1
        # Giving up one end of a move affects the other, and the folders around that.
        while given_up != self._given_up:
            given_up = self._given_up
            self._give_up_loose_ends()
            self._give_up_misfits()
        steps = [Change(path, self._found[path], wanted[path]) for path in sorted(wanted)]
        return [step for step in steps if not same(step.before, step.after)]

    def witnesses(self, steps: list[Change]) -> list[Change]:
        """The rest of each repository that the steps change, by which a redo knows it again."""
        paths = {step.path for step in steps}
        folders = filter(None, set(map(git.git_dir_of, paths)))
        rest = {path for folder in folders for path in self._paths_in(folder)} - paths
        return [Change(p, self._now(p), self._now(p)) for p in rest if not git.is_object(p)]

    def _move_back(self, changes: list[Change]) -> list[Change]:
        """Returns the other changes. Both ends of a move get an entry that says it is not saved."""
        entries, done = {path: before for path, before, _ in changes}, set[str]()
        for old, new in moved(changes).items():
            entry, there = entries[old], self._now(new)
            is_real = new not in self._wanted
            if not (entry and there and identity(there) == identity(entry)):
                continue
            if self._now(old) or not (is_real or there.why):
                continue
            if is_real:
                self._found[new] = there.but(why=entry.why, content=b"")
            self._wanted[old], self._wanted[new] = there.but(why=entry.why, content=b""), None
            done |= {old, new}
        return [change for change in changes if change.path not in done]

    def _give_up_loose_ends(self) -> None:
        """A move needs both its ends, a free place to go to, and its folders until it is done."""
        ends = [Change(path, self._found[path], wanted) for path, wanted in self._wanted.items()]
        sources = {
            path: found for path, found, wanted in ends if found and found.why and not wanted
        }
        usable = {
            identity(found): path
            for path, found in sources.items()
            if all(
                not (e := self._wanted.get(folder)) or e.is_folder
                for folder in map(str, PurePath(path).parents)
            )
        }
        for path, found, wanted in ends:
            if wanted and wanted.why and not same_content(found, wanted):
                if found or identity(wanted) not in usable:
                    self._give_up(path, f"was not saved: {wanted.why}")
                else:
                    del sources[usable.pop(identity(wanted))]
        for path in sources:
            self._give_up(path, "cannot be moved back")

    def _give_up_misfits(self) -> None:
        wanted = self._wanted
        for path in sorted(wanted, reverse=True):
            found = self._found[path]
            goes = found and found.is_folder and not (found.why or is_folder(wanted[path]))
            if goes and not self._empties(path):
                self._give_up(path, "holds other files")
        for path in sorted(wanted):
            if wanted.get(path) and not self._has_folder(parent := os.path.dirname(path)):
                gone = not os.path.lexists(parent)
                self._give_up(path, f"its folder is {'gone' if gone else 'now a link or a file'}")

    def _take_back_repository(self, folder: str, changes: list[Change]) -> None:
        """The changes hold every path of the repository but its unchanged objects."""
        listed = {change.path for change in changes}
        stays = not any(path == folder and not before for path, before, _ in changes)
        for path in self._paths_in(folder) - listed:
            if not (stays and git.is_object(path)):
                changes.append(Change(path, None, None))
        # Editors fetch in the background, and each fetch rewrites this file.
        changes = [c for c in changes if not (c.path.endswith("/FETCH_HEAD") and same(*c[1:]))]
        changes = [change for change in changes if not self._is_back(change)]
        in_the_way = not all(self._is_as_left(c) or self._is_like(c.path, c.after) for c in changes)
        if in_the_way and stays:
            # What the person has made since may need the command's objects.
            changes = [c for c in changes if c.before or not git.is_object(c.path)]
        changes = [c for c in changes if not (c.before and c.before.is_skipped)]
        whys = (self._why_impossible(path, before) for path, before, _ in changes)
        if why := next(filter(None, whys), ""):
            self.left[folder] = File(folder + "/", "leave", why)
        elif in_the_way and not self._force:
            self.left[folder] = File(folder + "/", "leave", CHANGED_SINCE, forceable=True)
        else:
            self._wanted.update({path: before for path, before, _ in changes})

    def _is_back(self, change: Change) -> bool:
        path, before, after = change
        untouched = same(before, after) or git.is_object(path)
        return self._is_like(path, before) if untouched else same(self._now(path), before)

    def _is_like(self, path: str, entry: Entry | None) -> bool:
        return git.same_to_git(self._store, Change(path, self._now(path), entry))

    def _paths_in(self, folder: str) -> set[str]:
        paths = {path for path in self._wanted if path.startswith(folder + "/")}
        for parent, folders, names in os.walk(folder) if is_reached_directly(folder) else ():
            paths.update(f"{parent}/{name}" for name in folders + names if name != TEMPORARY)
        return {p for p in paths if git.is_object(p) or not (e := self._now(p)) or not e.is_skipped}

    def _is_as_left(self, change: Change) -> bool:
        now = self._now(change.path)
        midway = change.path in self._interrupted and (now is None or now.is_folder)
        return midway or same(now, change.after)

    def _why_impossible(self, path: str, wanted: Entry | None) -> str:
        """No content is replaced unless both it and its replacement are safely in the store."""
        self._now(path)
        found = self._found[path]
        if same_content(found, wanted):
            return ""
        if wanted and wanted.why:
            return "was not saved" + f": {wanted.why}" * (wanted.why != NOT_YET)
        if wanted and not self._store.is_intact(wanted):
            return "its saved copy is damaged"
        if found and found.is_file and not found.why and not self._store.is_intact(found):
            found = self._found[path] = self._read(path, found.but(content=b"", why=NOT_YET))
        if found and found.why and not found.is_folder:
            return f"could not be saved for a redo: {found.why}"
        return ""

    def _now(self, path: str) -> Entry | None:
        """What is at the path after the records that were taken back so far."""
        if path not in self._found:
            self._found[path] = self._look(path)
        return self._wanted.get(path, self._found[path])

    def _look(self, path: str) -> Entry | None:
        try:
            if not (status := status_of(path)):
                return None
            entry, known = Entry.of(path, status), self._manifest.get(path)
        except OSError:
            return Entry(stat.S_IFREG, 0, 0, 0, 0, (0, 0), why=UNREADABLE)
        if not entry.is_file:
            return entry
        if known and known.matches(status) and not (known.why or known.racy):
            return known
        return self._read(path, entry)

    def _read(self, path: str, entry: Entry) -> Entry:
        large = entry.size > self._space.limits.max_file_size
        if large and entry.size > self._room:
            return entry.but(why=TOO_LARGE)
        self._room -= entry.size if large else 0
        why = self._space.why_no_disk(entry.size)
        read = self._store.save(path, entry, keep=not why) or entry.but(why="still changing")
        return entry.but(why=why) if why and not self._store.is_intact(read) else read

    def _empties(self, folder: str) -> bool:
        try:
            names = set(os.listdir(folder)) - {TEMPORARY}
        except OSError:
            return False
        if is_reached_directly(f"{folder}/{BYTECODE}"):
            names.discard(BYTECODE)
        paths = (f"{folder}/{name}" for name in names)
        return all(path in self._wanted and self._wanted[path] is None for path in paths)

    def _has_folder(self, folder: str) -> bool:
        if folder in self._wanted:
            return is_folder(self._wanted[folder])
        if is_reached_directly(folder):
            return True
        if not self._force or self._now(folder) or not self._has_folder(os.path.dirname(folder)):
            return False
        self._wanted[folder] = Entry(stat.S_IFDIR | 0o755, 0, 0, 0, 0, (-1, -1))
        return True

    def _give_up(self, path: str, why: str) -> None:
        self._given_up += 1
        entry = self._wanted.pop(path) or self._found[path]
        if folder := git.git_dir_of(path):
            self.left.setdefault(folder, File(folder + "/", "leave", why))
        else:
            self._leave(path, entry, why, forceable=why.endswith("gone"))

    def _leave(self, path: str, entry: Entry | None, why: str, forceable: bool = False) -> None:
        self.left.setdefault(path, File(shown(path, entry), "leave", why, forceable))


def _may_hold(change: Change, lost: list[Entry], record: Record, returning: set[bytes]) -> bool:
    """Whether the file may be all that is left of what was lost, moved or converted."""
    is_new = not change.before and change.after and change.after.is_file
    if is_new and any(entry.is_file for entry in lost):
        return True
    return bool(lost) and _was_moved(change, record, returning)


def _was_moved(change: Change, record: Record, returning: set[bytes]) -> bool:
    """Whether the command left a file that is older than itself, and that returns nowhere else."""
    after = change.after
    if not (after and after.is_file and after.is_older_than(record.began)):
        return False
    return not same_content(change.before, after) and (
        bool(after.why) or after.content not in returning
    )
