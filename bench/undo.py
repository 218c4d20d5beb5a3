"""What undo adds to a command, on projects of two sizes."""

import os
import random
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from bench import rig
from bench.rig import Tty, report
from conn.protocol.client import Client
from conn.undo.answers import NOT_YET
from conn.undo.client import Undo
from conn.undo.places import store_dir

CHANGES_TEN = "for n in 0 1 2 3 4 5 6 7 8 9; do echo $RANDOM >> src/0/$n.py; done"
READS = "test -e src/0/0.py"


class Shared(NamedTuple):
    tty: Tty
    agent: Client


def undo(home: Path) -> None:
    for files in (2_000, 50_000):
        project = _project(home / f"project-{files}", files)
        with _session(home / f"off-{files}", project, "undo: {enabled: false}") as off:
            _watched(home / f"on-{files}", project, files, off)
            _walked(home / f"walked-{files}", project, files, off)


def _watched(home: Path, project: Path, files: int, off: Shared) -> None:
    with _session(home, project) as on:
        began, echoes = time.perf_counter(), []
        for _ in _first_copy(home, project):
            echoes += [(_echo(on.tty), _echo(off.tty)) for _ in range(20)]
        took = time.perf_counter() - began
        during, other = (median(times) * 1000 for times in zip(*echoes, strict=True))
        quiet = median(_echo(on.tty) for _ in range(200)) * 1000
        measured = f"{during:.2f} ms; {quiet:.2f} ms after; {other:.2f} ms beside it"
        report(f"Echo in a first copy of {files:,}", measured, "no change", during < quiet + 0.1)
        for what, line, most in (("Ten changes", CHANGES_TEN, 10), ("A read", READS, 0.5)):
            added = _added(on, off, line, 100)
            report(f"{what} in {files:,} files", f"{added:.1f} ms", f"{most} ms", added <= most)
        peak = _keepers_peak(home, project)
        measured = f"{peak:.0f} MB; the first copy took {took:.1f} s"
        report(f"The keeper of {files:,} files", measured, "under 80 MB", peak < 80)


def _walked(home: Path, project: Path, files: int, off: Shared) -> None:
    with _session(home, project, walks=True) as on:
        for _ in _first_copy(home, project):
            on.tty.drain(0.2)
        added = _added(on, off, CHANGES_TEN, 10)
        report(f"Ten changes in {files:,}, walked", f"{added:.0f} ms", "10 ms", added <= 10)


def _project(root: Path, files: int) -> Path:
    """Files of 6 kB on average, fifty to a folder, all committed."""
    dice = random.Random(0)
    for number in range(files):
        path = root / f"src/{number // 50}/{number % 50}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dice.randbytes(dice.randrange(1500)).hex(" ") * 3)
    git = ["git", "-C", str(root), "-c", "user.name=bench", "-c", "user.email=bench@example.com"]
    for words in ("init -q", "add .", "-c gc.auto=0 commit -qm Start", "gc -q"):
        subprocess.run([*git, *words.split()], check=True)
    return root


@contextmanager
def _session(
    home: Path, project: Path, settings: str = "", walks: bool = False
) -> Iterator[Shared]:
    (home / ".conn").mkdir(0o700, parents=True)
    (home / ".conn/settings.yaml").write_text(settings)
    rig.prepare(home)
    command = ["env", f"CONN_UNDO_WALK={'1' * walks}", rig.CONN, "--name", "bench", "--admit=all"]
    with ExitStack() as stack:
        stack.callback(Undo(str(home / ".conn")).stop)
        tty = stack.enter_context(closing(Tty(command, home)))
        agent = stack.enter_context(rig.agent(home))
        agent.call("run", command=f"cd {project}", intent="Measure")
        yield Shared(tty, agent)


def _first_copy(home: Path, project: Path) -> Iterator[None]:
    """Yields until the keeper that the session starts has saved everything."""
    config = str(home / ".conn")
    while not os.path.exists(os.path.join(store_dir(config, str(project)), "pid")):
        time.sleep(0.01)
    while True:
        yield
        if Undo(config).could_save(str(project)).project != NOT_YET:
            return


def _echo(tty: Tty) -> float:
    seconds = tty.time(b"x", b"x")
    tty.send(b"\x7f")
    tty.drain(0.005)
    return seconds


def _added(on: Shared, off: Shared, line: str, rounds: int) -> float:
    def timed(shared: Shared) -> float:
        began = time.perf_counter()
        assert shared.agent.call("run", command=line, intent="Measure")["exit_code"] == 0
        seconds = time.perf_counter() - began
        shared.tty.drain(0.03)
        return seconds

    # In runs, or the keeper would have the other session's changes to save before each command.
    times: dict[Shared, list[float]] = {on: [], off: []}
    for shared in (on, off) * 2:
        times[shared] += [timed(shared) for _ in range(rounds // 2)]
    return (median(times[on]) - median(times[off])) * 1000


def _keepers_peak(home: Path, project: Path) -> float:
    pid = int(Path(store_dir(str(home / ".conn"), str(project)), "pid").read_text())
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        return psutil.Process(pid).memory_info().rss / 1e6
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
