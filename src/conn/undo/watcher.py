"""Which paths may have changed, from inotify. Where it cannot tell, the manifest walks."""

import ctypes
import errno
import os
import struct
import sys

# MODIFY, ATTRIB, CLOSE_WRITE, MOVED_FROM, MOVED_TO, CREATE, DELETE; ONLYDIR, DONT_FOLLOW.
_EVENTS = 0x3CE | 0x3000000
_UNMOUNT, _OVERFLOW, _IGNORED = 0x2000, 0x4000, 0x8000
_HEAD = struct.Struct("iIII")
# NFS, SMB, CIFS, SMB2, FUSE, 9P, Ceph and VirtualBox: other machines change these unannounced.
_SHARED = {0x6969, 0x517B, 0xFF534D42, 0xFE534D42, 0x65735546, 0x1021997, 0xC36400, 0x786F4256}
_MOST_HINTS = 20_000


class Watcher:
    def __init__(self, root: str, wanted: bool) -> None:
        self._libc = ctypes.CDLL(None, use_errno=True)
        self._folders: dict[int, str] = {}
        # None when changes may have been missed.
        self._hints: set[str] | None = None
        self._fd = -1
        if wanted and sys.platform == "linux" and not self._is_shared(root):
            self._fd = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    @property
    def is_on(self) -> bool:
        return self._fd >= 0

    @property
    def has_hints(self) -> bool:
        return self.is_on and self._hints != set()

    def watch(self, folder: str) -> None:
        if self._fd < 0:
            return
        number = self._libc.inotify_add_watch(self._fd, os.fsencode(folder), _EVENTS)
        if number >= 0:
            self._folders[number] = folder
        elif ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
            # Watches have run out. Ours go back to the person's other programs.
            self.close()

    def listen(self) -> bool:
        """Empty the kernel's queue, which is short. False if all was quiet."""
        heard = False
        while self._fd >= 0:
            try:
                data = os.read(self._fd, 1 << 16)
            except BlockingIOError:
                break
            heard, at = True, 0
            while at < len(data):
                number, mask, _, length = _HEAD.unpack_from(data, at)
                at += _HEAD.size + length
                self._hear(number, mask, os.fsdecode(data[at - length : at].rstrip(b"\0")))
        return heard

    def take(self) -> set[str] | None:
        """The paths named since the last call, or None if anything may have changed."""
        self.listen()
        hints, self._hints = self._hints, set()
        return hints if self._fd >= 0 else None

    def close(self) -> None:
        if self._fd >= 0:
            os.close(self._fd)
        self._fd = -1

    def _hear(self, number: int, mask: int, name: str) -> None:
        if mask & _IGNORED:
            self._folders.pop(number, None)
        elif mask & (_OVERFLOW | _UNMOUNT) or len(self._hints or ()) > _MOST_HINTS:
            self._hints = None
        elif self._hints is not None and (folder := self._folders.get(number)):
            self._hints.add(f"{folder}/{name}" if name else folder)

    def _is_shared(self, root: str) -> bool:
        answer = (ctypes.c_ulong * 32)()
        self._libc.statfs(os.fsencode(root), answer)
        return answer[0] & 0xFFFFFFFF in _SHARED
