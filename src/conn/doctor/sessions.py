"""Whether each session's host answers, and what it says of itself."""

import os
from collections.abc import Iterator

from conn.doctor.finding import Finding
from conn.protocol.client import Client
from conn.protocol.messages import CallError
from conn.protocol.sockets import session_dir, session_names

ANSWER_SECONDS = 2


def sessions(config_dir: str) -> Iterator[Finding]:
    findings = [finding for name in session_names(config_dir) for finding in _ask(config_dir, name)]
    yield from findings or [Finding("ok", "none is open; `conn` starts one")]


def _ask(config_dir: str, name: str) -> Iterator[Finding]:
    try:
        with Client.open(config_dir, name, "owner", ANSWER_SECONDS) as client:
            status = client.call("status")
    except CallError as error:
        if os.path.exists(session_dir(config_dir, name)):
            fix = "exit that shell, or end its host process, and run `conn` again"
            yield Finding("problem", f"{name}: {error.message}", fix)
        else:
            yield Finding("ok", f"{name}: its host had died; what it left is cleared away")
        return
    yield Finding("ok", f"{name}: {status['mode']}")
