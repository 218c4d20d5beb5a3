"""Reducing environment checks in real sessions. tests/control has its rules one by one."""

import shlex

import pytest

from conn.protocol.messages import CallError
from tests.support.agents import refused
from tests.support.programs import need
from tests.support.sshd import PROMPT, Sshd

PROFILE = "box:\n  command: dash\n  dialect: posix\n  env:\n    PS1: 'here$ '\n"


@pytest.fixture
def session(world):
    need("dash")
    world.write(world.config / "profiles.yaml", PROFILE)
    return world.start_timed(profile="box")


def reduce_for(session, agent):
    pending = agent.propose("pwd")
    session.owner("start_reduction", connection=agent.connection, posix=True, acknowledged=True)
    session.decide("refuse")
    agent.wait(pending)


def end_reasons(world):
    return [record["reason"] for record in world.log("environment_review_ended")]


def test_the_dialog_serves_an_ssh_typed_by_hand(world):
    sshd = world.keep(Sshd(world.root / "sshd"))
    session = world.start()
    other, agent, terminal = session.agent("twin"), session.agent("twin"), session.terminal
    terminal.type(shlex.join(sshd.command) + "\r")
    terminal.until(lambda: terminal.cursor_line == PROMPT)
    pending = other.propose("whoami")

    terminal.answer("e")
    terminal.type("t \x1b")
    terminal.answer("e")
    assert session.status["reduction"] is None
    terminal.type("\x1b[B \r")
    terminal.shows("not declared a POSIX shell")
    terminal.type("t \r")
    terminal.shows("acknowledgement is not ticked")
    terminal.type(" \r")
    terminal.until(lambda: f"main · connection {agent.connection}" in terminal.rows[-1])
    assert " left" in terminal.rows[-1] and "Stop" in terminal.rows[-1]

    assert other.wait(pending, wait_seconds=0)["status"] == "pending"
    terminal.answer("n")
    assert agent.run("echo 'a * $b'")["output"] == "a * $b"
    assert world.log("exec")[-1]["decided_by"] == "reduction"
    other.propose("pwd")
    session.decide("refuse")

    terminal.menu("s")
    terminal.hides("Checks reduced")
    agent.propose("pwd")
    common = {"v", "ts", "session", "actor", "action"}
    common |= {"grant", "connection", "context_revision", "duration"}
    (started,), (ended,) = (
        world.log("environment_review_started"),
        world.log("environment_review_ended"),
    )
    assert (set(started), set(ended)) == (common, common | {"reason"})
    assert "environment checks restored" in world.conn("log").stdout
    assert ended["reason"] == "stopped" and "twin" not in str([started, ended])


def test_only_simple_queries_that_the_policy_allows_go_unreviewed(world, session):
    rules = "deny:\n- {command: whoami, label: no}\nconfirm:\n- {command: uptime, label: ask}\n"
    world.set_policy(rules)
    session.until(lambda: world.log("policy_reloaded"))
    world.write("notes.txt", "words\n")
    agent = session.agent()
    reduce_for(session, agent)
    assert agent.run("ls")["output"] == "notes.txt"
    assert agent.run("cat notes.txt")["output"] == "words"
    assert agent.run("whoami")["status"] == "denied"
    for line in ("uptime", "date", "ls | wc", "ls *", "A=1 ls", "echo $HOME", "/bin/ls"):
        agent.propose(line)
        session.decide("refuse")
    assert end_reasons(world) == []


def test_a_line_read_back_from_the_screen_keeps_its_review(session):
    agent = session.agent()
    reduce_for(session, agent)
    agent.run("true")
    agent.type("echo plain")
    assert agent.key("ENTER")["output"] == "plain"
    agent.type("echo edited x")
    agent.key("CTRL_W")
    assert agent.key("ENTER", wait_seconds=0)["status"] == "pending"


def test_a_query_cannot_complete_an_earlier_line_unreviewed(session):
    agent = session.agent()
    reduce_for(session, agent)
    session.approved(agent, "touch \\")
    agent.propose("ls")
    assert "may not be as shown" in session.card()["environment"]


def test_it_outlives_the_lease_and_lasts_fifteen_minutes(world, session):
    agent = session.agent()
    reduce_for(session, agent)
    agent.call("request_control")
    session.skip(14 * 60)
    session.until(lambda: session.status["controller"] is None)
    assert agent.run("echo still")["output"] == "still"
    session.skip(60)
    agent.propose("echo over")
    assert end_reasons(world) == ["expired"]
    assert world.log("environment_review_ended")[0]["duration"] == 900


def edit_profile(session, agent):
    session.world.write(session.world.config / "profiles.yaml", PROFILE + "  cwd: /\n")


def start_another_program(session, agent):
    session.approved(agent, "PS1='inner$ ' dash -i")
    agent.propose("pwd")


@pytest.mark.parametrize(
    ("reason", "event"),
    [
        ("disconnected", lambda session, agent: agent.close()),
        ("session_ended", lambda session, agent: session.approved(agent, "exit")),
        ("sharing_changed", lambda session, agent: session.terminal.menu("x")),
        ("sharing_changed", lambda session, agent: session.terminal.menu("p")),
        (
            "participant_removed",
            lambda s, a: s.owner("remove_participant", connection=a.connection),
        ),
        ("policy_changed", lambda session, agent: session.world.set_policy("default: allow\n")),
        ("profile_changed", edit_profile),
        ("transport_changed", start_another_program),
        ("human_takeover", lambda session, agent: session.terminal.type(" ")),
    ],
)
def test_each_revocation_has_its_own_reason(world, session, reason, event):
    agent = session.agent()
    reduce_for(session, agent)
    try:
        event(session, agent)
    except CallError as error:
        assert error.code == reason == "session_ended"
    assert session.until(lambda: end_reasons(world)) == [reason]


def test_it_ends_with_the_program_that_it_was_given_for(world):
    session = world.start()
    agent = session.agent()
    session.terminal.type("PS1='inner$ ' dash\r")
    session.terminal.until(lambda: session.terminal.cursor_line == "inner$ ")
    reduce_for(session, agent)
    session.approved(agent, "exit")
    assert session.until(lambda: end_reasons(world)) == ["transport_changed"]


def test_an_edit_of_another_profile_changes_nothing(world, session):
    agent = session.agent()
    reduce_for(session, agent)
    world.write(world.config / "new", PROFILE + "other:\n  command: bash\n").replace(
        world.config / "profiles.yaml"
    )
    assert agent.run("echo on")["output"] == "on"


def test_it_is_offered_only_while_an_environment_review_waits(world):
    world.write("old/file")
    session = world.start("--dialect", "posix")
    agent = session.agent()
    agent.propose("rm -r old")
    assert not session.card()["can_reduce"]
    with refused("no_review"):
        session.owner("start_reduction", connection=agent.connection, posix=True, acknowledged=True)


def test_the_banner_shows_without_a_status_row_and_the_flag_presets_the_dialect(world):
    world.env["PS1"] = "here$ "
    session = world.start("--no-status", "--dialect", "posix", "--", need("dash"))
    session.agent().propose("pwd")
    session.terminal.answer("e")
    session.terminal.type(" \r")
    session.terminal.until(lambda: "Checks reduced" in session.terminal.rows[-1])
