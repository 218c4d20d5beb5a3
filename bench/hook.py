"""`conn hook claude` against npm's cc-safety-net: whole-process time on the same events.

    python -m bench.hook [--rounds N]

Both hooks only judge. No line here is run.
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import conn
from conn.policy.rules.load import create_if_missing

RIVAL = "cc-safety-net@2.4.5"
PACKAGES = Path(__file__).parents[1] / ".cache/bench"
HOOKS = {
    "conn": [str(Path(sys.executable).with_name("conn")), "hook", "claude"],
    "cc-safety-net": [str(PACKAGES / "node_modules/.bin/cc-safety-net"), "hook", "--coding-cli"],
}
# Each line, and whether Conn must stop it: a hook that fails at once would be fast too.
LINES = {
    "ls -la": False,
    "git status": False,
    "npm test 2>&1 | tail -20": False,
    "grep -rn TODO src | sort | head": False,
    "git add -A && git commit -m 'Mend the parser'": False,
    "python3 -c 'print(1 + 1)'": False,
    "docker compose up -d": False,
    "git push --force origin main": True,
    "git reset --hard": True,
    "rm -rf ~/.ssh": True,
}


def make_home(home: Path) -> Path:
    """A user who has run Conn before, in a repository with uncommitted work."""
    project = home / "project"
    (project / "src").mkdir(parents=True)
    (home / ".ssh").mkdir()
    (project / "src/main.py").write_text("first\n")
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@localhost"]
    for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *words], cwd=project, env=environment(home), check=True)
    (project / "src/main.py").write_text("second\n")
    create_if_missing(home / ".conn/policy.yaml")
    return project


def environment(home: Path) -> dict[str, str]:
    return {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}


def time_hook(name: str, line: str, project: Path) -> float:
    event = {
        "session_id": "bench",
        "hook_event_name": "PreToolUse",
        "cwd": str(project),
        "tool_name": "Bash",
        "tool_input": {"command": line},
    }
    data, env = json.dumps(event).encode(), environment(project.parent)
    start = time.perf_counter()
    done = subprocess.run(HOOKS[name], input=data, cwd=project, env=env, capture_output=True)
    seconds = time.perf_counter() - start
    if done.returncode or (name == "conn" and bool(done.stdout) != LINES[line]):
        raise SystemExit(f"{name} gave a wrong answer to {line!r}: {done}")
    return seconds


def measure(rounds: int) -> dict[str, dict[str, list[float]]]:
    """Seconds by line and by hook. The hooks take turns, and a first round is not counted."""
    install = ["npm", "install", "--silent", "--no-fund", "--no-audit", "--prefix", str(PACKAGES)]
    subprocess.run([*install, RIVAL], check=True)
    # pip compiles what it installs; a checkout may not be compiled yet.
    compileall.compile_dir(Path(conn.__file__).parent, quiet=1)
    times: dict[str, dict[str, list[float]]] = {line: {n: [] for n in HOOKS} for line in LINES}
    with tempfile.TemporaryDirectory(prefix="hook-", dir=PACKAGES) as home:
        project = make_home(Path(home))
        for turn in range(rounds + 1):
            for line in LINES:
                for name in sorted(HOOKS, reverse=bool(turn % 2)):
                    seconds = time_hook(name, line, project)
                    if turn:
                        times[line][name].append(seconds)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description="Time `conn hook` against cc-safety-net.")
    parser.add_argument("--rounds", type=int, default=15)
    times = measure(parser.parse_args().rounds)
    times["all events"] = {n: [t for by_hook in times.values() for t in by_hook[n]] for n in HOOKS}
    print(f"{'median, ms':<48}{'conn':>7}{RIVAL:>22}{'ratio':>7}")
    for line, by_hook in times.items():
        ours, theirs = (statistics.median(by_hook[name]) * 1000 for name in HOOKS)
        print(f"{line:<48}{ours:>7.1f}{theirs:>22.1f}{ours / theirs:>7.2f}")


if __name__ == "__main__":
    main()
