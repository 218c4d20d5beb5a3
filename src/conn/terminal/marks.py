"""Finding the shell hooks' marks in the output, and taking them out of it."""

import re
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

MAX_MARK = 64 * 1024
# The end of the data where it is the start of a control sequence.
_UNFINISHED_CSI = re.compile(rb"\x1b(?:\[[0-?]{0,64}[ -/]{0,2}|#)?\Z")
_FIELDS = re.compile(rb"[^\x07\x1b\n]*")


class Mark(NamedTuple):
    kind: str
    fields: tuple[str, ...]


class MarkScanner:
    """Splits a stream into output and marks, with the same result however it was cut.

    A mark is `ESC ] 7770 ; nonce ; kind ; field ; ... BEL`, its fields percent-encoded.
    """

    def __init__(self, nonce: str) -> None:
        self._opening = b"\x1b]7770;%s;" % nonce.encode()
        self.held = b""

    def scan(self, data: bytes) -> list[bytes | Mark]:
        if self.held:
            data, self.held = self.held + data, b""
        elif b"\x1b" not in data:
            return [data]
        pieces: list[bytes | Mark] = []
        position = 0
        while (start := data.find(self._opening, position)) >= 0:
            pieces.append(data[position:start])
            body = start + len(self._opening)
            fields = _FIELDS.match(data, body, body + MAX_MARK)
            assert fields
            position = fields.end()
            if position == len(data):
                self.held = data[start:]
                return [piece for piece in pieces if piece]
            # A mark that Ctrl-C cut short is dropped; what follows it is output again.
            if data[position] == 0x07:
                pieces.append(_decode(fields[0]))
                position += 1
        end = self._start_of_unfinished(data, position)
        pieces.append(data[position:end])
        self.held = data[end:]
        return [piece for piece in pieces if piece]

    def _start_of_unfinished(self, data: bytes, position: int) -> int:
        last = data.rfind(b"\x1b", max(position, len(data) - 80))
        if last >= 0 and (
            self._opening.startswith(data[last:]) or _UNFINISHED_CSI.match(data, last)
        ):
            return last
        return len(data)


def _decode(body: bytes) -> Mark:
    kind, *fields = (
        unquote_to_bytes(field).decode(errors="surrogateescape") for field in body.split(b";")
    )
    return Mark(kind, tuple(fields))
