"""What a line would do, in the form that rules are matched against."""

import os
from typing import NamedTuple

from conn.tools.arguments import is_known
from conn.tools.change import Change


class Impact(NamedTuple):
    """A change to one path."""

    change: Change
    # Absolute and free of symlinks, as far as it is known.
    path: str
    # For the owner, and for an agent or the log.
    shown: str
    public: str
    # The symlink through which `path` is reached, or else `path`.
    entry: str
    # None when it was not, or could not be, looked up.
    exists: bool | None = None
    status: os.stat_result | None = None
    # The folder of which this is one part of everything: `folder/*`.
    emptied: str | None = None
    # An earlier command of the line moves something here.
    refilled: bool = False
    # It is missing from a folder that was only guessed, so it may be anywhere and hold anything.
    unplaced: bool = False

    @property
    def known(self) -> bool:
        search = self.change.path.search
        return is_known(self.path) and not (search and search.narrowed)


class Body(NamedTuple):
    """A script or a function, in which only a rule's match with known targets counts."""

    # "build.sh", "function deploy"
    name: str
    # A script's text.
    text: str = ""

    def place_of(self, command: str) -> str:
        """The name, with the line on which `command` stands."""
        start = command.partition("\n")[0]
        at = self.text.find(start)
        while at >= 0 and "#" in self.text[self.text.rfind("\n", 0, at) + 1 : at].split()[:1]:
            at = self.text.find(start, at + 1)
        line = self.text.count("\n", 0, at) + 1
        return self.name if at < 0 else f"{self.name}:{line}"


class Action(NamedTuple):
    """One command that a segment would run, or its redirections."""

    # The source of the simple command that it is part of.
    text: str
    name: str | None = None
    args: tuple[str, ...] = ()
    # Its words with the values of variables, if it uses any. Patterns are tried on this too.
    expanded: str | None = None
    # The `NAME=value` words before it.
    environment: tuple[str, ...] = ()
    impacts: tuple[Impact, ...] = ()
    # Of the actions that share a text, the one on which patterns are tried: the innermost.
    has_text: bool = True
    # It only starts another action, so the policy's `default` is left to that one.
    passes_on: bool = False
    # It is a wrapper, and the next action is the command under it.
    wraps: bool = False
    # It repeats the command only to say that this is a construct.
    is_marker: bool = False
    # The opaque construct that it is.
    construct: str | None = None
    # Why `look_inside` does not see what the construct runs.
    unseen: str | None = None
    # The script or function that it stands in, and its command there.
    body: Body | None = None
    source: str = ""
    # Of the command's arguments, some are not known.
    vague: bool = False
    # It ends or stops the person's shell.
    ends_shell: bool = False
    # The name as an agent may see it.
    public_name: str | None = None
    # For the owner's card.
    note: str | None = None


class Step(NamedTuple):
    """A segment, before it is judged."""

    text: str
    actions: list[Action]
    # False for the header or the redirections of a compound command.
    is_command: bool = True
