"""What undo asks git. No question writes to a repository, fetches, or runs a filter or a hook."""

import hashlib
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator

from conn.undo.entry import Change, Entry, same
from conn.undo.places import work_tree_of
from conn.undo.store import DamagedContent, Store

_OBJECT = re.compile(r"/\.git/(modules/.+/|lfs/)?(?<!/heads/)objects/")


def git_dir_of(path: str) -> str | None:
    """The `.git` that the path is, or is in."""
    head, found, _ = (path + "/").partition("/.git/")
    return head + "/.git" if found else None


def is_object(path: str) -> bool:
    """Objects are named by their content, and never change."""
    return _OBJECT.search(path) is not None


def tracks_files_in(folder: str) -> bool:
    parent, name = os.path.split(folder)
    return bool(_ask(parent, "--literal-pathspecs", "ls-files", "--", name))


def ignores(folder: str) -> bool:
    parent, name = os.path.split(folder)
    return bool(_ask(parent, "check-ignore", "--", f"./{name}/"))


def indexed(root: str) -> Iterator[tuple[str, int]]:
    """Each tracked file, with the time of change at which git last knew its content."""
    listing = _ask(root, "ls-files", "-z", "--debug") or b""
    for row in re.finditer(rb"([^\0]*)\0.*\n  mtime: (\d+):(\d+)\n(?:  .*\n){3}", listing):
        yield f"{root}/{os.fsdecode(row[1])}", int(row[2]) * 10**9 + int(row[3])


def lacks(store: Store, files: dict[str, Entry]) -> list[str]:
    """The paths whose saved contents are not among the objects of the repository around them."""
    trees = {folder: work_tree_of(folder) for folder in set(map(os.path.dirname, files))}
    had = set()
    for tree in filter(None, set(trees.values())):
        paths = [path for path in files if trees[os.path.dirname(path)] == tree]
        names = "".join(f"{_object_name(store, files[path])}\n" for path in paths)
        rows = (_ask(tree, "cat-file", "--batch-check", given=names.encode()) or b"").splitlines()
        had |= {path for path, row in zip(paths, rows, strict=False) if b" blob " in row}
    return [path for path in files if path not in had]


def same_to_git(store: Store, change: Change) -> bool:
    """Git renews the times of objects, and `git status` rewrites the index, to no effect."""
    path, one, other = change
    if same(one, other):
        return True
    if not (one and other and one.is_file and one.mode == other.mode):
        return False
    if one.why or other.why:
        return is_object(path) and one.size == other.size
    if not path.endswith("/index"):
        return False
    staged = _staged(store, path, one)
    return staged is not None and staged == _staged(store, path, other)


def _staged(store: Store, path: str, index: Entry) -> bytes | None:
    with tempfile.NamedTemporaryFile(dir=store.folder) as copy:
        try:
            copy.writelines(store.read(index))
        except DamagedContent:
            return None
        copy.flush()
        return _ask(os.path.dirname(path), "ls-files", "--stage", "-v", GIT_INDEX_FILE=copy.name)


def _object_name(store: Store, entry: Entry) -> str:
    digest = hashlib.sha1(b"blob %d\0" % entry.size, usedforsecurity=False)
    try:
        for data in store.read(entry):
            digest.update(data)
    except DamagedContent:
        pass
    return digest.hexdigest()


def _ask(folder: str, *words: str, given: bytes = b"", **variables: str) -> bytes | None:
    # On a Mac without the developer tools, starting git opens a dialog.
    if not work_tree_of(folder):
        return None
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_ALLOW_PROTOCOL": "", **variables}
    command = ["git", "-C", folder, "-c", "core.fsmonitor=false", *words]
    try:
        done = subprocess.run(command, input=given, capture_output=True, env=env, timeout=2)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None
