"""What the person feels, side by side with tmux."""

import random
import re
import string
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median

from bench import rig
from bench.rig import PROMPT, Tty, report


def text_file(home: Path, megabytes: int) -> bytes:
    """Write `text.txt`: lines of words, up to 100 characters long."""
    chance = random.Random(1)
    lines = (chance.choices(string.ascii_lowercase + "    ", k=k % 100) for k in range(20_000))
    block = "".join("".join(line) + "\n" for line in lines).encode()
    data = (block * (megabytes + 1))[: megabytes * 1_000_000 - 1] + b"\n"
    (home / "text.txt").write_bytes(data)
    return data


def _against_tmux(
    home: Path, what: str, rounds: int, limit: float, measure: Callable[[Tty, int], float]
) -> None:
    with closing(rig.conn(home)) as ours, closing(rig.tmux(home)) as theirs:
        for tty in (ours, theirs):
            tty.drain(1)
        pairs = [(measure(ours, turn), measure(theirs, turn)) for turn in range(rounds)]
    conn, tmux = (median(times) * 1000 for times in zip(*pairs, strict=True))
    measured = f"{conn / tmux:.2f}x tmux ({conn:.3f} ms against {tmux:.3f} ms)"
    report(what, measured, f"at most {limit}x", conn / tmux <= limit)


def echo(home: Path) -> None:
    def one_key(tty: Tty, turn: int) -> float:
        if turn % 50 == 0:
            tty.send(b"\x15")
        tty.drain(0.005)
        return tty.time(b"z", b"z")

    _against_tmux(home, "Key echo, median", 1500, 1.0, one_key)


def cat(home: Path) -> None:
    expected = text_file(home, 50).replace(b"\n", b"\r\n")

    def one_file(tty: Tty, turn: int) -> float:
        seen: list[bytes] = []
        seconds = tty.time(b"cat text.txt; echo END$((6*7))\r", b"END42", seen)
        tty.time(b"clear\r", PROMPT)
        tty.drain(0.3)
        if rig.CONN in tty.process.args and _without_status(b"".join(seen)).count(expected) != 1:
            raise AssertionError("the output did not arrive byte for byte")
        return seconds

    _against_tmux(home, "cat of 50 MB, no byte dropped", 5, 0.7, one_file)


def interrupt(home: Path) -> None:
    def one_flood(tty: Tty, turn: int) -> float:
        tty.send(b"yes\r")
        tty.drain(0.2)
        seconds = tty.time(b"\x03", PROMPT)
        tty.drain(0.1)
        return seconds

    _against_tmux(home, "Ctrl-C to prompt during yes", 25, 1.0, one_flood)


def start(home: Path) -> None:
    def once(tty: Tty) -> float:
        tty.close()
        return tty.seconds_to_prompt

    pairs = [(once(rig.conn(home)), once(Tty(["bash"], home))) for _ in range(9)]
    conn, bare = map(median, zip(*pairs, strict=True))
    measured = f"{conn - bare:.2f} s over bare bash ({conn:.2f} s against {bare:.2f} s)"
    report("conn to first prompt", measured, "at most 1 s over", conn - bare <= 1)


def _without_status(output: bytes) -> bytes:
    """Each drawing of the status row runs from CAN to the sequences that put the cursor back."""
    return re.sub(rb"\x18[^\n]*?\x1b\[\?25h\x1b\[\d+;\d+H(?:\x1b\[0m)*", b"", output)
