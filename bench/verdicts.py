"""The judge, in process."""

import os
import time
from pathlib import Path
from statistics import median, quantiles

from bench import rig
from bench.rig import report, report_growth
from conn.analysis.context import Context
from conn.policy.judge import judge
from conn.policy.rules.load import first_run_policy, parse_policy
from conn.policy.rules.model import Policy

# One command a line. They are judged, never run.
LINES = Path(os.environ.get("LINES_FILE", "../shared/cases/nl2bash.txt"))


def _seconds(line: str, policy: Policy, home: Path) -> float:
    context = Context(str(home), rig.environment(home), str(home / ".conn"))
    began = time.perf_counter()
    judge(line, policy, context)
    return time.perf_counter() - began


def verdict(home: Path) -> None:
    if not LINES.exists():
        print("skip A verdict: set LINES_FILE to a file of command lines")
        return
    policy = first_run_policy()
    times = [_seconds(line, policy, home) * 1000 for line in LINES.read_text().splitlines()]
    middle, worst = median(times), quantiles(times, n=100)[-1]
    measured = f"median {middle:.2f} ms, p99 {worst:.2f} ms, {len(times):,} lines"
    report("A verdict", measured, "under 1 ms and 5 ms", middle < 1 and worst < 5)


def growth(home: Path) -> None:
    def cost(line: str, policy: Policy) -> float:
        return median(_seconds(line, policy, home) for _ in range(15))

    def with_rules(count: int) -> Policy:
        rules = "".join(f"- {{pattern: 'tool{n} (a|b)+', label: rule {n}}}\n" for n in range(count))
        return parse_policy(f"confirm:\n{rules}", "bench")

    lines = [
        "; ".join(f"grep -n 'a b' file{n} | sort" for n in range(count)) for count in (50, 500)
    ]
    report_growth("line length", *(cost(line, first_run_policy()) for line in lines))
    report_growth("rules", *(cost("git status | head", with_rules(n)) for n in (200, 2000)))
