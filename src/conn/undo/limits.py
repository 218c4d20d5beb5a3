"""The limits in force, as the person edits `settings.yaml`."""

import contextlib
import os

from conn.paths import settings_file
from conn.undo.answers import OFF, Limits, Unavailable


class CurrentLimits:
    """While the file is broken, the last good limits hold."""

    def __init__(self, config_dir: str) -> None:
        self._config_dir = config_dir
        self._seen: tuple[int, int, int] | None = None
        self._limits: Limits | None = None

    def get(self) -> Limits:
        try:
            status = os.stat(settings_file(self._config_dir))
        except OSError:
            return Limits()
        if self._seen != (seen := (status.st_ino, status.st_size, status.st_ctime_ns)):
            # Most people have no settings, and their first command need not wait for these.
            from conn.policy.rules.load import PolicyError
            from conn.settings import load_settings

            self._seen = seen
            with contextlib.suppress(PolicyError):
                self._limits = load_settings(self._config_dir).undo
        if self._limits is None:
            raise Unavailable("settings.yaml has a mistake; run `conn doctor`")
        return self._limits

    def require_enabled(self) -> None:
        if not self.get().enabled:
            raise Unavailable(OFF)
