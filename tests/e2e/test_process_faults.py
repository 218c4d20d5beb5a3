"""Processes die or stall. The shell and the other sessions live on; nothing unapproved runs."""

import os
import signal
import termios

import psutil
import pytest

from tests.support.agents import refused


@pytest.fixture
def old(world):
    return world.write("old/file").parent


def test_killing_the_client_keeps_the_shell_and_the_card(world, old):
    session = world.start()
    agent, terminal = session.agent(), session.terminal
    agent.run("KEPT=yes")
    pending = agent.propose("rm -r old")
    terminal.process.kill()
    session.until(lambda: not session.status["attached"])
    assert termios.tcgetattr(terminal.tty) == terminal.settings and old.exists()
    world.terminal("attach").answer("n")
    assert agent.wait(pending)["status"] == "refused"
    assert agent.run("echo $KEPT")["output"] == "yes"


def test_killing_the_mcp_server_leaves_nothing_that_can_run(world, old):
    session = world.start()
    before = set(psutil.Process().children())
    agent = world.mcp()
    (server,) = set(psutil.Process().children()) - before
    agent.type("rm -r old")
    pending = agent.key("ENTER", wait_seconds=0)
    server.kill()
    session.until(lambda: not session.status["participants"])
    with refused("already_decided"):
        session.owner("decide", id=pending["id"], decision="approve")
    heir = session.agent()
    with refused("input_pending"):
        heir.key("ENTER")
    heir.call("interrupt")
    assert heir.run("ls old")["output"] == "file"


def test_killing_the_shell_under_a_card_ends_that_session_alone(world, old):
    session, other = world.start(), world.start(name="other")
    session.agent().propose("rm -r old")
    session.terminal.shows("Targets")
    os.kill(session.status["pid"], signal.SIGKILL)
    assert session.terminal.exit_status() == 137
    assert "Targets" not in session.terminal.text
    assert termios.tcgetattr(session.terminal.tty) == session.terminal.settings
    assert [record["outcome"] for record in world.log("exec")] == ["cancelled"]
    assert other.agent().run("ls old")["output"] == "file"


def test_a_terminal_that_stops_reading_does_not_stop_the_shell(world):
    session = world.start()
    agent, terminal = session.agent(), session.terminal
    terminal.reading.clear()
    assert agent.run("seq 300000")["output"].endswith("\n300000")
    terminal.reading.set()
    terminal.until(lambda: terminal.rows[-3:-1] == ["300000", "here$"])
    terminal.until(lambda: "Autopilot" in terminal.rows[-1])


def test_a_socket_client_that_stops_reading_holds_nobody_up(world):
    session = world.start()
    deaf = session.agent("deaf")
    result = deaf.run("seq 5000")
    for _ in range(500):
        deaf.client.send("output", {"id": result["id"], "lines": 5000})
    assert session.agent().run("echo alive")["output"] == "alive"


def test_an_exception_in_the_judge_or_the_card_denies_that_command_only(world, old):
    session = world.start_host("faulty_host.py")
    agent = session.agent()
    assert agent.run("touch break-judge")["status"] == "denied"
    assert agent.run("rm -r old", "break-card")["status"] == "denied"
    assert agent.run("ls")["output"] == "old"
    errors = world.config / "errors.log"
    assert "the judge broke" in errors.read_text() and "the card broke" in errors.read_text()
    errors.unlink()


def test_a_look_up_that_hangs_asks_and_the_terminal_goes_on(world):
    session = world.start_host("faulty_host.py")
    agent = session.agent()
    assert agent.propose("echo dead-mount")["label"] == "not checked in time"
    session.terminal.type("exit 0\r")
    assert session.terminal.exit_status() == 0


@pytest.mark.parametrize("cause", ["No space left", "Is a directory"])
def test_an_unwritable_log_refuses_agents_and_spares_the_person(world, cause):
    session = world.start(columns=240)
    agent, terminal = session.agent(), session.terminal
    log = world.config / "audit.jsonl"
    log.unlink()
    log.symlink_to("/dev/full") if cause == "No space left" else log.mkdir()
    with refused("audit_failed") as error:
        agent.run("touch by-agent")
    assert cause in error.value.message
    terminal.shows(cause)
    terminal.type("touch by-person\r")
    terminal.until((world.work / "by-person").exists)
    log.unlink() if log.is_symlink() else log.rmdir()
    assert agent.run("ls")["output"] == "by-person"
