"""Whether each session's host answers, and what it says of itself."""

import os
from collections.abc import Iterator

from conn.agents.settings import shorten
from conn.doctor.finding import Finding, conn_command
from conn.protocol.client import Client
from conn.protocol.messages import ANSWER_SECONDS, CallError
from conn.protocol.sockets import session_dir, session_names


def sessions(config_dir: str) -> Iterator[Finding]:
    findings = [finding for name in session_names(config_dir) for finding in _ask(config_dir, name)]
    yield from findings or [Finding("ok", "none is open; `conn` starts one")]
    errors = os.path.join(config_dir, "errors.log")
    if os.path.isfile(errors) and os.path.getsize(errors):
        text = f"a host has met a fault in Conn, described in {shorten(errors)}"
        yield Finding("note", text, "report it, then delete the file")


def _ask(config_dir: str, name: str) -> Iterator[Finding]:
    try:
        with Client.open(config_dir, name, "owner", ANSWER_SECONDS) as client:
            status = client.status()
    except CallError as error:
        if error.code == "no_answer":
            cause, _, way_out = error.message.partition("; ")
            yield Finding("problem", cause, f"{way_out}, or end that process")
        elif os.path.exists(session_dir(config_dir, name)):
            fix = "exit that shell, or end its host process, and run `conn` again"
            yield Finding("problem", f"{name}: {error.message}", fix)
        else:
            yield Finding("ok", f"{name}: its host had died; what it left is cleared away")
        return
    if status.policy_error:
        fix = "mend the policy; the session reloads it within a second"
        yield Finding("problem", f"{name}: still runs on its last good policy", fix)
    elif not status.hooked:
        text = f"{name}: {status.program} has no hooks, so every agent command needs approval"
        yield Finding("note", text)
    else:
        yield Finding("ok", f"{name}: {'attached' if status.attached else 'detached'}")
    if status.waiting and not status.attached:
        waiting = f"{name}: a card waits unseen ({status.waiting[0]})"
        yield Finding("note", waiting, conn_command(f"attach {name}", config_dir))
