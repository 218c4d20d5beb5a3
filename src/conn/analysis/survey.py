"""Walking a folder of any size for a bounded time."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator


class Survey:
    """Yields what is under a folder, nearest first, following no symlink."""

    def __init__(
        self,
        folder: str,
        seconds: float,
        enters: Callable[[os.DirEntry[str]], bool] = lambda entry: True,
    ) -> None:
        self._folder, self._enters = folder, enters
        self._deadline = time.monotonic() + seconds
        # Whether every entry was seen.
        self.complete = False

    def __iter__(self) -> Iterator[os.DirEntry[str]]:
        folders = deque([self._folder])
        while folders:
            try:
                with os.scandir(folders.popleft()) as entries:
                    for entry in entries:
                        yield entry
                        if time.monotonic() > self._deadline:
                            return
                        if entry.is_dir(follow_symlinks=False) and self._enters(entry):
                            folders.append(entry.path)
            except OSError:
                continue
        self.complete = True
