"""Detaching, attaching and listing."""

import os
import re
import signal
import termios

from tests.support.programs import need


def test_a_detached_session_works_on_and_its_card_waits(world):
    old = world.write("old/file").parent
    session = world.start()
    agent, terminal = session.agent("helper"), session.terminal
    terminal.menu("d")
    assert terminal.exit_status() == 0
    terminal.shows("conn attach main")
    assert termios.tcgetattr(terminal.tty) == terminal.settings

    agent.run("seq -f row-%g 60")
    pending = agent.propose("rm -r old")
    listed = world.conn("ls").stdout.splitlines()[1]
    assert all(part in listed for part in ("main", "detached", "helper", "recursive delete"))

    again = world.terminal("attach")
    again.answer("y")
    assert agent.wait(pending)["exit_code"] == 0 and not old.exists()
    again.shows("row-60")
    assert re.findall(r"row-(\d+)", again.history + again.text) == [str(n) for n in range(1, 61)]


def test_a_closed_terminal_loses_nothing_even_inside_vim(world):
    need("vim")
    session = world.start()
    session.run("echo underneath")
    session.terminal.type("vim -u NONE -i NONE note.txt\r")
    session.terminal.until(lambda: session.terminal.rows[5] == "~")
    session.terminal.type("iunsaved words")
    session.terminal.shows("unsaved words")
    before = session.terminal.rows[:-1]
    session.terminal.close()
    session.until(lambda: not session.status["attached"])

    again = world.terminal("attach", "main")
    again.until(lambda: again.rows[:-1] == before and again.cursor_line == "unsaved words")
    again.type("\x1b:wq\r")
    again.until(lambda: "underneath" in again.rows)
    assert (world.work / "note.txt").read_text() == "unsaved words\n"


def test_only_one_party_answers_a_query(world):
    session = world.start()
    agent = session.agent()
    query = r"stty -echo; printf '\e[6n'; read -rsd R; read -rst 0.2 -d R || echo once; stty echo"
    assert agent.run(query)["output"] == "once"
    session.terminal.menu("d")
    assert agent.run(query)["output"] == "once"


def test_attaching_elsewhere_lets_go_of_the_first_terminal(world):
    session = world.start()
    second = world.terminal("attach", columns=100, rows=30)
    assert session.terminal.exit_status() == 0
    session.terminal.shows("another terminal attached")
    second.shows("here$")
    assert session.agent().run("stty size")["output"] == "29 100"


def test_sessions_are_named_after_their_folder_and_attach_asks_which(world):
    world.env["SHELL"] = need("bash")
    for terminal in (world.terminal(), world.terminal()):
        terminal.shows("here$")
    assert [row.split()[0] for row in world.conn("ls").stdout.splitlines()[1:]] == [
        "work",
        "work-2",
    ]
    assert "work, work-2" in world.conn("attach").stderr


def test_a_killed_host_leaves_a_sane_terminal_and_no_stale_socket(world):
    session = world.start()
    os.kill(session.status["host_pid"], signal.SIGKILL)
    assert session.terminal.exit_status() == 2
    assert termios.tcgetattr(session.terminal.tty) == session.terminal.settings
    session.until(lambda: "No session" in world.conn("ls").stdout)
    session.until(lambda: world.conn("ls") and not list((world.config / "run").iterdir()))
    world.start()
