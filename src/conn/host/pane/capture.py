"""The output of one command, within a size limit."""

from conn.terminal.transcript import clean

HEAD_BYTES = TAIL_BYTES = 2 * 1024 * 1024


class Capture:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._head, self._tail = bytearray(), bytearray()
        self.received = 0
        self._withholding = self.has_withheld = False

    @property
    def size(self) -> int:
        return len(self._head) + len(self._tail)

    def add(self, data: bytes) -> None:
        self._withholding = False
        self.received += len(data)
        if len(self._head) < HEAD_BYTES:
            self._head += data
        else:
            self._tail += data
            del self._tail[:-TAIL_BYTES]

    def withhold(self) -> None:
        """Say, once, that output is being left out."""
        if not self._withholding:
            self.add(b"\r\n[output withheld while Privacy was on]\r\n")
            self._withholding = self.has_withheld = True

    def text(self) -> str:
        if dropped := self.received - self.size:
            gap = f"\n[{dropped} bytes of output were not kept]\n"
            return clean(bytes(self._head)) + gap + clean(bytes(self._tail))
        return clean(bytes(self._head + self._tail))
