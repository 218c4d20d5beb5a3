"""The names in an archive that a line would unpack."""

import os
import time
from collections.abc import Iterator

_SECONDS = 0.1
_MAX_NAMES = 2000
# Skipping a compressed member unpacks it in memory, so reading stops at a large one.
_MAX_MEMBER_BYTES = 16 * 1024 * 1024


def names_in(path: str) -> list[str] | None:
    """The names that can be read in time, or None if the file is not a readable archive."""
    if not os.path.isfile(path):
        return None
    deadline = time.monotonic() + _SECONDS
    names: list[str] = []
    try:
        for name in _names(path):
            names.append(name.partition("\0")[0])
            if len(names) == _MAX_NAMES or time.monotonic() > deadline:
                break
    except Exception:  # Each format and each compression has errors of its own.
        return names or None
    return names


def _names(path: str) -> Iterator[str]:
    import tarfile
    import zipfile

    if not tarfile.is_tarfile(path):
        with zipfile.ZipFile(path) as archive:
            yield from archive.namelist()
        return
    with tarfile.open(path) as tar:
        for member in tar:
            yield member.name
            if member.size > _MAX_MEMBER_BYTES:
                return
