"""What can be told of the processes in a terminal."""

import os
from typing import NamedTuple

import psutil


class Program(NamedTuple):
    """One run of one program. The name tells it from what the same process executes next."""

    pid: int
    started: float
    name: str


def program(pid: int) -> Program | None:
    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return None
        return Program(pid, process.create_time(), process.name())
    except (psutil.Error, ValueError):
        return None


def is_alive(earlier: Program) -> bool:
    return program(earlier.pid) == earlier


def in_front(group: int) -> Program | None:
    """The leader of a foreground process group, or once it has ended another member."""
    if not group:
        return None
    return program(group) or next(filter(None, map(program, members(group))), None)


def members(group: int) -> list[int]:
    return [pid for pid in psutil.pids() if _group_of(pid) == group]


def descends_from(pid: int, ancestor: int) -> bool:
    try:
        while pid > 1 and pid != ancestor:
            pid = psutil.Process(pid).ppid()
    except psutil.Error:
        return False
    return pid == ancestor


def _group_of(pid: int) -> int | None:
    try:
        return os.getpgid(pid)
    except OSError:
        return None
