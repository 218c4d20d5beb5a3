"""SQLite, for text that may be any file's name."""

import os
import sqlite3
from collections.abc import Callable
from typing import Any

from conn.undo.places import DATABASE


class Database:
    def __init__(self, folder: str, mode: str = "rw") -> None:
        self.folder = folder
        # Called now and then during long work.
        self.pulse: Callable[[], None] = lambda: None
        address = "".join(f"%{byte:02x}" for byte in os.fsencode(os.path.join(folder, DATABASE)))
        self.connection = sqlite3.connect(
            f"file:{address}?mode={mode}", uri=True, timeout=1, isolation_level="IMMEDIATE"
        )
        self.connection.text_factory = _from_stored
        self.connection.executescript(
            "PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4194304"
        )

    @property
    def root(self) -> str:
        return str(self.one("SELECT root FROM project"))

    def run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, [_stored(v) if type(v) is str else v for v in values])

    def one(self, sql: str, *values: Any) -> Any:
        row = self.run(sql, *values).fetchone()
        return row[0] if row else None

    def commit(self) -> None:
        self.connection.commit()

    def close(self) -> None:
        self.connection.close()


def span(folder: str) -> tuple[str, str]:
    """The bounds between which all that is beneath a folder sorts: "0" follows "/"."""
    return folder.rstrip("/") + "/", folder.rstrip("/") + "0"


def _stored(text: str) -> str:
    """SQLite takes only valid Unicode, so each byte is stored as a character."""
    return text if text.isascii() else text.encode(errors="surrogatepass").decode("latin-1")


def _from_stored(data: bytes) -> str:
    text = data.decode()
    return text if text.isascii() else text.encode("latin-1").decode(errors="surrogatepass")
