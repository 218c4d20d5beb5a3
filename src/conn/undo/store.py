"""One project's database: saved contents, the manifest's rows, and the records of commands.

A content is committed together with the row that refers to it, so a keeper may be killed at any
time, and another may sweep this store while it is in use.
"""

import hashlib
import json
import os
import sqlite3
import time
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from conn.undo.answers import UNREADABLE, Record
from conn.undo.database import Database
from conn.undo.entry import Change, Entry, pack, unpack_or_none

CHUNK = 2**20
_DIGEST = 32
# macOS marks a file whose content is in the cloud. Reading it would download it.
_DATALESS = 0x40000000

_TABLES = """
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE IF NOT EXISTS project (root TEXT PRIMARY KEY);
CREATE TABLE IF NOT EXISTS chunks (digest BLOB UNIQUE, data BLOB);
CREATE TABLE IF NOT EXISTS files (
    folder TEXT, name TEXT, entry BLOB, held INTEGER, turn INTEGER, PRIMARY KEY (folder, name)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS unsaved ON files (turn) WHERE turn IS NOT NULL;
CREATE TABLE IF NOT EXISTS records (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT, ended REAL, record TEXT, running TEXT
);
CREATE INDEX IF NOT EXISTS ids ON records (id);
CREATE TABLE IF NOT EXISTS changes (
    number INTEGER, path TEXT, before BLOB, after BLOB, PRIMARY KEY (number, path)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS paths ON changes (path, after);
CREATE TABLE IF NOT EXISTS own (path TEXT PRIMARY KEY, stamp TEXT, number INTEGER) WITHOUT ROWID;
COMMIT;
"""


class DamagedContent(Exception):
    """A saved content is missing, or is not what was saved."""


class Store(Database):
    @classmethod
    def create(cls, folder: str, root: str) -> "Store":
        store = cls(folder, "rwc")
        store.connection.executescript(_TABLES)
        store.run("INSERT OR IGNORE INTO project VALUES (?)", root)
        store.commit()
        return store

    def save(self, path: str, entry: Entry, keep: bool = True) -> Entry | None:
        """The entry with its content, or None if the file is no longer what the entry says."""
        began, digests = time.time_ns(), list[bytes]()
        try:
            if getattr(os.lstat(path), "st_flags", 0) & _DATALESS:
                return entry.but(why=UNREADABLE)
            with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", 0) as file:
                while entry.matches(os.fstat(file.fileno())):
                    if not (data := file.read(min(CHUNK, entry.size + 1))):
                        racy = began - entry.ctime < _granularity(entry)
                        return entry.but(content=b"".join(digests), why="", racy=racy)
                    digests.append(hashlib.sha256(data).digest())
                    if keep:
                        # Large files are mostly compressed already, and a command may be waiting.
                        packed = zlib.compress(data, 1 if entry.size < CHUNK else 0)
                        self.run("INSERT OR IGNORE INTO chunks VALUES (?, ?)", digests[-1], packed)
                    self.pulse()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return entry.but(why=UNREADABLE)
        return None

    def read(self, entry: Entry) -> Iterator[bytes]:
        for digest in _digests(entry):
            try:
                data = zlib.decompress(self.one("SELECT data FROM chunks WHERE digest = ?", digest))
            except (zlib.error, TypeError):
                raise DamagedContent(digest) from None
            if hashlib.sha256(data).digest() != digest:
                raise DamagedContent(digest)
            self.pulse()
            yield data

    def is_intact(self, entry: Entry) -> bool:
        """A damaged chunk is dropped, so that it can be saved again."""
        try:
            for _ in self.read(entry):
                pass
        except DamagedContent as damage:
            self.run("DELETE FROM chunks WHERE digest = ?", *damage.args)
            return False
        return True

    def add(self, record: Record, running: str | None = None) -> int:
        sql = "INSERT INTO records VALUES (NULL, ?, ?, ?, ?)"
        return self.run(sql, record.id, record.ended, json.dumps(record), running).lastrowid or 0

    def update(self, number: int, record: Record) -> None:
        sql = "UPDATE records SET ended = ?, record = ? WHERE number = ?"
        self.run(sql, record.ended, json.dumps(record), number)

    def drop(self, number: int) -> None:
        for table in ("records", "changes", "own"):
            self.run(f"DELETE FROM {table} WHERE number = ?", number)

    def records(self, where: str = "1", *values: Any) -> dict[int, Record]:
        """Those that have ended, newest first, by their numbers."""
        sql = f"SELECT number, record FROM records WHERE ended AND {where} ORDER BY ended DESC"
        return {number: record_of(json.loads(text)) for number, text in self.run(sql, *values)}

    def named(self, ids: Iterable[str]) -> dict[int, Record]:
        latest = "SELECT max(number) FROM records WHERE ended AND id = ?"
        numbers = ",".join(str(self.one(latest, each) or 0) for each in ids)
        return self.records(f"number IN ({numbers})")

    def note(self, number: int, change: Change) -> None:
        """A path that changes twice keeps its first `before`."""
        self.run(
            "INSERT INTO changes VALUES (?, ?, ?, ?)"
            " ON CONFLICT (number, path) DO UPDATE SET after = excluded.after",
            *(number, change.path, pack(change.before), pack(change.after)),
        )

    def changes(self, number: int) -> list[Change]:
        sql = "SELECT path, before, after FROM changes WHERE number = ? ORDER BY path"
        return [
            Change(path, unpack_or_none(old), unpack_or_none(new))
            for path, old, new in self.run(sql, number)
        ]

    def sweep(self) -> None:
        """Give the space of contents that nothing refers to back to the disk."""
        self.commit()
        self.run("BEGIN IMMEDIATE")
        unused = {digest for (digest,) in self.run("SELECT digest FROM chunks")}
        for (packed,) in self.run(
            "SELECT entry FROM files UNION ALL SELECT before FROM changes"
            " UNION ALL SELECT after FROM changes"
        ):
            unused.difference_update(_digests(unpack_or_none(packed)))
        for digest in unused:
            self.run("DELETE FROM chunks WHERE digest = ?", digest)
            self.pulse()
        self.connection.executescript("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")


def record_of(fields: list[Any]) -> Record:
    record = Record(*fields)
    return record._replace(took_back=tuple(record.took_back))


def is_damage(error: Exception) -> bool:
    """Whether the database is unsound, rather than busy or on a full disk."""
    if isinstance(error, sqlite3.Error):
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
    return isinstance(error, msgspec.DecodeError | json.JSONDecodeError | UnicodeError)


def _digests(entry: Entry | None) -> list[bytes]:
    content = entry.content if entry and entry.is_file else b""
    return [content[at : at + _DIGEST] for at in range(0, len(content), _DIGEST)]


def _granularity(entry: Entry) -> int:
    """Nanoseconds within which two changes may get one time. Old disks count whole seconds."""
    return 20_000_000 if entry.ctime % 10_000_000 else 2_000_000_000
