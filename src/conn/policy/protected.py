"""Whether a change would touch a protected path."""

import os
import re
import stat
import sys
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from conn.analysis.action import Action, Impact
from conn.analysis.disk import REMOTE_HOME, Disk, is_within
from conn.analysis.lazy import lazy
from conn.analysis.survey import Survey
from conn.policy.matching import Finding, Stage
from conn.policy.rules.model import Policy
from conn.tools.arguments import UNKNOWN

_WILDCARD = r"[*?\[{]"
_HOME = r"(~|\$HOME|\$\{HOME\})(?=/|$)"
_SECONDS = 0.5


class _Guard(NamedTuple):
    # Where the glob is written.
    source: str
    # The folder before the first wildcard.
    base: str
    # The glob for what is under it; empty when all of it is protected.
    rest: str

    def covers(self, path: str) -> bool:
        path, base = _folded(path), _folded(self.base)
        if not is_within(path, base):
            return False
        return not self.rest or _matcher(_folded(self.rest))(path[len(base) :].lstrip("/"))

    def reaches(self, folder: str) -> bool:
        """Whether something under the folder may be protected."""
        return is_within(self.base, folder) or is_within(folder, self.base)


def _folded(path: str) -> str:
    """Normalize accents, and on macOS letter case too, which its file systems ignore."""
    path = unicodedata.normalize("NFC", path)
    return path.lower() if sys.platform == "darwin" else path


@lru_cache(maxsize=1024)
def _matcher(pattern: str) -> Callable[[str], bool]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.DOTGLOB | glob.BRACE | glob.FORCEUNIX
    return glob.compile([pattern, f"{pattern}/**"], flags=flags).match


class Protection:
    def __init__(self, policy: Policy, disk: Disk) -> None:
        self._policy, self._disk = policy, disk
        self._seconds_left = _SECONDS
        # A folder was too large to search for protected files.
        self.in_doubt = False

    def findings(self, action: Action) -> Iterator[Finding]:
        for impact in action.impacts:
            if (impact.known or not action.body) and (source := self._source_for(impact)):
                yield Finding(
                    Stage.PROTECTED, "deny", "protected path", action, source, impact=impact
                )

    def _source_for(self, impact: Impact) -> str | None:
        """Where the glob that protects the path is written, or None."""
        change = impact.change
        if change.effect == "create" and impact.exists:
            return None
        guards = self._remote_guards if change.remote else self._local_guards
        # A path whose start is unknown can match only a glob that holds in every folder.
        paths = {"/" + path.lstrip("/") for path in (impact.path, impact.entry)}
        for guard in guards:
            if any(map(guard.covers, paths)):
                return guard.source
        if change.path.pattern and not (impact.known or change.remote):
            # A glob with too many matches to read may lead into what is protected.
            folder = impact.path.partition(UNKNOWN)[0].rpartition("/")[0] or "/"
            self.in_doubt |= impact.path[0] == "/" and any(g.reaches(folder) for g in guards)
        is_folder = impact.status is None or stat.S_ISDIR(impact.status.st_mode)
        if not (change.recursive and is_folder and impact.known):
            return None
        return next((guard.source for guard in guards if self._holds(impact, guard)), None)

    def _holds(self, impact: Impact, guard: _Guard) -> bool:
        above = is_within(_folded(guard.base), _folded(impact.path))
        if not guard.rest or impact.change.remote:
            return above
        if not impact.exists or not guard.reaches(impact.path):
            return False
        inside = Survey(guard.base if above else impact.path, self._seconds_left)
        found = any(guard.covers(entry.path) for entry in inside)
        if not (found or inside.complete):
            self.in_doubt, self._seconds_left = True, 0
        return found

    @lazy
    def _local_guards(self) -> list[_Guard]:
        # A protected folder may be a symlink, or lie behind one: both names are protected.
        guards = []
        for guard in self._guards(self._disk.home):
            folder, name = os.path.split(guard.base)
            entry = os.path.join(self._disk.real(folder), name)
            guards.append(guard._replace(base=entry))
            if os.path.islink(entry):
                guards.append(guard._replace(base=self._disk.real(entry)))
        return guards

    @lazy
    def _remote_guards(self) -> list[_Guard]:
        home = self._disk.context.env.get("HOME", "").rstrip("/") or REMOTE_HOME
        here = self._guards(home)
        return here + [
            guard._replace(base=REMOTE_HOME + guard.base[len(home) :])
            for guard in here
            if is_within(guard.base, home)
        ]

    def _guards(self, home: str) -> list[_Guard]:
        guards = [_guard(g, source, home) for g, source in self._policy.protected_sources.items()]
        return [*guards, _Guard("the configuration directory", self._disk.context.config_dir, "")]


@lru_cache(maxsize=1024)
def _guard(glob: str, source: str, home: str) -> _Guard:
    start = "/"
    if found := re.match(_HOME, glob):
        start, glob = home, glob[found.end() :]
    elif not glob.startswith("/"):
        # No target is relative, so a relative glob holds in every folder.
        glob = "**/" + glob.removeprefix("./").removeprefix("**/")
    names = glob.rstrip("/").removesuffix("/**").strip("/").split("/")
    fixed = next((at for at, name in enumerate(names) if re.search(_WILDCARD, name)), len(names))
    base = os.path.normpath(os.path.join(start, *names[:fixed]))
    return _Guard(source, base, "/".join(names[fixed:]))
