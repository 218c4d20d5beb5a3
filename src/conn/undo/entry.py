"""What was at a path at one time. Where nothing was, there is `None`."""

import os
import stat
from typing import NamedTuple

import msgspec

from conn.undo.answers import NOT_YET, SPECIAL, UNREADABLE


class Entry(msgspec.Struct, frozen=True, array_like=True, gc=False):
    mode: int
    size: int
    mtime: int
    ctime: int
    inode: int
    owner: tuple[int, int]
    # The digests of a file's chunks, or a link's target.
    content: bytes = b""
    # Why a file's content is not saved, or why a folder is not looked into.
    why: str = ""
    # The file was read so soon after a change that another could leave the same times.
    racy: bool = False

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> "Entry":
        mode, content, why = status.st_mode, b"", ""
        if stat.S_ISLNK(mode):
            content = os.fsencode(os.readlink(path))
        elif not stat.S_ISDIR(mode):
            why = NOT_YET if stat.S_ISREG(mode) else SPECIAL
        times, owner = (status.st_mtime_ns, status.st_ctime_ns), (status.st_uid, status.st_gid)
        return cls(mode, status.st_size, *times, status.st_ino, owner, content, why)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_skipped(self) -> bool:
        """Whether it is of a kind that undo passes over, such as a cache or a socket."""
        return bool(self.why) and not self.is_file and self.why != UNREADABLE

    def is_older_than(self, moment: float) -> bool:
        """The clock that stamps files lags a little behind the one that programs read."""
        return self.mtime / 1e9 < moment - 0.02

    def matches(self, status: os.stat_result) -> bool:
        return (
            self.ctime == status.st_ctime_ns
            and self.mtime == status.st_mtime_ns
            and self.size == status.st_size
            and self.inode == status.st_ino
            and self.mode == status.st_mode
        )

    def but(self, **changes: object) -> "Entry":
        return msgspec.structs.replace(self, **changes)


class Change(NamedTuple):
    path: str
    before: Entry | None
    after: Entry | None


def is_folder(entry: Entry | None) -> bool:
    return entry is not None and entry.is_folder


def same_content(one: Entry | None, other: Entry | None) -> bool:
    if one is None or other is None:
        return one is other
    if stat.S_IFMT(one.mode) != stat.S_IFMT(other.mode):
        return False
    if one.is_file and (one.why or other.why):
        return (one.size, one.mtime, one.inode) == (other.size, other.mtime, other.inode)
    return one.content == other.content


def same(one: Entry | None, other: Entry | None) -> bool:
    if one and other and one.mode != other.mode and not stat.S_ISLNK(one.mode):
        return False
    return same_content(one, other)


def shown(path: str, entry: Entry | None) -> str:
    return path + "/" if is_folder(entry) else path


unpack = msgspec.msgpack.Decoder(Entry).decode
unpack_or_none = msgspec.msgpack.Decoder(Entry | None).decode
pack = msgspec.msgpack.Encoder().encode
