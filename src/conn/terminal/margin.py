"""Keeping a program's output off the rows that are withheld from it."""

import re

_SEQUENCE = re.compile(
    rb"\x1b(?:\[(\d{0,9})(?:;(\d{0,9}))?([rHfd])"
    rb"|\[\??[02]?J|\[\?(?:\d+;)*(?:47|1047|1049)(?:;\d+)*[hl]|\[!p|c|#8)"
)


class Margin:
    """Clamps scroll regions and cursor rows, and notices when the withheld rows were erased.

    The mark scanner holds back a control sequence until it is whole, so none is split here.
    """

    def __init__(self, rows: int) -> None:
        self.reset(rows)

    def reset(self, rows: int) -> None:
        self.rows = rows
        self.top, self.bottom = 1, rows
        self.erased = True

    @property
    def region(self) -> bytes:
        """Sets the program's scroll region. It also moves the cursor."""
        return b"\x1b[%d;%dr" % (self.top, self.bottom)

    def clamp(self, data: bytes) -> bytes:
        return _SEQUENCE.sub(self._clamped, data)

    def _clamped(self, match: re.Match[bytes]) -> bytes:
        first, second, final = match.groups()
        if final == b"r":
            top, bottom = int(first or 0) or 1, min(int(second or 0) or self.rows, self.rows)
            if top >= bottom:
                return b""
            self.top, self.bottom = top, bottom
            return self.region
        if final:
            if int(first or 0) <= self.rows:
                return match[0]
            return b"\x1b[%d%s%s" % (self.rows, b";" + second if second else b"", final)
        self.erased = True
        if match[0] in (b"\x1bc", b"\x1b[!p", b"\x1b#8"):
            # These also drop the region, and the saved cursor with it.
            self.top, self.bottom = 1, self.rows
            return match[0] + b"\x1b7" + self.region + b"\x1b8"
        return match[0]
