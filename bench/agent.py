"""What an agent waits for, and what a session costs."""

import asyncio
import sys
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import mcp
import psutil

from bench import rig
from bench.relay import text_file
from bench.rig import Tty, report, report_growth
from conn.protocol.client import Client, statuses

DO_NOTHING = """
from mcp.server import MCPServer
server = MCPServer("nothing", log_level="WARNING")
@server.tool()
async def terminal_run(command: str, intent: str) -> str:
    return ""
server.run()
"""
TRUE = {"command": "true", "intent": "Measure"}


def run(home: Path) -> None:
    with closing(rig.conn(home)) as tty:
        conn, nothing = asyncio.run(_medians(home, tty))
    measured = f"{conn - nothing:.1f} ms over ({conn:.1f} ms against {nothing:.1f} ms)"
    report('terminal_run("true"), median', measured, "at most 10 ms over", conn - nothing <= 10)


async def _medians(home: Path, tty: Tty) -> list[float]:
    def server(*command: str) -> mcp.Client:
        env = rig.environment(home)
        return mcp.Client(
            mcp.StdioServerParameters(command=command[0], args=[*command[1:]], env=env)
        )

    async def timed(client: mcp.Client) -> float:
        began = time.perf_counter()
        result = await client.call_tool("terminal_run", TRUE)
        milliseconds = (time.perf_counter() - began) * 1000
        assert not result.is_error, result
        tty.drain(0.002)
        return milliseconds

    async with server(rig.CONN, "mcp") as ours, server(sys.executable, "-c", DO_NOTHING) as theirs:
        pairs = [(await timed(ours), await timed(theirs)) for _ in range(300)]
    return [median(times) for times in zip(*pairs, strict=True)]


def sessions(home: Path) -> None:
    """Listing is the one thing that visits every session."""

    def cost() -> float:
        times = []
        for _ in range(50):
            began = time.perf_counter()
            statuses(str(home / ".conn"))
            times.append(time.perf_counter() - began)
        return median(times)

    with ExitStack() as stack:
        costs = []
        for numbers in (range(2), range(2, 20)):
            for number in numbers:
                stack.enter_context(closing(rig.conn(home, f"bench-{number}")))
            costs.append(cost())
    report_growth("sessions, listed", *costs)


def output(home: Path) -> None:
    with closing(rig.conn(home)) as tty, rig.agent(home) as agent:
        tty.send(b"\x1dd")
        tty.expect(b"detached")
        costs = [median(_run(agent, f"seq {n}") for _ in range(5)) for n in (50_000, 500_000)]
        agent.call("run", command="exit", intent="Done")
    report_growth("output, returned", *costs)


def footprint(home: Path) -> None:
    text_file(home, 50)
    with closing(rig.conn(home)) as tty, rig.agent(home) as agent:
        host = psutil.Process(statuses(str(home / ".conn"))[0].host_pid)
        tty.drain(5)
        before = _cpu_seconds(host) + _cpu_seconds(psutil.Process(tty.process.pid))
        tty.drain(60)
        after = _cpu_seconds(host) + _cpu_seconds(psutil.Process(tty.process.pid))
        percent = (after - before) / 60 * 100
        report(
            "Idle CPU, host and client", f"{percent:.2f}% over 60 s", "under 0.2%", percent < 0.2
        )

        sizes = [host.memory_info().rss / 1e6]
        for files, commands in ((2, 1_000), (18, 9_000)):
            for _ in range(files):
                tty.time(b"cat text.txt; echo END$((6*7))\r", b"END42")
            for number in range(commands):
                _run(agent, f"echo {number}")
                tty.drain(0.0005)
            sizes.append(host.memory_info().rss / 1e6)
    measured = "{:.0f} MB idle, {:.0f} MB at a tenth, {:.0f} MB at the end".format(*sizes)
    flat = max(sizes) < 60 and sizes[2] < sizes[1] + 2
    report("Host, 1 GB and 10,000 commands", measured, "under 60 MB, flat", flat)


def _run(agent: Client, command: str) -> float:
    began = time.perf_counter()
    assert agent.call("run", command=command, intent="Measure")["exit_code"] == 0
    return time.perf_counter() - began


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])
