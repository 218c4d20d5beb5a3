"""What a session is started with, and how its host is launched."""

import json
import subprocess
import sys
from typing import NamedTuple

from conn.protocol.messages import CallError


class Spec(NamedTuple):
    config_dir: str
    cwd: str
    # Empty for the profile's command, or the user's shell.
    command: list[str]
    name: str | None = None
    mode: str = "autopilot"
    admit: str = "ask"
    profile: str | None = None
    dialect: str | None = None


def launch(spec: Spec) -> str:
    """Start a host with our environment, and return its session's name.

    The shell starts when a terminal attaches.
    """
    host = subprocess.Popen(
        [sys.executable, "-P", "-m", "conn.host", json.dumps(spec._asdict())],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        start_new_session=True,
    )
    assert host.stdout
    with host.stdout:
        report = json.loads(host.stdout.readline() or '{"error": "the session did not start"}')
    if "error" in report:
        host.wait()
        raise CallError("not_started", report["error"])
    return str(report["name"])
