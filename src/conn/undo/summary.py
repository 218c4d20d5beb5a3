"""A command's changes as a person counts them."""

from conn.undo import git, own
from conn.undo.answers import BUILD, CACHE, PACKAGES, SPECIAL, Changed, File, Paths, Record
from conn.undo.entry import Change, same, same_content, shown
from conn.undo.moves import identity, moved
from conn.undo.store import Store

ACTIONS = ("created", "modified", "deleted")
# Nobody need be warned that these are gone.
_REPLACEABLE = (BUILD, CACHE, PACKAGES, SPECIAL)


def why_lost(change: Change) -> str:
    """Why what was there before cannot be brought back."""
    _, before, after = change
    return before.why if before and not same_content(before, after) else ""


def files_of(changes: list[Change]) -> list[File]:
    """One for each path, and one for all of a `.git`. Skipped folders are left out."""
    files, moves = dict[str, File](), moved(changes)
    for change in changes:
        path, before, after = change
        if same(before, after) or (before and before.is_skipped and not (after or path in moves)):
            continue
        action = "modified" if before and after else "created" if after else "deleted"
        file = File(shown(path, after or before), action, "" if path in moves else why_lost(change))
        folder = git.git_dir_of(path) or path
        if folder != path:
            whole = files.get(folder, File(folder + "/", "modified"))
            file = whole._replace(why=whole.why or file.why)
        files[folder] = file
    return list(files.values())


def counted(record: Record, changes: list[Change]) -> Record:
    actions = [file.action for file in files_of(changes)]
    created, modified, deleted = map(actions.count, ACTIONS)
    return record._replace(created=created, modified=modified, deleted=deleted)


def summarise(store: Store, changes: list[Change]) -> Changed:
    files = files_of(changes)
    unsaved = {file.path: file.why for file in files if file.why}
    for path, before, after in changes:
        if before and before.is_skipped and not after and before.why not in _REPLACEABLE:
            unsaved[shown(path, before)] = before.why
    created, modified, deleted = (
        Paths.of([file.path for file in files if file.action == action]) for action in ACTIONS
    )
    only_here = [path for path in _only_here(store, changes) if path not in unsaved]
    why = next(iter(unsaved.values()), "")
    return Changed(created, modified, deleted, Paths.of(only_here), Paths.of(list(unsaved)), why)


def _only_here(store: Store, changes: list[Change]) -> list[str]:
    contents = {after.content for _, _, after in changes if after and after.is_file}
    renamed = {
        identity(after)
        for path, before, after in changes
        if after and not before and (after.is_file or path.endswith("/.git"))
    }
    repositories, files = [], {}
    for path, before, after in changes:
        if not before or (identity(before) in renamed and not after):
            continue
        if git.git_dir_of(path):
            if path.endswith("/.git") and before.is_folder and not after:
                repositories.append(path + "/")
        elif before.is_file and before.content and before.content not in contents:
            gone = not (after and after.is_file and after.size)
            if gone and not own.is_claimed(store, path, before):
                files[path] = before
    return repositories + git.lacks(store, files)
