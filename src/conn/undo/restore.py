"""Carrying out a plan. It is recorded first, so it can be redone, or run again if cut short."""

import contextlib
import errno
import os
import shutil
import stat
import time
from collections.abc import Iterator

from conn.undo import git
from conn.undo.answers import PARTLY_UNDONE, UNDONE, UNFINISHED, File, Outcome, Record
from conn.undo.entry import Change, Entry, same_content, shown
from conn.undo.places import is_reached_directly, is_within, status_of
from conn.undo.plan import BYTECODE, TEMPORARY, Plan
from conn.undo.store import DamagedContent, Store
from conn.undo.summary import counted

# During a longer command the person may have edited files too.
_LONG_SECONDS = 10


def take_back(store: Store, plan: Plan, ids: list[str], record: Record | None) -> Outcome:
    """Undo the records with these ids under a new record, or with none say what that would do."""
    records = store.named(ids)
    for number, each in records.items():
        plan.take_back(each, store.changes(number))
    steps = plan.steps()
    cautions = tuple(text for pair in records.items() for text in _cautions(store, *pair))
    cautions += tuple(_brought_in(plan, steps))
    failures: dict[str, str] = {}
    if record and steps:
        record = counted(record._replace(ended=time.time()), steps)
        _announce(store, record, steps + plan.witnesses(steps))
        failures = _carry_out(store, steps)
        if not failures:
            store.run("UPDATE records SET running = NULL WHERE running = ''")
    if record and not failures and (steps or not plan.left):
        _mark(store, records, partly=any(file.forceable for file in plan.left.values()))
    files = (*_files(steps, failures), *plan.left.values())
    error = "Not all of it could be done. Mend the cause and run it again." if failures else ""
    return Outcome(tuple(records.values()), files, cautions, error)


def _announce(store: Store, record: Record, steps: list[Change]) -> None:
    number = store.add(record, running="")
    for step in steps:
        store.note(number, step)
    store.commit()
    # This puts all that is about to be replaced on the disk, should the power fail.
    store.run("PRAGMA wal_checkpoint(FULL)")


def _mark(store: Store, records: dict[int, Record], partly: bool) -> None:
    for number, record in records.items():
        store.update(number, record._replace(state=PARTLY_UNDONE if partly else UNDONE))
        for earlier, command in store.named(record.took_back).items():
            store.update(earlier, command._replace(state=""))


def _carry_out(store: Store, steps: list[Change]) -> dict[str, str]:
    """Returns the cause for each path that failed."""
    failures: dict[str, str] = {}

    @contextlib.contextmanager
    def attempt(path: str) -> Iterator[None]:
        store.pulse()
        try:
            yield
        except OSError as error:
            failures.setdefault(path, (error.strerror or str(error)).lower())
        except DamagedContent:
            failures[path] = "its saved copy is damaged"

    def remove(removals: list[Change]) -> None:
        for path, found, _ in reversed(removals):
            with attempt(path), _opened(os.path.dirname(path)):
                assert found
                _remove(path, found)

    # What is not saved is never removed or written. It is moved back.
    sources = {
        found.inode: (path, found)
        for path, found, wanted in steps
        if found and found.why and not wanted
    }
    first, last = list[Change](), list[Change]()
    for step in steps:
        path, found, wanted = step
        if found and not found.why and (not wanted or found.is_folder != wanted.is_folder):
            holds = found.is_folder and any(is_within(at, path) for at, _ in sources.values())
            (last if holds else first).append(step)
    # Removals come first, since a disk may take `a` and `A` for one name.
    remove(first)
    for path, found, wanted in steps:
        if wanted and path not in failures:
            replaced = found if found and found.is_folder == wanted.is_folder else None
            with attempt(path), _opened(os.path.dirname(path)):
                if wanted.why and not same_content(found, wanted):
                    _move(sources.get(wanted.inode), path)
                else:
                    _write(store, path, replaced, wanted)
    remove(last)
    # A folder gets its mode last, since that may forbid writing to it.
    for path, _, wanted in reversed(steps):
        if wanted and wanted.is_folder and path not in failures and is_reached_directly(path):
            with attempt(path):
                os.chmod(path, stat.S_IMODE(wanted.mode))
    return failures


def _remove(path: str, found: Entry) -> None:
    _expect(path, found)
    if found.is_folder:
        _clear(os.path.join(path, TEMPORARY))
        if os.listdir(path) == [BYTECODE]:
            shutil.rmtree(os.path.join(path, BYTECODE))
        os.rmdir(path)
    else:
        os.unlink(path)


def _move(source: tuple[str, Entry] | None, path: str) -> None:
    if source is None:
        raise OSError(errno.ENOENT, "it is no longer where it was moved to")
    with _opened(os.path.dirname(source[0])):
        _expect(*source)
        _expect(path, None)
        os.rename(source[0], path)


def _write(store: Store, path: str, found: Entry | None, wanted: Entry) -> None:
    """The path holds all of the old content or all of the new, at every moment."""
    mode = stat.S_IMODE(wanted.mode)
    if same_content(found, wanted):
        _expect(path, found)
        os.chmod(path, mode | 0o700 if wanted.is_folder else mode)
        return
    temporary = os.path.join(os.path.dirname(path), TEMPORARY)
    _clear(temporary)
    if wanted.is_folder:
        os.mkdir(path, 0o700)
        _give(path, wanted)
        return
    try:
        if wanted.is_file:
            with open(temporary, "xb") as file:
                file.writelines(store.read(wanted))
            _give(temporary, wanted)
            os.chmod(temporary, mode)
            # A file that is rewritten gets today's time, so that `make` notices it.
            if not found:
                os.utime(temporary, ns=(time.time_ns(), wanted.mtime))
        else:
            os.symlink(wanted.content, os.fsencode(temporary))
            _give(temporary, wanted)
        _expect(path, found)
        os.rename(temporary, path)
    finally:
        _clear(temporary)


def _expect(path: str, found: Entry | None) -> None:
    """The last look before a path is touched."""
    if found is None:
        unchanged = not os.path.lexists(path)
    elif not (status := status_of(path)):
        unchanged = False
    elif found.is_folder:
        unchanged = stat.S_ISDIR(status.st_mode)
    else:
        # Not the time of the last change, which moves when a hard link to the file is removed.
        now = (status.st_ino, status.st_size, status.st_mtime_ns)
        unchanged = now == (found.inode, found.size, found.mtime)
    if not unchanged:
        raise OSError(errno.EEXIST, "something else is there now")


@contextlib.contextmanager
def _opened(folder: str) -> Iterator[None]:
    """Make sure that no link leads to the folder, and let a read-only one be written to."""
    if not is_reached_directly(folder):
        raise OSError(errno.ENOTDIR, "its folder is gone, or is now a link")
    status = os.lstat(folder)
    locked = status.st_uid == os.geteuid() and status.st_mode & 0o300 != 0o300
    if locked:
        os.chmod(folder, stat.S_IMODE(status.st_mode) | 0o300)
    try:
        yield
    finally:
        if locked:
            os.chmod(folder, stat.S_IMODE(status.st_mode))


def _give(path: str, wanted: Entry) -> None:
    with contextlib.suppress(OSError):
        os.lchown(path, *wanted.owner)


def _clear(temporary: str) -> None:
    if os.path.lexists(temporary):
        os.unlink(temporary)


def _files(steps: list[Change], failures: dict[str, str]) -> list[File]:
    files: dict[str, File] = {}
    for path, found, wanted in steps:
        key = git.git_dir_of(path) or path
        if key == path:
            files[key] = File(shown(path, wanted or found), "restore" if wanted else "remove")
        files.setdefault(key, File(key + "/", "restore"))
        if path in failures:
            why = failures[path] if key == path else f"only partly restored: {failures[path]}"
            files[key] = File(files[key].path, "leave", why)
    return list(files.values())


def _brought_in(plan: Plan, steps: list[Change]) -> Iterator[str]:
    """A move from outside the project cannot be told from an archive's being unpacked."""
    changing = {step.path for step in steps}
    if paths := [path for path in plan.brought_in if path in changing]:
        first, more = os.path.basename(paths[0]), len(paths) - 1
        named = f"{first} and {more:,} more are" if more else f"{first} is"
        yield (
            f"{named} older than the command. If it moved that here from outside the project,"
            " this is the only copy: only a redo brings it back."
        )


def _cautions(store: Store, number: int, record: Record) -> Iterator[str]:
    if record.kind != "command":
        return
    if record.state == UNFINISHED:
        yield (
            f"The end of {record.id} was not reported: it may still be running, or never have run."
            " All that changed after it began is listed, your own changes too."
        )
        return
    if (seconds := record.ended - record.began) > _LONG_SECONDS:
        length = f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} min"
        yield f"{record.id} ran for {length}. What you changed meanwhile is among its changes."
    sharing = (
        "SELECT theirs.number FROM changes mine JOIN changes theirs USING (path)"
        " WHERE mine.number = ?1 AND theirs.number != ?1 AND mine.before != mine.after"
    )
    where = f"ended > ?2 AND number IN ({sharing})"
    for other in store.records(where, number, record.began).values():
        if other.kind == "command" and other.state != UNFINISHED and other.began < record.ended:
            yield (
                f"{other.id} ({other.line[:60]}) ran at the same time as {record.id}."
                " Their changes cannot be told apart."
            )
