"""Odd output, odd places and odd messages."""

import json
import random
import shutil

import pytest

from conn.protocol import sockets
from conn.protocol.client import Client
from conn.protocol.messages import MAX_MESSAGE
from tests.support.agents import refused


def test_binary_output_is_survived(world):
    (world.work / "noise").write_bytes(random.Random(1).randbytes(2_000_000))
    session = world.start()
    agent = session.agent()
    # The terminal answers the queries that noise holds; `read` takes those answers away.
    result = agent.run(r"cat noise; printf '\ec'; read -rst 1 -N 99999; printf '\ec'")
    result = agent.wait(result) if result["status"] == "running" else result
    assert result["status"] == "finished" and "\x1b" not in result["output"]
    assert agent.run(r"printf 'a\xffb'")["output"] == "a\ufffdb"
    session.terminal.until(lambda: "Autopilot" in session.terminal.rows[-1])


@pytest.mark.parametrize("opening", [r"\e]0;title", r"\eP+q", r"\e[12;", r"\xe6"])
def test_an_unterminated_sequence_hides_neither_the_end_nor_a_card(world, opening):
    kept = world.write("old/file")
    world.add_to(".bashrc", "bind 'set enable-bracketed-paste off'")
    session = world.start()
    agent = session.agent()
    assert agent.run(f"printf '{opening}'")["exit_code"] == 0
    pending = agent.propose("rm -r old")
    session.terminal.answer("n")
    assert agent.wait(pending)["status"] == "refused" and kept.exists()


def test_output_that_imitates_a_mark_verifies_nothing(world):
    session = world.start()
    pid = session.status["pid"]
    marks = [f"end;{pid};0", f"prompt;{pid};bash;/"]
    world.write("fake", "".join(f"\x1b]7770;{'0' * 16};{m}\a\x1b]133;D;0\a" for m in marks))
    agent = session.agent()
    running = agent.run("cat fake; sleep 600", wait_seconds=0)
    session.until(lambda: session.status["program"] == "sleep")
    assert agent.wait(running, wait_seconds=0)["status"] == "running"
    assert not agent.call("snapshot")["verified"]


def test_a_resize_storm_under_a_card_leaves_it_whole(world):
    old = world.write("old/file").parent
    session = world.start()
    agent, terminal = session.agent(), session.terminal
    pending = agent.propose("rm -r old")
    sizes = random.Random(1)
    for _ in range(200):
        terminal.resize(sizes.randint(1, 150), sizes.randint(1, 50))
        session.owner("resize")
    terminal.resize(90, 30)
    terminal.until(lambda: terminal.rows[-2] == f"╰{'─' * 88}╯")
    terminal.answer("y")
    assert agent.wait(pending)["exit_code"] == 0 and not old.exists()
    assert agent.run("stty size")["output"] == "29 90"


def test_a_deleted_working_directory(world):
    doomed = world.write("doomed/file").parent
    agent = world.start().agent()
    agent.run("cd doomed")
    shutil.rmtree(doomed)
    assert agent.run("echo still here")["output"] == "still here"
    assert agent.run("cd ~/work")["cwd"] == str(world.work)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_a_configuration_path_with_spaces_that_is_too_long_for_a_socket(world, shell):
    world.config = world.home / ("it's a long $name " * 8).strip()
    world.env["CONN_HOME"] = str(world.config)
    session = world.start(shell=shell)
    assert session.agent().run("echo reached")["output"] == "reached"
    assert "main" in world.conn("ls").stdout


def test_an_exploding_expansion_or_a_huge_line_is_never_allowed(world):
    agent = world.start().agent()
    assert agent.call("check", command="rm " + "{a,b}" * 40)["verdict"] != "allow"
    result = agent.run("echo " + "x" * 300_000)
    assert result["status"] == "denied" and "256" in result["reason"]
    assert agent.run("echo a\rb")["status"] == agent.run("echo \ud800")["status"] == "denied"


BAD_MESSAGES = [
    (b"hello\n", "bad_message"),
    (b"\xff\xfe\n", "bad_message"),
    (b"[" * 100_000 + b"\n", "bad_message"),
    (b'{"v":1,"call":1,"op":"run"}\n', "bad_message"),
    (b'{"v":2,"call":1,"op":"run","args":{}}\n', "bad_version"),
    (b'{"v":1,"call":1,"op":"sing","args":{}}\n', "unknown_operation"),
    (b'{"v":1,"call":1,"op":"run","args":{"command":5}}\n', "bad_arguments"),
    (b'{"v":1,"call":1,"op":"run","args":{"command":"ls"}}\n', "not_admitted"),
    (b"x" * (MAX_MESSAGE + 1), "too_large"),
]


def test_a_bad_message_gets_a_clear_refusal(world):
    session = world.start()
    for message, code in BAD_MESSAGES:
        with sockets.connect(str(world.config), "main", "agent") as connection:
            connection.settimeout(30)
            connection.sendall(message)
            assert json.loads(connection.makefile().readline())["error"]["code"] == code
    assert session.agent().run("true")["exit_code"] == 0


def test_too_many_calls_or_connections_are_refused_and_the_owner_still_gets_in(world):
    session = world.start()
    agent = session.agent()
    running = agent.run("sleep 600", wait_seconds=0)
    session.until(lambda: session.status["program"] == "sleep")
    for _ in range(64):
        agent.client.send("wait", {"id": running["id"]})
    with refused("too_many"):
        agent.screen()
    for _ in range(63):
        session.agent()
    with Client.open(str(world.config), "main", "agent") as extra:
        assert b"too_many" in extra.socket.recv(1000)
    assert session.status["attached"]
