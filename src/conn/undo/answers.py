"""What undo tells its callers. Names and lines are as they were found: draw them with `visible`."""

from typing import NamedTuple

# Why something is not saved. Each completes "cannot be undone: ...".
OFF = "undo is off"
TOO_LARGE = "too large"
NOT_YET = "not saved yet"
DISK_FULL = "the disk is nearly full"
STORE_FULL = "the undo store is full"
NO_PROJECT = "not in a project folder"
UNREADABLE = "not readable"
CACHE = "a cache"
PACKAGES = "installed packages"
BUILD = "build output"
OTHER_DISK = "on another disk"
SPECIAL = "not an ordinary file"
BACKGROUND = "it goes on in the background"
DAMAGED = "the undo store is damaged"

PATHS_SHOWN = 5
# The states of a record. It has none while all of it can still be taken back.
UNDONE, PARTLY_UNDONE = "undone", "partly undone"
# The end of the command was not told. It may still be running, or never have run.
UNFINISHED = "unfinished"


class Unavailable(Exception):
    """The text says in a few words why a call is not served."""


class Limits(NamedTuple):
    """`undo:` in the settings. Sizes are in bytes."""

    enabled: bool = True
    max_file_size: int = 10 * 10**6
    max_total_size: int = 2 * 2**30
    keep_days: float = 7
    min_free_space: int = 2**30

    @property
    def largest_target(self) -> int:
        return self.max_total_size // 4


class Saved(NamedTuple):
    # Why not every file of the project is saved. Empty if all are.
    project: str
    # For each named target, as it was given, why it is not saved whole. Empty if it is.
    targets: dict[str, str]

    @property
    def targets_why(self) -> str:
        """Empty if every named target is saved."""
        return next(filter(None, self.targets.values()), "")

    @property
    def why(self) -> str:
        """Empty if everything is saved."""
        return self.targets_why or self.project


class Paths(NamedTuple):
    total: int = 0
    # The first few, absolute. A folder's ends in "/".
    first: tuple[str, ...] = ()

    @classmethod
    def of(cls, paths: list[str]) -> "Paths":
        return cls(len(paths), tuple(paths[:PATHS_SHOWN]))


class Changed(NamedTuple):
    """What a command did. All changes within a `.git` count as one path."""

    created: Paths = Paths()
    modified: Paths = Paths()
    deleted: Paths = Paths()
    # Files that were deleted or emptied, which git cannot restore and undo can.
    only_here: Paths = Paths()
    # What was changed or deleted and cannot be brought back.
    unsaved: Paths = Paths()
    # Why that is so, or why the changes are not all known.
    why: str = ""
    id: str = ""

    @property
    def counts(self) -> dict[str, int]:
        return {name: getattr(self, name).total for name in ("created", "modified", "deleted")}

    @property
    def total(self) -> int:
        return sum(self.counts.values())


class Record(NamedTuple):
    """An agent's command that changed files, or an undo or redo of such."""

    id: str
    kind: str  # "command", "undo" or "redo"
    session: str | None
    actor: str
    line: str
    cwd: str
    # Seconds since the epoch.
    began: float
    ended: float = 0
    state: str = ""
    created: int = 0
    modified: int = 0
    deleted: int = 0
    # The ids that an undo or redo took back.
    took_back: tuple[str, ...] = ()

    def is_open(self, force: bool = False) -> bool:
        """Whether it may be taken back without being named by its id."""
        return not self.state or (force and self.state == PARTLY_UNDONE)


class File(NamedTuple):
    # Absolute. A folder's ends in "/".
    path: str
    # Of a command: "created", "modified" or "deleted". Of an undo: "restore", "remove" or "leave".
    action: str
    # Why it cannot be brought back, or is left alone.
    why: str = ""
    # Whether `force` would take it.
    forceable: bool = False


class Outcome(NamedTuple):
    """What an undo would do, or did."""

    # What is taken back, newest first.
    records: tuple[Record, ...] = ()
    files: tuple[File, ...] = ()
    # Sentences about changes that may not be the command's own.
    cautions: tuple[str, ...] = ()
    # A sentence, if it could not be done or was not finished.
    error: str = ""

    @property
    def taken(self) -> list[File]:
        return [file for file in self.files if file.action != "leave"]

    @property
    def left(self) -> list[File]:
        return [file for file in self.files if file.action == "leave"]


class History(NamedTuple):
    # Newest first.
    records: list[Record]
    # A sentence, if a store could not be read.
    error: str = ""
