"""The way to ENTER, with no PTY."""

import asyncio
import threading

import pytest

from conn.audit.log import AuditError
from conn.control.refusal import Refusal
from conn.control.requests import State
from conn.host import files, journal
from tests.host.rig import POLICY, with_rig


def hold(owner, name):
    """Make a method wait, as on a slow disk. Returns two events: it was called, it may go on."""
    real, called, released = getattr(owner, name), threading.Event(), threading.Event()

    def slow(*args, **fields):
        called.set()
        assert released.wait(60)
        return real(*args, **fields)

    setattr(owner, name, slow)
    return called, released


@with_rig
async def test_an_allowed_line_is_inserted_logged_and_entered(rig):
    command = await rig.submit("make")
    assert (rig.editor.buffer, rig.entered) == ("make", True)
    [record] = await rig.log("exec")
    assert (record["id"], record["outcome"]) == (command.request.id, "ran")
    assert "reason" not in record


@with_rig
async def test_a_denied_line_never_touches_the_terminal(rig):
    await rig.submit("forbidden")
    assert (rig.editor.buffer, rig.pty.written) == ("", b"")
    [record] = await rig.log("exec")
    assert record["outcome"] == "denied" and "never" in record["reason"]


@with_rig
async def test_a_line_on_a_card_stays_off_the_terminal_until_it_is_approved(rig):
    command = await rig.submit("risky")
    assert (command.request.state, rig.editor.buffer, rig.entered) == (State.PENDING, "", False)
    await rig.approve(command)
    assert rig.entered and (await rig.log("exec"))[0]["decided_by"] == "human"


@pytest.mark.parametrize(
    ("meanwhile", "state", "reason"),
    [
        (lambda rig: rig.type("x"), State.CANCELLED, "took control"),
        (lambda rig: setattr(rig.editor, "buffer", "other"), State.CANCELLED, "line changed"),
        (lambda rig: rig.prompt(), State.CANCELLED, "environment changed"),
        (lambda rig: rig.owner.set_privacy(True), State.CANCELLED, "Privacy"),
        (lambda rig: rig.control.disconnect(rig.agent), State.CANCELLED, "disconnected"),
        (lambda rig: rig.set_policy(POLICY.replace("forbidden", "make")), State.DENIED, "never"),
    ],
    ids=["typing", "another line", "a new prompt", "privacy", "departure", "a new rule"],
)
@with_rig
async def test_what_happens_before_enter_stops_the_line(rig, meanwhile, state, reason):
    rig.editor.meanwhile = lambda: meanwhile(rig)
    request = (await rig.submit("make")).request
    assert request.state is state and reason in request.reason
    assert (rig.editor.buffer, rig.entered) == ("", False)
    assert [record["outcome"] for record in await rig.log("exec")] == [state.value]


@with_rig
async def test_keys_pass_while_the_log_is_slow_and_its_record_is_corrected(rig):
    await rig.journal.catch_up(60)
    called, released = hold(rig.audit, "write")
    submitting = asyncio.create_task(rig.submit("make"))
    await rig.until(called.is_set)
    rig.type("x")
    assert rig.pty.written == b"x"
    released.set()
    assert (await submitting).request.state is State.CANCELLED
    ran, withdrawn = await rig.log("exec", "exec_withdrawn")
    assert (ran["id"], withdrawn["reason"]) == (withdrawn["id"], "the user took control")
    assert not rig.entered


@with_rig
async def test_a_line_does_not_run_when_its_record_is_overdue(rig, monkeypatch):
    monkeypatch.setattr(journal, "WRITE_SECONDS", 0)
    await rig.journal.catch_up(60)
    _, released = hold(rig.audit, "write")
    command = await rig.submit("make")
    released.set()
    assert command.failure.code == "audit_failed" and not rig.entered
    assert len(await rig.log("exec_withdrawn")) == 1


@with_rig
async def test_a_line_does_not_run_when_its_record_fails(rig):
    def fail(*args, **fields):
        raise AuditError("the disk is full")

    rig.audit.write = fail
    command = await rig.submit("make")
    with pytest.raises(Refusal, match="audit_failed: the disk is full"):
        await rig.result(command)
    assert not rig.entered and "the disk is full" in rig.notices.banner()


@with_rig
async def test_keys_pass_while_the_policy_is_slow_and_no_line_runs(rig, monkeypatch):
    monkeypatch.setattr(files, "READ_SECONDS", 0)
    called, released = hold(rig.files._watcher, "poll")
    command = await rig.submit("make")
    await rig.until(called.is_set)
    rig.type("x")
    released.set()
    assert command.failure.code == "busy" and rig.pty.written == b"x"
