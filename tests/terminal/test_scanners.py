"""Stream scanners give one result however their input is split."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conn.terminal.keys import KeyReader
from conn.terminal.margin import Margin
from conn.terminal.marks import MAX_MARK, Mark, MarkScanner

OPENING = b"\x1b]7770;nonce;"
PARTS = [
    OPENING,
    b"\x1b]7770;other;",
    b"end;1;0",
    b"\x07",
    b"\x1b",
    b"[",
    b"2J",
    b"%3B",
    b"\n",
    b"x",
]


def scanned(chunks):
    scanner, merged = MarkScanner("nonce"), [b""]
    for piece in (piece for chunk in chunks for piece in scanner.scan(chunk)):
        if isinstance(piece, Mark):
            merged += [piece, b""]
        else:
            merged[-1] += piece
    return merged


def bytewise(data):
    return [data[at : at + 1] for at in range(len(data))]


def test_a_mark_is_taken_out_and_decoded():
    data = b"before" + OPENING + b"prompt;7;a%3Bb%25\x07after"
    assert scanned([data]) == [b"before", Mark("prompt", ("7", "a;b%")), b"after"]


def test_an_imitation_without_the_nonce_is_only_output():
    data = b"\x1b]7770;guess;end;7;0\x07\x1b]133;D;0\x07"
    assert scanned([data]) == [data]


def test_a_mark_that_never_ends_does_not_swallow_the_output():
    assert scanned([OPENING + b"start\nhello"]) == [b"\nhello"]
    assert scanned([OPENING, b"x" * (MAX_MARK + 5)]) == [b"xxxxx"]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PARTS), max_size=12).map(b"".join))
def test_marks_are_the_same_whole_and_byte_by_byte(data):
    assert scanned([data + b"\n"]) == scanned(bytewise(data + b"\n"))


@pytest.mark.parametrize(
    ("raw", "kind", "name"),
    [
        ("é".encode(), "key", "é"),
        (b"\x1d", "key", "CTRL_]"),
        (b"\x1b[93;5u", "key", "CTRL_]"),
        (b"\x1b[27;5;93~", "key", "CTRL_]"),
        (b"\x1b[97:65;2u", "key", "A"),
        (b"\x1b[13u", "key", "ENTER"),
        (b"\x1bOA", "key", "UP"),
        (b"\x1by", "key", ""),
        (b"\x1b[<0;3;4M", "key", ""),
        (b"\x1b[121;1:3u", "reply", ""),
        (b"\x1b[57441;2u", "reply", ""),
        (b"\x1b[12;40R", "reply", ""),
        (b"\x1b[?62;22c", "reply", ""),
        (b"\x1b]11;rgb:0000/0000/0000\x1b\\", "reply", ""),
        (b"\x1b[O", "reply", ""),
        (b"\x1b[<35;3;4M", "reply", ""),
    ],
)
def test_keys_are_told_from_the_terminals_own_reports(raw, kind, name):
    assert KeyReader().read(raw) == [(raw, kind, name)]
    reader = KeyReader()
    assert reader.read(raw[:2]) + reader.read(raw[2:]) == [(raw, kind, name)]


def test_nothing_inside_a_paste_is_a_key():
    data, reader = b"y\r\x1d\x1b[201~", KeyReader()
    keys = [key for chunk in [b"\x1b[200~", *bytewise(data)] for key in reader.read(chunk)]
    assert {key.kind for key in keys} == {"paste"}
    assert b"".join(key.raw for key in keys) == b"\x1b[200~" + data
    assert reader.read(b"y")[0].kind == "key"


@pytest.mark.parametrize(
    ("given_", "passed", "erased"),
    [
        (b"\x1b[r", b"\x1b[1;23r", False),
        (b"\x1b[5;99r", b"\x1b[5;23r", False),
        (b"\x1b[999;999H", b"\x1b[23;999H", False),
        (b"\x1b[3;4H\x1b[K", b"\x1b[3;4H\x1b[K", False),
        (b"\x1b[J", b"\x1b[J", True),
        (b"\x1b[?1049h", b"\x1b[?1049h", True),
    ],
)
def test_output_is_kept_off_the_status_row(given_, passed, erased):
    margin = Margin(23)
    margin.erased = False
    assert (margin.clamp(given_), margin.erased) == (passed, erased)
