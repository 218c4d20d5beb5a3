"""What a command does to a path."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from conn.tools.arguments import Arg, literal

# Git's own spelling of "the whole work tree".
WORK_TREE = literal(":/")

Effect = Literal[
    "delete",
    # Replaces what the file holds.
    "overwrite",
    # Appends or edits.
    "write",
    # Makes what is not there, and leaves alone what is.
    "create",
    "move",
    "permissions",
    # Git forgets the uncommitted changes, or the untracked files, under the path.
    "discard",
    "clean",
]


class Change(NamedTuple):
    effect: Effect
    path: Arg
    recursive: bool = False
    # Where `path` may be a folder that these go into.
    sources: Sequence[Arg] = ()
    # What is unpacked into `path`, and how many leading names each member loses.
    archive: tuple[Arg, int] | None = None
    # The sources leave their place.
    moved: bool = False
    # A source that ends in "/" stands for what is in it, as in rsync.
    slash_means_contents: bool = False
    # Whether a final symlink is followed.
    follows: bool = True
    # Nothing can be lost: `rmdir`, `chmod -R u+w`.
    harmless: bool = False
    # On another machine.
    remote: bool = False
    # `path` may as well be the name of a branch.
    if_exists: bool = False
    # What is created is a folder.
    is_folder: bool = False
