"""Whether an agent could work in the user's shell, tried in a real session."""

import os
import pwd
import shutil
import time
from collections.abc import Iterator

from conn.doctor.finding import Finding
from conn.doctor.trial import Trial
from conn.protocol.messages import CallError
from conn.terminal import hooks

PROMPT_SECONDS = 10
# Every shell reads it alike, no alias changes it, and its echo does not hold its output.
LINE, OUTPUT, EXIT_CODE = "/bin/sh -c 'echo $((6 * 7)); exit 3'", "42", 3
REVIEWED = "so every agent command would need your approval"
FIX = "use bash 4.4+, zsh or fish, and let its rc files neither wait for a key nor exec or exit"
FIND_CAUSE = "try without your rc files; if it is the same, report it as a fault in Conn"
REPORT = "install Conn again; if it is the same, report it as a fault in Conn"


def shell() -> Iterator[Finding]:
    program = os.environ.get("SHELL") or pwd.getpwuid(os.getuid()).pw_shell
    if not shutil.which(program):
        yield Finding("problem", f"$SHELL is {program}, which is not a program", "conn -- bash")
        return
    if os.path.basename(program) not in hooks.SHELLS:
        fix = "start one that has them: conn -- bash (or zsh, or fish)"
        yield Finding("problem", f"Conn has no hooks for {program}, {REVIEWED}", fix)
        return
    with Trial() as trial:
        try:
            trial.start(program)
            finding = _without_prompt(trial, program) or _run_line(trial, program)
        except CallError as error:
            finding = Finding("problem", f"a trial session failed: {error.message}", REPORT)
        if fault := trial.fault:
            what = finding.text if finding.level == "problem" else "a trial session met a fault"
            finding = Finding("problem", f"{what} (its host says: {fault})", REPORT)
    yield finding


def _without_prompt(trial: Trial, program: str) -> Finding | None:
    deadline = time.monotonic() + PROMPT_SECONDS
    try:
        owner = trial.connect("owner")
        while time.monotonic() < deadline and not trial.fault:
            if owner.status().hooked:
                return None
            time.sleep(0.025)
    except CallError as error:
        if not error.session_is_gone:
            raise
    last = f" (it shows {row!r})" if (row := trial.last_row) else ""
    return Finding("problem", f"{program} announced no prompt{last}, {REVIEWED}", FIX)


def _run_line(trial: Trial, program: str) -> Finding:
    agent = trial.connect("agent")
    agent.call("hello", name="doctor")
    try:
        result = agent.call("run", command=LINE, intent="Try the shell", wait_seconds=0)
    except CallError as error:
        if not error.session_is_gone and not trial.connect("owner").status().verified:
            return _unasked(program)
        raise
    if result["status"] == "running":
        result = agent.call("wait", id=result["id"], wait_seconds=PROMPT_SECONDS)
    # The trial's policy allows everything, so only an unverified prompt asks.
    if result["status"] == "pending":
        return _unasked(program)
    if result["status"] != "finished":
        text = f"a command in {program} is {result['status']}: {result['reason']}"
    elif (result["output"], result["exit_code"]) != (OUTPUT, EXIT_CODE):
        text = (
            f"in {program}, `{LINE}` gave {result['output'][:200]!r} and exit code"
            f" {result['exit_code']}, not {OUTPUT!r} and {EXIT_CODE}"
        )
    else:
        text = "starts with your rc files, and its hooks work: an agent's command ran in a session"
        return Finding("ok", f"{program} {text}")
    return Finding("problem", text, FIND_CAUSE)


def _unasked(program: str) -> Finding:
    text = f"the line editor of {program} does not answer Conn, {REVIEWED}"
    return Finding("problem", text, FIND_CAUSE)
