"""Reading the audit log across its files. A line that is not a whole record is passed over."""

import json
import os
import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import takewhile
from typing import Any, BinaryIO, Self

import msgspec

from conn.audit.files import current_file, is_at, rotated_files

Record = dict[str, Any]

_BLOCK_BYTES = 64 * 1024


def records(config_dir: str) -> Iterator[Record]:
    """Every record, oldest first."""
    with LogReader(config_dir) as reader:
        yield from reader.oldest_first()


def newest_first(config_dir: str) -> Iterator[Record]:
    """Every record, newest first. Only as much of the log is read as is asked for."""
    with LogReader(config_dir) as reader:
        yield from reader.newest_first()


class LogReader:
    """The log as it was when this was made, and through `added` what was written since."""

    def __init__(self, config_dir: str) -> None:
        self._config_dir = config_dir
        self._file: BinaryIO | None = None
        self._older = self._open_current()
        self._position = _end_of_records(self._file) if self._file else 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._file:
            self._file.close()

    def oldest_first(self) -> Iterator[Record]:
        for path in self._older:
            yield from _whole_file(path)
        if self._file:
            yield from _parsed(_lines_until(self._file, self._position))

    def newest_first(self, since: datetime | None = None, holding: bytes = b"") -> Iterator[Record]:
        """Both arguments only save work, so the caller still checks each record.

        Rotated files last written before `since` are not read. A record's own time never ends
        the reading, because a clock can have been wrong. Lines without the pattern `holding`
        are not parsed.
        """
        lines = self._lines_newest_first(since.timestamp() if since else None)
        return _parsed(filter(re.compile(holding).search, lines) if holding else lines)

    def _lines_newest_first(self, since: float | None) -> Iterator[bytes]:
        if self._file:
            yield from _lines_backwards(self._file, self._position)
        for path in reversed(self._older):
            if file := _open(path):
                with file:
                    status = os.fstat(file.fileno())
                    if since is None or status.st_mtime >= since:
                        yield from _lines_backwards(file, status.st_size)

    def added(self) -> list[Record]:
        """The records written since the last call, oldest first. Does not wait."""
        if self._is_open(current_file(self._config_dir)):
            return self._read_on()
        found = self._read_on()
        rotated = rotated_files(self._config_dir)
        seen = {*self._older, *filter(self._is_open, rotated)}
        self.close()
        self._older, self._position = self._open_current(), 0
        for older in self._older:
            if older not in seen:
                found += _whole_file(older)
        return found + self._read_on()

    def _open_current(self) -> list[str]:
        """Open the current file and return the ones before it, though it be rotated meanwhile."""
        self._file = _open(current_file(self._config_dir))
        rotated = rotated_files(self._config_dir)
        return list(takewhile(lambda path: not self._is_open(path), rotated))

    def _is_open(self, path: str) -> bool:
        return self._file is not None and is_at(path, os.fstat(self._file.fileno()))

    def _read_on(self) -> list[Record]:
        if not self._file:
            return []
        if self._file.seek(0, os.SEEK_END) < self._position:
            self._position = 0
        self._file.seek(self._position)
        # A last line with no newline may still be being written.
        *lines, _ = self._file.read().split(b"\n")
        self._position += sum(len(line) + 1 for line in lines)
        return list(_parsed(lines))


def _open(path: str) -> BinaryIO | None:
    try:
        return open(path, "rb")
    except FileNotFoundError:
        return None


def _parsed(lines: Iterable[bytes]) -> Iterator[Record]:
    for line in lines:
        try:
            record = _decoded(line)
        except (ValueError, RecursionError):
            continue
        if isinstance(record, dict) and isinstance(record.get("action"), str):
            yield record


def _decoded(line: bytes) -> object:
    try:
        return msgspec.json.decode(line)
    except msgspec.DecodeError:
        # msgspec is much quicker, but refuses half of a surrogate pair, which a command can hold.
        return json.loads(line)


def _whole_file(path: str) -> Iterator[Record]:
    if file := _open(path):
        with file:
            yield from _parsed(file)


def _end_of_records(file: BinaryIO) -> int:
    size = file.seek(0, os.SEEK_END)
    last = next(_lines_backwards(file, size))
    return size if any(_parsed([last])) else size - len(last)


def _lines_until(file: BinaryIO, end: int) -> Iterator[bytes]:
    file.seek(0)
    while end > 0 and (line := file.readline(end)):
        end -= len(line)
        yield line


def _lines_backwards(file: BinaryIO, end: int) -> Iterator[bytes]:
    rest = b""
    while end > 0:
        start = max(0, end - _BLOCK_BYTES)
        file.seek(start)
        rest, *lines = (file.read(end - start) + rest).split(b"\n")
        yield from reversed(lines)
        end = start
    yield rest
