"""The sessions and actors that the whole log names, found without parsing its records."""

import contextlib
import json
import os
import re
from functools import lru_cache

from conn.audit.files import current_file, rotated_files

# Inside a JSON string every quote is escaped, so a command's text cannot match.
_NAME = re.compile(rb'"(?:session|actor)": ?"[^"\\\n]*(?:\\.[^"\\\n]*)*"')
_BLOCK_BYTES = 256 * 1024


def names(config_dir: str) -> dict[str, set[str]]:
    """The values of the fields `session` and `actor`."""
    found: dict[str, set[str]] = {"session": set(), "actor": set()}
    for path in (current_file(config_dir), *rotated_files(config_dir)):
        with contextlib.suppress(FileNotFoundError):
            status = os.stat(path)
            for field, name in _names_in(path, (status.st_size, status.st_mtime_ns)):
                found[field].add(name)
    return found


@lru_cache(maxsize=1024)
def _names_in(path: str, _version: tuple[int, int]) -> list[tuple[str, str]]:
    members: set[bytes] = set()
    with open(path, "rb") as file:
        while block := file.read(_BLOCK_BYTES) + file.readline():
            members.update(_NAME.findall(block))
    found = []
    for member in members:
        with contextlib.suppress(ValueError):
            found += json.loads(b"{%s}" % member).items()
    return found
