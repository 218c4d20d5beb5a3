"""Fuzz the mark scanner: it must never fail, and never depend on how its input was split."""

import sys

import atheris

with atheris.instrument_imports():
    from conn.terminal.margin import Margin
    from conn.terminal.marks import Mark, MarkScanner

# One byte stands for the opening of a mark, which would be too hard to guess.
OPENING = b"\x1b]7770;nonce;"


def scanned(chunks: list[bytes]) -> list[bytes | Mark]:
    scanner, margin = MarkScanner("nonce"), Margin(23)
    merged: list[bytes | Mark] = []
    output = b""
    for chunk in chunks:
        for piece in scanner.scan(chunk):
            if isinstance(piece, Mark):
                merged += [output, piece]
                output = b""
            else:
                margin.clamp(piece)
                output += piece
    return [*merged, output]


def check(data: bytes) -> None:
    size = data[0] + 1 if data else 1
    stream = data[1:].replace(b"\xfe", OPENING) + b"\n"
    split = scanned([stream[at : at + size] for at in range(0, len(stream), size)])
    assert split == scanned([stream])
    if OPENING not in stream:
        assert split == [stream]


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
