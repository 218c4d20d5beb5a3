"""A session feels as if no proxy were there."""

import termios

from tests.support.programs import need
from tests.support.terminal import Terminal


def test_the_users_rc_file_runs_and_the_exit_status_is_the_shells(world):
    world.add_to(".bashrc", "alias greet='echo hello from rc'")
    before = (world.home / ".bashrc").read_text()
    session = world.start()
    terminal = session.terminal
    session.run("greet")
    terminal.until(lambda: "hello from rc" in terminal.rows)
    terminal.type("exit 7\r")
    assert terminal.exit_status() == 7
    assert termios.tcgetattr(terminal.tty) == terminal.settings
    assert "Autopilot" not in terminal.text
    assert b"7770" not in terminal.received
    assert (world.home / ".bashrc").read_text() == before
    terminal.until(lambda: not list((world.config / "run").iterdir()))


def test_hooks_leave_the_last_status_and_argument_alone(world):
    world.add_to(".bashrc", "PROMPT_COMMAND='echo \"saw $?\"'")
    session = world.start()
    agent = session.agent()
    assert agent.run("ls no-such-file")["exit_code"] == 2
    session.terminal.shows("saw 2")
    assert agent.run('echo "$? $_"')["output"] == "2 no-such-file"


def test_the_status_row_outlives_clearing_scrolling_and_resets(world):
    session = world.start()
    terminal = session.terminal
    for line in ("clear", "seq 100", r"printf '\e[r\e[99;1Hlow\n'", r"printf '\ec'", "seq 30"):
        session.run(line)
        terminal.until(lambda: "main · Autopilot · you have control" in terminal.rows[-1], line)
        terminal.until(lambda: terminal.cursor_line == "here$ ")
    terminal.until(lambda: terminal.rows[-3:-1] == ["30", "here$"])
    assert "seq 30" in terminal.history


def test_the_shell_is_sized_without_the_status_row_and_follows_resizes(world):
    session = world.start()
    agent, terminal = session.agent(), session.terminal
    assert agent.run("stty size")["output"] == "23 80"
    terminal.resize(100, 30)
    terminal.until(lambda: "Autopilot" in terminal.rows[29])
    assert agent.run("stty size")["output"] == "29 100"
    assert terminal.text.count("Autopilot") == 1


def test_no_status_gives_the_shell_every_row_but_banners_still_show(world):
    session = world.start("--no-status")
    assert session.agent().run("stty size")["output"] == "24 80"
    assert "Autopilot" not in session.terminal.text
    session.terminal.menu("p")
    session.terminal.until(lambda: "Privacy" in session.terminal.rows[-1])


def test_job_control_colour_and_paste(world):
    session = world.start()
    terminal = session.terminal
    terminal.type("sleep 600\r")
    session.until(lambda: session.status["program"] == "sleep")
    terminal.type("\x1a")
    terminal.shows("Stopped")
    session.run(r"kill %1; printf '\e[31mred\e[0m\n'")
    terminal.until(lambda: b"\x1b[31mred" in terminal.received)
    terminal.type("\x1b[200~echo one\x1d\recho two\x1b[201~")
    terminal.shows("echo two")
    assert "Detach" not in terminal.text and "two" not in terminal.rows


def test_vim_has_the_screen_and_gives_it_back(world):
    need("vim")
    session = world.start()
    terminal = session.terminal
    terminal.type("vim -u NONE -i NONE note.txt\r")
    terminal.until(lambda: terminal.rows[5] == "~" and "unverified: vim" in terminal.rows[-1])
    terminal.type("ihello\x1b:wq\r")
    session.at_prompt()
    assert (world.work / "note.txt").read_text() == "hello\n"
    terminal.until(lambda: terminal.rows[0].endswith("note.txt") and "main" in terminal.rows[-1])


def test_the_persons_commands_are_recorded_and_never_checked(world):
    doomed = world.write("old/file").parent
    world.add_to(".bashrc", "HISTCONTROL=ignoreboth")
    session = world.start()
    for line in ("rm -r old", "false", "false", "\x1b[A", " echo hush"):
        session.run(line)
    assert not doomed.exists()
    started, ended = world.log("human_exec"), world.log("exec_end")
    assert [r["cmd"] for r in started] == ["rm -r old", "false", "false", "false", None]
    assert [r["id"] for r in started] == [r["id"] for r in ended]
    assert [r["exit_code"] for r in ended] == [0, 1, 1, 1, 0]


def test_owner_commands_refuse_inside_a_session(world):
    agent = world.start().agent()
    commands = (
        "conn",
        "conn attach",
        "conn demo",
        "conn web --no-open",
        "env -u CONN_SESSION conn",
    )
    for command in commands:
        result = agent.run(command)
        assert result["exit_code"] == 2
        assert "inside session main" in result["output"]
    assert "attached" in agent.run("conn ls")["output"]


def test_a_shell_that_never_announces_a_prompt_is_said_to_be_unverified(world):
    world.add_to(".bashrc", "exec env PS1='here$ ' dash")
    session = world.start()
    session.terminal.shows("has not announced a prompt")
    assert not session.status["verified"]


def test_a_start_that_cannot_work_names_the_cause(world):
    world.start()
    for arguments, cause in [
        (["--name", "main"], "conn attach main"),
        (["--name", "../x"], "letters, digits"),
        (["--", "no-such-program"], "no such program"),
        (["atach"], "did you mean `conn attach`"),
        (["--menu-key", "x"], "such as Ctrl-G"),
    ]:
        terminal = world.terminal(*arguments, columns=200)
        assert terminal.exit_status() == 2
        terminal.shows(cause)
    assert "needs a terminal" in world.conn().stderr


def test_the_shell_starts_with_the_terminals_own_line_settings(world):
    world.env["SHELL"] = need("bash")
    command = ["sh", "-c", "stty erase ^H; exec conn --admit all -- stty -a"]
    terminal = world.keep(Terminal(command, cwd=world.work, env=world.env))
    assert terminal.exit_status() == 0
    terminal.shows("erase = ^H")
