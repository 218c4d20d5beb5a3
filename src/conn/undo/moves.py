"""What was renamed without being saved. It needs no copy to be moved back."""

from conn.undo import git
from conn.undo.entry import Change, Entry


def moved(changes: list[Change]) -> dict[str, str]:
    """For each unsaved file and each skipped folder that has only moved, where it went."""
    arrived = {
        identity(new): path
        for path, old, new in changes
        if new and not old and (new.is_file or new.why)
    }
    return {
        path: arrived[identity(old)]
        for path, old, new in changes
        if old and old.why and not new and identity(old) in arrived and not git.git_dir_of(path)
    }


def identity(entry: Entry) -> tuple[int, ...]:
    """What a rename leaves as it was."""
    return (entry.inode,) if entry.is_folder else (entry.inode, entry.size, entry.mtime)
