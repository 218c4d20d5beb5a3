"""Matching patterns against text and against the file system, within limits."""

import os
import re
import time
from collections.abc import Callable, Iterator
from fnmatch import translate

from conn.shell.nodes import Syntax
from conn.shell.quoting import is_glob

MAX_MATCHES = 2000
_MAX_ENTRIES = 50_000
_MAX_SECONDS = 0.2
# wcmatch backtracks, so its time grows as a power of the number of wildcards.
_MAX_WILDCARDS = 5
_MAX_PATTERN = 1024


class _TooMuch(Exception):
    pass


def escape(text: str) -> str:
    """The pattern that matches only `text`."""
    return re.sub(r"[][*?\\()|!^]", r"\\\g<0>", text)


def unescape(pattern: str) -> str:
    return re.sub(r"(?s)\\(.)", r"\1", pattern)


def _masked(pattern: str) -> str:
    return re.sub(r"(?s)\\.", "_", pattern)


def matcher(pattern: str, *, hidden: bool) -> Callable[[str], bool] | None:
    """A test for whole strings, or None when the pattern could take too long to match.

    With `hidden`, a wildcard matches a leading dot as well.
    """
    if len(pattern) > _MAX_PATTERN:
        return None
    if set(pattern).isdisjoint("\\[("):
        # Most patterns are this plain, and wcmatch takes longer to import than a verdict does.
        start = "" if hidden or pattern.startswith(".") else r"(?!\.)"
        plain = re.compile(start + translate(pattern))
        return lambda text: plain.match(text) is not None
    from wcmatch import fnmatch

    masked = _masked(pattern)
    repeats_a_group = "*(" in masked or "+(" in masked
    wildcards = masked.count("*") + masked.count("(")
    if wildcards > _MAX_WILDCARDS:
        return None
    if repeats_a_group and not re.fullmatch(r"[^(]*[*+]\([^*?(|]+\)[^(]*", masked):
        return None
    flags = fnmatch.EXTMATCH | fnmatch.CASE | fnmatch.FORCEUNIX | (fnmatch.DOTMATCH * hidden)
    return fnmatch.compile(pattern, flags=flags).match


def glob(pattern: str, cwd: str, syntax: Syntax = "bash") -> list[str] | None:
    """The sorted paths that match, spelled as the shell would. None when there is too much to read.

    `**/` descends in bash too: globstar may be on, and those matches include the others.
    """
    components = pattern.split("/")
    search = _Search(cwd)
    paths = [""]
    try:
        for index, component in enumerate(components):
            last = index == len(components) - 1
            masked = _masked(component)
            if component == "**" and (not last or syntax == "fish"):
                paths = search.below(paths, files=last)
            elif "**" in masked and (syntax == "fish" or "***" in masked):
                return None
            elif is_glob(masked):
                paths = search.matching(paths, component, last)
            else:
                paths = [path + unescape(component) + ("" if last else "/") for path in paths]
                search.spend(len(paths))
        found = {path for path in paths if path and os.path.lexists(os.path.join(cwd, path))}
    except _TooMuch:
        return None
    return sorted(found) if len(found) <= MAX_MATCHES else None


class _Search:
    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.entries_left = _MAX_ENTRIES
        self.deadline = time.monotonic() + _MAX_SECONDS

    def spend(self, entries: int) -> None:
        self.entries_left -= entries
        if self.entries_left < 0 or time.monotonic() > self.deadline:
            raise _TooMuch

    def _entries(self, folder: str) -> Iterator[os.DirEntry[str]]:
        self.spend(1)
        try:
            with os.scandir(os.path.join(self.cwd, folder)) as entries:
                for entry in entries:
                    self.spend(1)
                    yield entry
        except (OSError, ValueError):
            return  # What the shell cannot list, it does not match either.

    def matching(self, folders: list[str], component: str, last: bool) -> list[str]:
        started = time.monotonic()
        matches = matcher(component, hidden=False)
        self.deadline += time.monotonic() - started  # The first use imports the library.
        if matches is None:
            raise _TooMuch
        found = [
            folder + entry.name + ("" if last else "/")
            for folder in folders
            for entry in self._entries(folder)
            if matches(entry.name)
        ]
        if last and len(found) > MAX_MATCHES:
            raise _TooMuch
        return found

    def below(self, folders: list[str], *, files: bool) -> list[str]:
        """`folders` and the folders under them; with `files`, everything under them instead."""
        folders, everything = list(folders), []
        for folder in folders:
            for entry in self._entries(folder):
                if not entry.name.startswith("."):
                    everything.append(folder + entry.name)
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(f"{folder}{entry.name}/")
        return everything if files else folders
